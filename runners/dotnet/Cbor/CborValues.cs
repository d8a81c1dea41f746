using System.Formats.Cbor;
using System.Globalization;
using Whichwire.Libraries;

namespace Whichwire.Cbor;

/// <summary>Small steps that the generated code takes for many fields.</summary>
internal static class CborValues
{
    /// <summary>Starts a map. Nesting is bounded, since a stack overflow can't be caught.</summary>
    public static void EnterMap(this CborReader reader)
    {
        reader.ReadStartMap();
        CheckDepth(reader);
    }

    /// <summary>Starts an array, and returns its length where that is known.</summary>
    public static int EnterArray(this CborReader reader)
    {
        var length = reader.ReadStartArray();
        CheckDepth(reader);
        return length ?? 0;
    }

    /// <summary>Reports whether the map or array has another item, and leaves it where it hasn't.</summary>
    public static bool HasMore(this CborReader reader)
    {
        switch (reader.PeekState())
        {
            case CborReaderState.EndMap:
                reader.ReadEndMap();
                return false;
            case CborReaderState.EndArray:
                reader.ReadEndArray();
                return false;
            default:
                return true;
        }
    }

    /// <summary>Reads a key with no allocation, unless it is longer than any that the class has.</summary>
    public static ReadOnlySpan<char> ReadKey(this CborReader reader, Span<char> room) =>
        reader.TryReadTextString(room, out var length) ? room[..length] : reader.ReadTextString();

    public static bool SkipNull(this CborReader reader)
    {
        var isNull = reader.PeekState() == CborReaderState.Null;
        if (isNull)
        {
            reader.ReadNull();
        }
        return isNull;
    }

    public static bool AtText(this CborReader reader) =>
        reader.PeekState() is CborReaderState.TextString or CborReaderState.StartIndefiniteLengthTextString;

    // JavaScript has one kind of number, so its encoders write a whole double as an integer, and a large integer as a double.
    public static double ReadAsDouble(this CborReader reader) => AtInteger(reader) ? reader.ReadInt64() : reader.ReadDouble();

    public static long ReadAsInt64(this CborReader reader) => AtInteger(reader) ? reader.ReadInt64() : checked((long)reader.ReadDouble());

    public static ulong ReadAsUInt64(this CborReader reader) =>
        AtInteger(reader) ? reader.ReadUInt64() : checked((ulong)reader.ReadDouble());

    public static DateTime ReadTime(this CborReader reader) =>
        reader.AtText() ? DateTime.Parse(reader.ReadTextString(), CultureInfo.InvariantCulture, DateTimeStyles.RoundtripKind)
        : reader.PeekTag() == CborTag.UnixTimeSeconds ? reader.ReadUnixTimeSeconds().UtcDateTime
        : reader.ReadDateTimeOffset().UtcDateTime;

    /// <summary>Writes RFC 3339 text with no trailing zeros, as System.Text.Json does.</summary>
    public static void WriteTime(this CborWriter writer, DateTime time)
    {
        Span<char> text = stackalloc char[33];
        time.ToUniversalTime().TryFormat(text, out var length, "O", CultureInfo.InvariantCulture);
        var end = text[..(length - 1)].TrimEnd('0').TrimEnd('.').Length;
        text[end] = 'Z';
        writer.WriteTextString(text[..(end + 1)]);
    }

    private static bool AtInteger(CborReader reader) =>
        reader.PeekState() is CborReaderState.UnsignedInteger or CborReaderState.NegativeInteger;

    private static void CheckDepth(CborReader reader)
    {
        if (reader.CurrentDepth > ModelLibrary.MaxDepth)
        {
            throw new CborContentException($"nested more than {ModelLibrary.MaxDepth} levels deep");
        }
    }
}
