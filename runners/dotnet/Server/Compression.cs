using System.IO.Compression;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.ResponseCompression;

namespace Whichwire.Server;

/// <summary>Sets the response compression middleware up. Its own providers run at level 1.</summary>
internal static class Compression
{
    public static void Add(WebApplicationBuilder builder, string[] mediaTypes, Dictionary<string, int> levels)
    {
        // step: add-compression
        builder.Services.AddResponseCompression(options =>
        {
            options.EnableForHttps = true;
            options.MimeTypes = ResponseCompressionDefaults.MimeTypes.Concat(mediaTypes);
            AddProviders(options, levels);
        });
        // end of step
    }

    private static void AddProviders(ResponseCompressionOptions options, Dictionary<string, int> levels)
    {
        if (levels.GetValueOrDefault("br", 1) is > 1 and var quality)
        {
            // step: br-level
            options.Providers.Add(new Provider("br", body => new BrotliStream(body, new BrotliCompressionOptions { Quality = quality }, leaveOpen: true)));
            // end of step
        }
        else
        {
            // step: br
            options.Providers.Add<BrotliCompressionProvider>();
            // end of step
        }
        if (levels.GetValueOrDefault("gzip", 1) is > 1 and var level)
        {
            // step: gzip-level
            options.Providers.Add(new Provider("gzip", body => new GZipStream(body, new ZLibCompressionOptions { CompressionLevel = level }, leaveOpen: true)));
            // end of step
        }
        else
        {
            // step: gzip
            options.Providers.Add<GzipCompressionProvider>();
            // end of step
        }
    }
}

// step: provider
internal sealed class Provider(string name, Func<Stream, Stream> open) : ICompressionProvider
{
    public string EncodingName => name;

    public bool SupportsFlush => true;

    public Stream CreateStream(Stream outputStream) => open(outputStream);
}
// end of step
