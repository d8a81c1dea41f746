using Google.Protobuf;

namespace Whichwire.Protobuf;

/// <summary>Google.Protobuf, on the classes that protoc writes.</summary>
internal sealed class ProtobufLibrary : Library
{
    // The root, and the 100 levels that the parser allows under it.
    private const int MaxDepth = 101;

    public override string Format => "protobuf";

    public override string Version => VersionOf(typeof(IMessage));

    public override bool Peeks => true;

    public override IReadOnlyList<Limit> Limits =>
    [
        new("message-depth", MaxDepth, $"Protobuf's parser stops at {MaxDepth} levels of messages"),
    ];

    public override Codec Open<TModel>(Message message) => ProtobufModels.Open(message);

    public static Codec Bind<TPlain, T>(MessageParser<T> parser, Func<T, object?> peek, Func<TPlain, T> build, Func<T, TPlain> read)
        where T : IMessage<T> =>
        new Codec<T>(value => value.ToByteArray(), parser.ParseFrom, bytes => peek(parser.ParseFrom(bytes)))
        {
            WriteTo = (value, buffer) => value.WriteTo(buffer),
            ReadFrom = bytes => parser.ParseFrom(bytes.Span),
            Mapping = new(plain => build((TPlain)plain!), built => read((T)built!)),
        };
}
