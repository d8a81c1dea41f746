using System.IO.Compression;
using Microsoft.AspNetCore.ResponseCompression;
using Microsoft.Extensions.Options;

/// <summary>Chooses which replies the response compression middleware takes.</summary>
internal sealed class ReplyCompression(IServiceProvider services, IOptions<ResponseCompressionOptions> options)
    : ResponseCompressionProvider(services, options)
{
    private const int LeastBytes = 1024;
    private static readonly string[] SecretPaths = ["/session"];

    public static void AddTo(IServiceCollection services)
    {
        services.Configure<GzipCompressionProviderOptions>(provider => provider.Level = CompressionLevel.Fastest);
        services.AddSingleton<IResponseCompressionProvider, ReplyCompression>();
        services.AddResponseCompression(compression =>
        {
            compression.EnableForHttps = true;
            compression.MimeTypes = ["application/json"];
            compression.Providers.Add<GzipCompressionProvider>();
        });
    }

    public override bool ShouldCompressResponse(HttpContext context)
    {
        // JSON comes without a length, but a short reply is whole when it is first flushed.
        var length = context.Response.ContentLength ?? context.Response.BodyWriter.UnflushedBytes;
        var isShort = length > 0 && length < LeastBytes;
        var isSecret = SecretPaths.Any(path => context.Request.Path.StartsWithSegments(path));
        return !isShort && !isSecret && base.ShouldCompressResponse(context);
    }
}
