using System.Diagnostics;
using System.IO.Compression;
using System.Net;
using System.Text.Json.Nodes;

namespace Whichwire;

internal sealed class FetchCommand(Codec codec) : IDisposable
{
    private HttpClient client = NewClient();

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
            catch (Exception failure)
            {
                reply = new() { ["error"] = failure.Message };
            }
            Console.WriteLine(reply.ToJsonString());
        }
    }

    public void Dispose() => client.Dispose();

    // The host keeps the time-out, and undoing compression here lets it be timed apart.
    private static HttpClient NewClient() =>
        new(new SocketsHttpHandler { AllowAutoRedirect = false, UseProxy = false, UseCookies = false })
        {
            Timeout = Timeout.InfiniteTimeSpan,
        };

    private async Task<JsonObject> FetchAsync(JsonNode order)
    {
        if ((bool?)order["new_connection"] == true)
        {
            client.Dispose();
            client = NewClient();
        }
        using var request = new HttpRequestMessage(HttpMethod.Get, (string?)order["url"]);
        foreach (var (name, value) in order["headers"]?.AsObject() ?? [])
        {
            request.Headers.TryAddWithoutValidation(name, (string?)value);
        }

        var start = Stopwatch.GetTimestamp();
        using var response = await client.SendAsync(request, HttpCompletionOption.ResponseHeadersRead);
        var body = await response.Content.ReadAsByteArrayAsync();
        var requestTime = Clock.NanosecondsSince(start);

        var reply = new JsonObject
        {
            ["status"] = (int)response.StatusCode,
            ["bytes"] = body.Length,
            ["request_ns"] = requestTime,
            ["content_type"] = $"{response.Content.Headers.ContentType}",
            ["server_timing"] = response.Headers.TryGetValues("Server-Timing", out var timings) ? string.Join(", ", timings) : "",
        };
        if (response.StatusCode != HttpStatusCode.OK)
        {
            return reply;
        }

        var encoding = string.Join(", ", response.Content.Headers.ContentEncoding).ToLowerInvariant();
        if (encoding is not ("" or "identity"))
        {
            start = Stopwatch.GetTimestamp();
            if (Decompress(encoding, body) is not { } plain)
            {
                return new() { ["error"] = $"HttpClient can't undo the Content-Encoding {encoding}", ["unsupported"] = true };
            }
            body = plain;
            reply["decompress_ns"] = Clock.NanosecondsSince(start);
        }

        start = Stopwatch.GetTimestamp();
        GC.KeepAlive(codec.Decode(body));
        reply["decode_ns"] = Clock.NanosecondsSince(start);
        return reply;
    }

    private static byte[]? Decompress(string encoding, byte[] body)
    {
        using Stream? source = encoding switch
        {
            "gzip" => new GZipStream(new MemoryStream(body), CompressionMode.Decompress),
            "br" => new BrotliStream(new MemoryStream(body), CompressionMode.Decompress),
            _ => null,
        };
        if (source is null)
        {
            return null;
        }
        using var plain = new MemoryStream();
        source.CopyTo(plain);
        return plain.ToArray();
    }
}
