using System.Security.Cryptography;
using Microsoft.AspNetCore.Http;
using Microsoft.Net.Http.Headers;

/// <summary>Gives each JSON reply to a GET an ETag, and answers 304 to a client that has that reply.</summary>
internal sealed class ETags(RequestDelegate next)
{
    public async Task InvokeAsync(HttpContext context)
    {
        if (!HttpMethods.IsGet(context.Request.Method))
        {
            await next(context);
            return;
        }
        var response = context.Response;
        var wire = response.Body;
        using var held = new HeldBody(response, wire);
        response.Body = held;
        try
        {
            await next(context);
            await response.BodyWriter.FlushAsync();
        }
        finally
        {
            response.Body = wire;
        }
        if (held.Length == 0)
        {
            return;
        }
        var body = held.GetBuffer().AsMemory(0, (int)held.Length);
        // Weak, since it stands for the body in any compression.
        var tag = new EntityTagHeaderValue($"\"{Convert.ToBase64String(SHA256.HashData(body.Span), 0, 18)}\"", isWeak: true);
        response.Headers.ETag = tag.ToString();
        response.Headers.TryAdd(HeaderNames.CacheControl, "private, no-cache");
        if (context.Request.GetTypedHeaders().IfNoneMatch.Any(known => known.Compare(tag, useStrongComparison: false)))
        {
            response.StatusCode = StatusCodes.Status304NotModified;
            response.ContentType = null;
            response.ContentLength = null;
            return;
        }
        response.ContentLength = body.Length;
        await wire.WriteAsync(body);
    }

    /// <summary>Keeps a reply that gets an ETag. Errors, streams and files go straight to the client.</summary>
    private sealed class HeldBody(HttpResponse response, Stream wire) : MemoryStream
    {
        private static readonly string[] Types =
            ["application/json", "application/x-protobuf", "application/x-flatbuffers", "application/cbor", "application/msgpack"];

        private bool Holds =>
            response.StatusCode == StatusCodes.Status200OK
            && response.Headers.ETag.Count == 0
            && response.ContentType?.Split(';')[0] is { } type
            && (Types.Contains(type) || type.EndsWith("+json", StringComparison.Ordinal));

        public override void Write(byte[] buffer, int offset, int count)
        {
            if (Holds)
            {
                base.Write(buffer, offset, count);
            }
            else
            {
                wire.Write(buffer, offset, count);
            }
        }

        public override Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) =>
            WriteAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();

        public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) =>
            Holds ? base.WriteAsync(buffer, cancellationToken) : wire.WriteAsync(buffer, cancellationToken);

        public override Task FlushAsync(CancellationToken cancellationToken) =>
            Holds ? Task.CompletedTask : wire.FlushAsync(cancellationToken);
    }
}
