using System.Buffers;
using System.Text;
using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;

namespace Whichwire.Libraries;

internal class SystemTextJson : ModelLibrary
{
    // ASP.NET Core's own choice. The serializer's default also escapes HTML's characters and all that isn't ASCII.
    private static readonly JavaScriptEncoder Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping;
    private static readonly JsonWriterOptions WriterOptions = new() { Encoder = Encoder, MaxDepth = MaxDepth, SkipValidation = true };

    public override string Format => "json";

    public override string Version => VersionOf(typeof(JsonSerializer));

    public override Codec Open<TModel>(Message message)
    {
        var contract = (JsonTypeInfo<TModel>)Options().GetTypeInfo(typeof(TModel));
        var served = (JsonTypeInfo<TModel>)ServerOptions().GetTypeInfo(typeof(TModel));
        var path = message.PeekPath.Select(key => key is null ? null : Encoding.UTF8.GetBytes(key)).ToArray();
        return new Codec<TModel>(Encode(contract), bytes => JsonSerializer.Deserialize(bytes, contract)!, bytes => Peek(bytes, path))
        {
            Contract = served,
            WriteTo = (value, buffer) => Write(value, buffer, served),
            ReadFrom = bytes => JsonSerializer.Deserialize(bytes.Span, served)!,
        };
    }

    protected virtual JsonSerializerOptions Options()
    {
        var options = new JsonSerializerOptions { Encoder = Encoder, MaxDepth = MaxDepth, NumberHandling = Catalog.NumberHandling };
        options.MakeReadOnly(populateMissingResolver: true);
        return options;
    }

    // ASP.NET Core's options have an encoder, which switches a generated context's fast path off.
    private JsonSerializerOptions ServerOptions()
    {
        var options = new JsonSerializerOptions(Options()) { Encoder = Encoder };
        options.MakeReadOnly();
        return options;
    }

    protected virtual Func<TModel, byte[]> Encode<TModel>(JsonTypeInfo<TModel> contract) =>
        value => JsonSerializer.SerializeToUtf8Bytes(value, contract);

    protected static void Write<TModel>(TModel value, IBufferWriter<byte> buffer, JsonTypeInfo<TModel> contract)
    {
        using var writer = new Utf8JsonWriter(buffer, WriterOptions);
        JsonSerializer.Serialize(writer, value, contract);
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
