namespace Whichwire;

/// <summary>One library's calls for one message type. Adapters return a <see cref="Codec{T}"/>.</summary>
public abstract class Codec
{
    internal abstract object? Decode(byte[] bytes);

    internal abstract Operation Prepare(string operation, byte[][] messages);
}

/// <param name="encode">Turns a fully built value into new bytes.</param>
/// <param name="decode">Makes a new value with every field usable.</param>
/// <param name="peek">Reads the string, number or boolean at the message's peek path.</param>
public sealed class Codec<T>(Func<T, byte[]> encode, Func<byte[], T> decode, Func<byte[], object?>? peek = null) : Codec
{
    internal override object? Decode(byte[] bytes) => decode(bytes);

    internal override Operation Prepare(string operation, byte[][] messages) => operation switch
    {
        "encode" => new Operation<T, byte[]>([.. messages.Select(decode)], encode, Output.Frame),
        "decode" => new Operation<byte[], T>(messages, decode, value => Output.Frame(encode(value))),
        "peek" when peek is not null => new Operation<byte[], object?>(messages, peek, Output.Line),
        _ => throw new ArgumentException($"this library has no operation {operation}"),
    };
}
