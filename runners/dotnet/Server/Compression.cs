using System.IO.Compression;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.ResponseCompression;

namespace Whichwire.Server;

/// <summary>Sets the response compression middleware up. Its own providers run at level 1.</summary>
internal static class Compression
{
    public static void Add(WebApplicationBuilder builder, string[] mediaTypes, Dictionary<string, int> levels)
    {
        builder.Services.AddResponseCompression(options =>
        {
            options.EnableForHttps = true;
            options.MimeTypes = ResponseCompressionDefaults.MimeTypes.Concat(mediaTypes);
            AddProviders(options, levels);
        });
    }

    private static void AddProviders(ResponseCompressionOptions options, Dictionary<string, int> levels)
    {
        if (levels.GetValueOrDefault("br", 1) is > 1 and var quality)
        {
            options.Providers.Add(new Provider("br", body => new BrotliStream(body, new BrotliCompressionOptions { Quality = quality }, leaveOpen: true)));
        }
        else
        {
            options.Providers.Add<BrotliCompressionProvider>();
        }
        if (levels.GetValueOrDefault("gzip", 1) is > 1 and var level)
        {
            options.Providers.Add(new Provider("gzip", body => new GZipStream(body, new ZLibCompressionOptions { CompressionLevel = level }, leaveOpen: true)));
        }
        else
        {
            options.Providers.Add<GzipCompressionProvider>();
        }
    }
}

internal sealed class Provider(string name, Func<Stream, Stream> open) : ICompressionProvider
{
    public string EncodingName => name;

    public bool SupportsFlush => true;

    public Stream CreateStream(Stream outputStream) => open(outputStream);
}
