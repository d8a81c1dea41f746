using System.Text.Json;
using System.Text.Json.Serialization;

namespace Whichwire.Spelling;

/// <summary>
/// A value that no one class can hold. It is fully read, unlike a JsonElement, which only remembers
/// where its text lies. A JSON null is an Untyped with no Value, and so differs from a missing member.
/// </summary>
[JsonConverter(typeof(UntypedConverter))]
[Newtonsoft.Json.JsonConverter(typeof(UntypedTokenConverter))]
public sealed class Untyped(object? value)
{
    [JsonIgnore]
    public object? Value => value;

    /// <summary>The elements of a list. One that was read from Protobuf holds each as an Untyped already.</summary>
    internal List<Untyped>? Items => value as List<Untyped> ?? ((List<object?>?)value)?.ConvertAll(item => new Untyped(item));

    internal Untyped Page(int start, int count) =>
        value is List<Untyped> items ? new(items.GetRange(start, count)) : new(((List<object?>)value!).GetRange(start, count));

    /// <summary>The string, number or boolean at the reader, or else null.</summary>
    internal static object? ReadScalar(ref Utf8JsonReader reader) => reader.TokenType switch
    {
        JsonTokenType.String => reader.GetString(),
        JsonTokenType.True => true,
        JsonTokenType.False => false,
        JsonTokenType.Number when reader.ValueSpan.SequenceEqual("-0"u8) => -0.0,
        JsonTokenType.Number when reader.TryGetInt64(out var signed) => signed,
        JsonTokenType.Number when reader.TryGetUInt64(out var unsigned) => unsigned,
        JsonTokenType.Number => reader.GetDouble(),
        _ => null,
    };
}

/// <summary>System.Text.Json's converter, to dictionaries, lists and boxed scalars.</summary>
public sealed class UntypedConverter : JsonConverter<Untyped>
{
    public override bool HandleNull => true;

    public override Untyped Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        new(ReadTree(ref reader));

    public override void Write(Utf8JsonWriter writer, Untyped? value, JsonSerializerOptions options) =>
        WriteTree(writer, value?.Value);

    private static object? ReadTree(ref Utf8JsonReader reader)
    {
        if (reader.TokenType == JsonTokenType.StartArray)
        {
            List<object?> items = [];
            while (reader.Read() && reader.TokenType != JsonTokenType.EndArray)
            {
                items.Add(ReadTree(ref reader));
            }
            return items;
        }
        if (reader.TokenType == JsonTokenType.StartObject)
        {
            Dictionary<string, object?> members = [];
            while (reader.Read() && reader.TokenType != JsonTokenType.EndObject)
            {
                var key = reader.GetString()!;
                reader.Read();
                members[key] = ReadTree(ref reader);
            }
            return members;
        }
        return Untyped.ReadScalar(ref reader);
    }

    private static void WriteTree(Utf8JsonWriter writer, object? tree)
    {
        switch (tree)
        {
            case string text:
                writer.WriteStringValue(text);
                break;
            case bool flag:
                writer.WriteBooleanValue(flag);
                break;
            case long signed:
                writer.WriteNumberValue(signed);
                break;
            case ulong unsigned:
                writer.WriteNumberValue(unsigned);
                break;
            case double number:
                writer.WriteNumberValue(number);
                break;
            case List<object?> items:
                writer.WriteStartArray();
                foreach (var item in items)
                {
                    WriteTree(writer, item);
                }
                writer.WriteEndArray();
                break;
            case Dictionary<string, object?> members:
                writer.WriteStartObject();
                foreach (var (key, member) in members)
                {
                    writer.WritePropertyName(key);
                    WriteTree(writer, member);
                }
                writer.WriteEndObject();
                break;
            default:
                writer.WriteNullValue();
                break;
        }
    }
}

/// <summary>Newtonsoft.Json's converter, to its own tokens.</summary>
public sealed class UntypedTokenConverter : Newtonsoft.Json.JsonConverter<Untyped>
{
    public override Untyped ReadJson(
        Newtonsoft.Json.JsonReader reader, Type objectType, Untyped? existingValue, bool hasExistingValue, Newtonsoft.Json.JsonSerializer serializer) =>
        new(serializer.Deserialize(reader));

    public override void WriteJson(Newtonsoft.Json.JsonWriter writer, Untyped? value, Newtonsoft.Json.JsonSerializer serializer) =>
        serializer.Serialize(writer, value?.Value);
}
