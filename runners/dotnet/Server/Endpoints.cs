using System.Buffers;
using System.Diagnostics;
using System.Globalization;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.Extensions.ObjectPool;

namespace Whichwire.Server;

/// <summary>The handlers. Each reply is encoded afresh.</summary>
internal sealed class Endpoints
{
    // For a reply whose headers hold its length and its encoding time, and for a request's body.
    private static readonly ObjectPool<ArrayBufferWriter<byte>> Buffers = ObjectPool.Create<ArrayBufferWriter<byte>>();

    private readonly Config config;
    private readonly Offers offers;
    private readonly Data.Payload[] payloads;
    private readonly Dictionary<string, int> positions = [];
    private readonly int keySegment;

    public Endpoints(Config config, Data data, Offers offers)
    {
        (this.config, this.offers, payloads) = (config, offers, data.Payloads);
        foreach (var (position, key) in config.Keys.Index())
        {
            positions.TryAdd(key, position);
        }
        keySegment = Array.IndexOf(config.Routes.Get.Split('/'), "{id}");
    }

    public Task List(HttpContext context)
    {
        var (paging, count) = (config.Paging, config.Keys.Length);
        var start = Parameter(context, paging.Start, 0);
        var limit = Parameter(context, paging.Limit, paging.DefaultLimit == 0 ? count : paging.DefaultLimit);
        if (start is null || limit is null)
        {
            var name = start is null ? paging.Start : paging.Limit;
            return App.Problem(context, StatusCodes.Status400BadRequest, $"{name} must be a whole number of 0 or more");
        }
        var first = (int)Math.Min(start.Value, count);
        return ReplyAsync(context, store => store.Page(first, (int)Math.Min(limit.Value, count - first)));
    }

    public Task Get(HttpContext context)
    {
        // A route value leaves %2F as it came, so it can't tell a slash in a key from those three characters.
        var segments = context.Features.GetRequiredFeature<IHttpRequestFeature>().RawTarget.Split('?')[0].Split('/');
        return positions.TryGetValue(Uri.UnescapeDataString(segments[keySegment]), out var position)
            ? ReplyAsync(context, store => store.Record(position))
            : App.Problem(context, StatusCodes.Status404NotFound, "no record has this key");
    }

    public Task Sample(HttpContext context) =>
        Index(context, "payload", payloads.Length) is { } payload && Index(context, "sample", payloads[payload].Samples.Length) is { } sample
            ? ReplyAsync(context, store => store.Sample(payload, sample))
            : App.Problem(context, StatusCodes.Status404NotFound, "there is no such payload or sample");

    public Task AcceptAsync(HttpContext context)
    {
        if (Index(context, "payload", payloads.Length) is not { } payload)
        {
            return App.Problem(context, StatusCodes.Status404NotFound, "there is no such payload");
        }
        // The middleware removes the header of a coding that it undoes.
        if (context.Request.Headers.ContentEncoding is not ([] or ["identity"]))
        {
            return App.Problem(context, StatusCodes.Status415UnsupportedMediaType, "the Content-Encoding must be gzip, br or deflate");
        }
        return offers.ForBody(context.Request.ContentType) is { } offer
            ? DecodeAsync(context, offer.Store.SerializerFor(payloads[payload].Message))
            : App.Problem(context, StatusCodes.Status415UnsupportedMediaType, $"the Content-Type must be one of {string.Join(", ", offers.MediaTypes)}");
    }

    private async Task ReplyAsync(HttpContext context, Func<Store, Reply> find)
    {
        var response = context.Response;
        if (offers.ForReply(context.Request.Headers.Accept) is not { } offer)
        {
            await App.Problem(context, StatusCodes.Status406NotAcceptable, $"the types on offer are {string.Join(", ", offers.MediaTypes)}");
            return;
        }
        var (serializer, value, sent) = find(offer.Store);
        response.Headers.Vary = "Accept, Accept-Encoding";
        if (config.Stream && sent is null && serializer.Codec.Contract is { } contract)
        {
            await response.WriteAsJsonAsync(value, contract, offer.MediaType);
            return;
        }
        var body = Buffers.Get();
        body.ResetWrittenCount();
        var start = Stopwatch.GetTimestamp();
        serializer.Write(value, body);
        response.Headers["Server-Timing"] = Timing("encode", start);
        var bytes = sent?.AsMemory() ?? body.WrittenMemory;
        response.ContentType = offer.MediaType;
        response.ContentLength = bytes.Length;
        await response.Body.WriteAsync(bytes);
        Buffers.Return(body);
    }

    private static async Task DecodeAsync(HttpContext context, Serializer serializer)
    {
        var body = Buffers.Get();
        body.ResetWrittenCount();
        try
        {
            while (await context.Request.Body.ReadAsync(body.GetMemory(4096)) is > 0 and var length)
            {
                body.Advance(length);
            }
            var start = Stopwatch.GetTimestamp();
            GC.KeepAlive(serializer.Read(body.WrittenMemory));
            context.Response.Headers["Server-Timing"] = Timing("decode", start);
            context.Response.StatusCode = StatusCodes.Status204NoContent;
        }
        catch (Exception failure)
        {
            // Each library has exceptions of its own, whose messages may quote the body.
            var status = (failure as BadHttpRequestException)?.StatusCode ?? StatusCodes.Status400BadRequest;
            await App.Problem(context, status, $"the body is too large, or doesn't decode ({failure.GetType().Name})");
        }
        Buffers.Return(body);
    }

    private static string Timing(string name, long start) =>
        string.Create(CultureInfo.InvariantCulture, $"{name};dur={Clock.NanosecondsSince(start) / 1e6:F3}");

    private static int? Index(HttpContext context, string name, int count) =>
        int.TryParse((string?)context.Request.RouteValues[name], NumberStyles.None, CultureInfo.InvariantCulture, out var index) && index < count
            ? index
            : null;

    /// <summary>Returns null for anything but a decimal integer of 0 or more.</summary>
    private static long? Parameter(HttpContext context, string name, long missing) =>
        context.Request.Query[name] is not [var text, ..] ? missing
        : long.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var number) ? number
        : null;
}
