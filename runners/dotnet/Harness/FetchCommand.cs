using System.Diagnostics;
using System.IO.Compression;
using System.Net;
using System.Text.Json.Nodes;

namespace Whichwire;

internal sealed class FetchCommand(Codec codec) : IDisposable
{
    private readonly Dictionary<string, object?> uploads = [];
    private Connection? connection;

    public async Task RunAsync()
    {
        Console.WriteLine("ready");
        while (Console.ReadLine() is { } line)
        {
            var order = JsonNode.Parse(line) ?? throw new InvalidDataException("a request must be an object");
            JsonObject reply;
            try
            {
                reply = await FetchAsync(order);
            }
            catch (UnknownCodingException failure)
            {
                reply = new() { ["error"] = failure.Message, ["unsupported"] = true };
            }
            catch (Exception failure)
            {
                reply = new() { ["error"] = failure.GetBaseException().Message };
            }
            Console.WriteLine(reply.ToJsonString());
        }
    }

    public void Dispose() => connection?.Dispose();

    private async Task<JsonObject> FetchAsync(JsonNode order)
    {
        var route = new Connection.Route((string?)order["root_ca"], (string?)order["connect_to"]);
        if (connection is null || connection.Way != route || (bool?)order["new_connection"] == true)
        {
            connection?.Dispose();
            connection = new Connection(route);
        }
        var reply = new JsonObject();
        using var request = new HttpRequestMessage(HttpMethod.Get, (string?)order["url"]);
        if ((string?)order["upload"] is { } file)
        {
            request.Method = HttpMethod.Post;
            request.Content = Upload(file, (string?)order["headers"]?["Content-Encoding"], (int?)order["level"] ?? 0, reply);
        }
        foreach (var (name, value) in order["headers"]?.AsObject() ?? [])
        {
            if (!request.Headers.TryAddWithoutValidation(name, (string?)value))
            {
                request.Content?.Headers.TryAddWithoutValidation(name, (string?)value);
            }
        }

        var start = Stopwatch.GetTimestamp();
        using var response = await connection.SendAsync(request, reply);
        var body = await response.Content.ReadAsByteArrayAsync();
        reply["request_ns"] = Clock.NanosecondsSince(start);

        reply["status"] = (int)response.StatusCode;
        reply["bytes"] = request.Content?.Headers.ContentLength ?? body.Length;
        reply["content_type"] = $"{response.Content.Headers.ContentType}";
        reply["server_timing"] = response.Headers.TryGetValues("Server-Timing", out var timings) ? string.Join(", ", timings) : "";
        if (request.Content is null && response.StatusCode == HttpStatusCode.OK)
        {
            Decode(body, string.Join(", ", response.Content.Headers.ContentEncoding).ToLowerInvariant(), reply);
        }
        return reply;
    }

    private ByteArrayContent Upload(string file, string? coding, int level, JsonObject reply)
    {
        if (!uploads.TryGetValue(file, out var value))
        {
            value = uploads[file] = codec.Decode(File.ReadAllBytes(file));
        }
        var start = Stopwatch.GetTimestamp();
        var body = codec.Encode(value);
        reply["encode_ns"] = Clock.NanosecondsSince(start);
        if (coding is not (null or "" or "identity"))
        {
            start = Stopwatch.GetTimestamp();
            body = Compress(coding, level, body);
            reply["compress_ns"] = Clock.NanosecondsSince(start);
        }
        return new ByteArrayContent(body);
    }

    // Undoing compression here, and not in the handler, lets it be timed apart.
    private void Decode(byte[] body, string coding, JsonObject reply)
    {
        var start = Stopwatch.GetTimestamp();
        if (coding is not ("" or "identity"))
        {
            body = Decompress(coding, body);
            reply["decompress_ns"] = Clock.NanosecondsSince(start);
        }
        start = Stopwatch.GetTimestamp();
        GC.KeepAlive(codec.Decode(body));
        reply["decode_ns"] = Clock.NanosecondsSince(start);
    }

    private static byte[] Compress(string coding, int level, byte[] body)
    {
        using var packed = new MemoryStream();
        using (Stream sink = (coding, level) switch
        {
            ("gzip", 0) => new GZipStream(packed, CompressionMode.Compress),
            ("gzip", _) => new GZipStream(packed, new ZLibCompressionOptions { CompressionLevel = level }),
            ("br", 0) => new BrotliStream(packed, CompressionMode.Compress),
            ("br", _) => new BrotliStream(packed, new BrotliCompressionOptions { Quality = level }),
            _ => throw new UnknownCodingException(coding),
        })
        {
            sink.Write(body);
        }
        return packed.ToArray();
    }

    private static byte[] Decompress(string coding, byte[] body)
    {
        using Stream source = coding switch
        {
            "gzip" => new GZipStream(new MemoryStream(body), CompressionMode.Decompress),
            "br" => new BrotliStream(new MemoryStream(body), CompressionMode.Decompress),
            _ => throw new UnknownCodingException(coding),
        };
        using var plain = new MemoryStream();
        source.CopyTo(plain);
        return plain.ToArray();
    }

    private sealed class UnknownCodingException(string coding) : Exception($".NET lacks the Content-Encoding {coding}");
}
