using System.Text.Json;

namespace Padding;

/// <summary>A small library of our own: JSON with indentation.</summary>
public static class PaddedJson
{
    private static readonly JsonSerializerOptions Options = new() { WriteIndented = true };

    public static byte[] Write<T>(T value) => JsonSerializer.SerializeToUtf8Bytes(value, Options);

    public static T Read<T>(byte[] bytes) => JsonSerializer.Deserialize<T>(bytes, Options);
}
