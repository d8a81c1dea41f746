using System.Buffers;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Serialization;

namespace Whichwire.Libraries;

internal sealed class NewtonsoftJson : ModelLibrary
{
    private static readonly UTF8Encoding Utf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);
    private static readonly CharPool Pool = new();

    public override string Format => "json";

    public override string Version => VersionOf(typeof(JsonSerializer));

    public override Codec Open<TModel>(Message message)
    {
        var serializer = new JsonSerializer
        {
            // Otherwise "$ref", "$type" and a member named like "taxSpecified" are instructions, not data.
            MetadataPropertyHandling = MetadataPropertyHandling.Ignore,
            ContractResolver = new DefaultContractResolver { IgnoreIsSpecifiedMembers = true },
        };
        var path = message.PeekPath.ToArray();
        return new Codec<TModel>(
            value =>
            {
                var bytes = new MemoryStream();
                using (var writer = new JsonTextWriter(new StreamWriter(bytes, Utf8)) { ArrayPool = Pool })
                {
                    serializer.Serialize(writer, value);
                }
                return bytes.ToArray();
            },
            bytes =>
            {
                using var reader = Reader(bytes);
                return serializer.Deserialize<TModel>(reader)!;
            },
            bytes => Peek(bytes, path));
    }

    private static JsonTextReader Reader(byte[] bytes) => new(new StreamReader(new MemoryStream(bytes), Utf8))
    {
        ArrayPool = Pool,
        MaxDepth = MaxDepth,
        // DateTime members are still parsed. This keeps other strings that look like dates as they are.
        DateParseHandling = DateParseHandling.None,
    };

    private static object? Peek(byte[] bytes, string?[] path)
    {
        using var reader = Reader(bytes);
        reader.Read();
        foreach (var key in path)
        {
            var found = key is null ? reader.TokenType == JsonToken.StartArray : FindMember(reader, key);
            if (!found || !reader.Read())
            {
                return null;
            }
        }
        return reader.Value;
    }

    private static bool FindMember(JsonTextReader reader, string key)
    {
        if (reader.TokenType != JsonToken.StartObject)
        {
            return false;
        }
        while (reader.Read() && reader.TokenType == JsonToken.PropertyName)
        {
            if (key.Equals(reader.Value))
            {
                return true;
            }
            reader.Skip();
        }
        return false;
    }

    private sealed class CharPool : IArrayPool<char>
    {
        public char[] Rent(int minimumLength) => ArrayPool<char>.Shared.Rent(minimumLength);

        public void Return(char[]? array) => ArrayPool<char>.Shared.Return(array!);
    }
}
