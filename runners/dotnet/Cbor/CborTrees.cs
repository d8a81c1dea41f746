using System.Formats.Cbor;

namespace Whichwire.Cbor;

/// <summary>Reads and writes what an <see cref="Spelling.Untyped"/> holds: dictionaries, lists and boxed scalars.</summary>
internal static class CborTrees
{
    public static object? Read(CborReader reader)
    {
        switch (reader.PeekState())
        {
            case CborReaderState.StartArray:
                List<object?> items = new(reader.EnterArray());
                while (reader.HasMore())
                {
                    items.Add(Read(reader));
                }
                return items;
            case CborReaderState.StartMap:
                Dictionary<string, object?> members = [];
                reader.EnterMap();
                while (reader.HasMore())
                {
                    members[reader.ReadTextString()] = Read(reader);
                }
                return members;
            default:
                return reader.SkipNull() ? null : ReadScalar(reader) ?? throw new CborContentException("a value that JSON lacks");
        }
    }

    /// <summary>The string, bytes, number or boolean at the reader, or else null.</summary>
    public static object? ReadScalar(CborReader reader) => reader.PeekState() switch
    {
        _ when reader.AtText() => reader.ReadTextString(),
        CborReaderState.ByteString => reader.ReadByteString(),
        CborReaderState.Boolean => reader.ReadBoolean(),
        CborReaderState.UnsignedInteger => reader.ReadUInt64(),
        CborReaderState.NegativeInteger => reader.ReadInt64(),
        CborReaderState.HalfPrecisionFloat or CborReaderState.SinglePrecisionFloat or CborReaderState.DoublePrecisionFloat => reader.ReadDouble(),
        _ => null,
    };

    public static void Write(CborWriter writer, object? tree)
    {
        switch (tree)
        {
            case string text:
                writer.WriteTextString(text);
                break;
            case byte[] bytes:
                writer.WriteByteString(bytes);
                break;
            case bool flag:
                writer.WriteBoolean(flag);
                break;
            case long signed:
                writer.WriteInt64(signed);
                break;
            case ulong unsigned:
                writer.WriteUInt64(unsigned);
                break;
            case double number:
                writer.WriteDouble(number);
                break;
            case List<object?> items:
                writer.WriteStartArray(items.Count);
                foreach (var item in items)
                {
                    Write(writer, item);
                }
                writer.WriteEndArray();
                break;
            case Dictionary<string, object?> members:
                writer.WriteStartMap(members.Count);
                foreach (var (key, member) in members)
                {
                    writer.WriteTextString(key);
                    Write(writer, member);
                }
                writer.WriteEndMap();
                break;
            default:
                writer.WriteNull();
                break;
        }
    }
}
