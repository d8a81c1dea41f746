using System.Globalization;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Whichwire.Spelling;

/// <summary>A duration that JSON spells as "1.5s".</summary>
[JsonConverter(typeof(SecondsConverter))]
[Newtonsoft.Json.JsonConverter(typeof(TextConverter<Seconds>))]
public readonly record struct Seconds(TimeSpan Value) : IText<Seconds>
{
    public static Seconds Parse(string text) =>
        new(new TimeSpan((long)(decimal.Parse(text.AsSpan().TrimEnd('s'), CultureInfo.InvariantCulture) * TimeSpan.TicksPerSecond)));

    public override string ToString() =>
        string.Create(CultureInfo.InvariantCulture, $"{(decimal)Value.Ticks / TimeSpan.TicksPerSecond}s");
}

public sealed class SecondsConverter : JsonConverter<Seconds>
{
    public override Seconds Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        Seconds.Parse(reader.GetString() ?? throw new JsonException("a duration must be a string"));

    public override void Write(Utf8JsonWriter writer, Seconds value, JsonSerializerOptions options) =>
        writer.WriteStringValue(value.ToString());
}
