using System.Text;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;

namespace Whichwire.Libraries;

internal class SystemTextJson : JsonLibrary
{
    public override string Version => VersionOf(typeof(JsonSerializer));

    public override Codec Open<TModel>(Message message)
    {
        var contract = (JsonTypeInfo<TModel>)Options().GetTypeInfo(typeof(TModel));
        var path = message.PeekPath.Select(key => key is null ? null : Encoding.UTF8.GetBytes(key)).ToArray();
        return new Codec<TModel>(
            value => JsonSerializer.SerializeToUtf8Bytes(value, contract),
            bytes => JsonSerializer.Deserialize(bytes, contract)!,
            bytes => Peek(bytes, path));
    }

    protected virtual JsonSerializerOptions Options()
    {
        var options = new JsonSerializerOptions { MaxDepth = MaxDepth, NumberHandling = Catalog.NumberHandling };
        options.MakeReadOnly(populateMissingResolver: true);
        return options;
    }

    private static object? Peek(byte[] bytes, byte[]?[] path)
    {
        var reader = new Utf8JsonReader(bytes, new JsonReaderOptions { MaxDepth = MaxDepth });
        reader.Read();
        foreach (var key in path)
        {
            var found = key is null ? reader.TokenType == JsonTokenType.StartArray : FindMember(ref reader, key);
            if (!found || !reader.Read())
            {
                return null;
            }
        }
        return Spelling.Untyped.ReadScalar(ref reader);
    }

    private static bool FindMember(ref Utf8JsonReader reader, byte[] key)
    {
        if (reader.TokenType != JsonTokenType.StartObject)
        {
            return false;
        }
        while (reader.Read() && reader.TokenType == JsonTokenType.PropertyName)
        {
            if (reader.ValueTextEquals(key))
            {
                return true;
            }
            reader.Skip();
        }
        return false;
    }
}
