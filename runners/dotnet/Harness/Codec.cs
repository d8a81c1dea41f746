using System.Buffers;
using System.Text.Json.Serialization.Metadata;

namespace Whichwire;

/// <summary>One library's calls for one message type. Adapters return a <see cref="Codec{T}"/>.</summary>
public abstract class Codec
{
    /// <summary>The type of the values that it encodes.</summary>
    internal abstract Type ValueType { get; }

    /// <summary>Is set where ASP.NET Core can write the values itself.</summary>
    internal JsonTypeInfo? Contract { get; init; }

    /// <summary>Is set where the values are the library's own types, and a server has to map its plain classes.</summary>
    internal Mapping? Mapping { get; init; }

    internal abstract byte[] Encode(object? value);

    internal abstract object? Decode(byte[] bytes);

    /// <summary>Encode and Decode as the server calls them: on its own buffers, from many threads at once.</summary>
    internal abstract void Write(object? value, IBufferWriter<byte> buffer);

    internal abstract object? Read(ReadOnlyMemory<byte> bytes);

    internal abstract Operation Prepare(string operation, byte[][] messages);
}

/// <param name="Build">Copies a plain object into the library's value.</param>
/// <param name="Read">Copies it back.</param>
internal sealed record Mapping(Func<object?, object?> Build, Func<object?, object?> Read);

/// <param name="encode">Turns a fully built value into new bytes.</param>
/// <param name="decode">Makes a new value with every field usable.</param>
/// <param name="peek">Reads the string, number or boolean at the message's peek path.</param>
public sealed class Codec<T>(Func<T, byte[]> encode, Func<byte[], T> decode, Func<byte[], object?>? peek = null) : Codec
{
    internal Action<T, IBufferWriter<byte>> WriteTo { get; init; } = (value, buffer) => buffer.Write(encode(value));

    internal Func<ReadOnlyMemory<byte>, T> ReadFrom { get; init; } = bytes => decode(bytes.ToArray());

    internal override Type ValueType => typeof(T);

    internal override byte[] Encode(object? value) => encode((T)value!);

    internal override object? Decode(byte[] bytes) => decode(bytes);

    internal override void Write(object? value, IBufferWriter<byte> buffer) => WriteTo((T)value!, buffer);

    internal override object? Read(ReadOnlyMemory<byte> bytes) => ReadFrom(bytes);

    internal override Operation Prepare(string operation, byte[][] messages) => operation switch
    {
        "encode" => new Operation<T, byte[]>([.. messages.Select(decode)], encode, Output.Frame),
        "decode" => new Operation<byte[], T>(messages, decode, value => Output.Frame(encode(value))),
        "peek" when peek is not null => new Operation<byte[], object?>(messages, peek, Output.Line),
        _ => throw new ArgumentException($"this library has no operation {operation}"),
    };
}
