using System.Formats.Cbor;
using Whichwire.Libraries;

namespace Whichwire.Cbor;

/// <summary>System.Formats.Cbor has a reader and a writer but no serializer, so whichwire generates the calls.</summary>
internal sealed class CborLibrary : ModelLibrary
{
    [ThreadStatic]
    private static CborWriter? kept;

    public override string Format => "cbor";

    public override string Version => VersionOf(typeof(CborWriter));

    public override Codec Open<TModel>(Message message) => CborModels.Open(message);

    public static Codec Bind<T>(Message message, Action<CborWriter, T> write, Func<CborReader, T> read)
    {
        CborWriter Written(T value)
        {
            // Lax skips the check for repeated keys, which a class can't have.
            var writer = kept ??= new CborWriter(CborConformanceMode.Lax);
            writer.Reset();
            write(writer, value);
            return writer;
        }

        T Read(ReadOnlyMemory<byte> bytes)
        {
            var reader = new CborReader(bytes, CborConformanceMode.Lax);
            var value = read(reader);
            return reader.BytesRemaining == 0 ? value : throw new CborContentException("more bytes follow the message");
        }

        var path = message.PeekPath.ToArray();
        return new Codec<T>(value => Written(value).Encode(), bytes => Read(bytes), bytes => Peek(bytes, path))
        {
            WriteTo = (value, buffer) =>
            {
                var writer = Written(value);
                buffer.Advance(writer.Encode(buffer.GetSpan(writer.BytesWritten)));
            },
            ReadFrom = Read,
        };
    }

    private static object? Peek(byte[] bytes, string?[] path)
    {
        var reader = new CborReader(bytes, CborConformanceMode.Lax);
        foreach (var key in path)
        {
            if (!(key is null ? EnterArray(reader) : FindMember(reader, key)))
            {
                return null;
            }
        }
        return CborTrees.ReadScalar(reader);
    }

    private static bool EnterArray(CborReader reader) =>
        reader.PeekState() == CborReaderState.StartArray && reader.ReadStartArray() != 0;

    private static bool FindMember(CborReader reader, string key)
    {
        if (reader.PeekState() != CborReaderState.StartMap)
        {
            return false;
        }
        for (reader.ReadStartMap(); reader.PeekState() != CborReaderState.EndMap; reader.SkipValue())
        {
            if (reader.ReadTextString() == key)
            {
                return true;
            }
        }
        return false;
    }
}
