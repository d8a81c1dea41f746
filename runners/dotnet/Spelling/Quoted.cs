using System.Buffers.Text;
using System.Globalization;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Whichwire.Spelling;

// A converter on the type works at any depth of lists and maps. One on a property doesn't, and it
// would also switch off the source generator's fast path for the whole class.

/// <summary>A signed integer that JSON spells as a string.</summary>
[JsonConverter(typeof(QuotedConverter))]
[Newtonsoft.Json.JsonConverter(typeof(TextConverter<Quoted>))]
public readonly record struct Quoted(long Value) : IText<Quoted>
{
    public static Quoted Parse(string text) => new(long.Parse(text, CultureInfo.InvariantCulture));

    public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);
}

/// <summary>An unsigned integer that JSON spells as a string.</summary>
[JsonConverter(typeof(QuotedUnsignedConverter))]
[Newtonsoft.Json.JsonConverter(typeof(TextConverter<QuotedUnsigned>))]
public readonly record struct QuotedUnsigned(ulong Value) : IText<QuotedUnsigned>
{
    public static QuotedUnsigned Parse(string text) => new(ulong.Parse(text, CultureInfo.InvariantCulture));

    public override string ToString() => Value.ToString(CultureInfo.InvariantCulture);
}

public sealed class QuotedConverter : JsonConverter<Quoted>
{
    public override Quoted Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        new(long.Parse(reader.ValueSpan, CultureInfo.InvariantCulture));

    public override void Write(Utf8JsonWriter writer, Quoted value, JsonSerializerOptions options)
    {
        Span<byte> digits = stackalloc byte[20];
        Utf8Formatter.TryFormat(value.Value, digits, out var length);
        writer.WriteStringValue(digits[..length]);
    }
}

public sealed class QuotedUnsignedConverter : JsonConverter<QuotedUnsigned>
{
    public override QuotedUnsigned Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        new(ulong.Parse(reader.ValueSpan, CultureInfo.InvariantCulture));

    public override void Write(Utf8JsonWriter writer, QuotedUnsigned value, JsonSerializerOptions options)
    {
        Span<byte> digits = stackalloc byte[20];
        Utf8Formatter.TryFormat(value.Value, digits, out var length);
        writer.WriteStringValue(digits[..length]);
    }
}
