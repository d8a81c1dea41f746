using System.Globalization;
using Newtonsoft.Json;

namespace Whichwire.Spelling;

/// <summary>A value that JSON spells as a string, which ToString returns.</summary>
public interface IText<TSelf>
    where TSelf : IText<TSelf>
{
    static abstract TSelf Parse(string text);
}

/// <summary>Newtonsoft.Json's converter for an <see cref="IText{TSelf}"/>.</summary>
public sealed class TextConverter<T> : JsonConverter
    where T : IText<T>
{
    public override bool CanConvert(Type objectType) => objectType == typeof(T);

    public override object? ReadJson(JsonReader reader, Type objectType, object? existingValue, JsonSerializer serializer) =>
        reader.TokenType == JsonToken.Null ? null : T.Parse(Convert.ToString(reader.Value, CultureInfo.InvariantCulture)!);

    public override void WriteJson(JsonWriter writer, object? value, JsonSerializer serializer) =>
        writer.WriteValue(value?.ToString());
}
