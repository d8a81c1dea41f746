using System.Net;
using System.Net.Sockets;
using System.Runtime.InteropServices;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json;
using System.Text.RegularExpressions;
using Microsoft.AspNetCore.Builder;
using Microsoft.AspNetCore.Hosting;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Server.Kestrel.Core;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace Whichwire.Server;

/// <summary>An ASP.NET Core minimal API, which follows "Servers" in docs/runner-protocol.md.</summary>
internal static class App
{
    private const int BadInputStatus = 2;

    public static async Task<int> RunAsync(Config config, IEnumerable<KeyValuePair<string, Func<Library>>> libraries)
    {
        var data = Data.Read(config);
        var offers = new Offers(config, data, libraries);
        await using var app = Build(config, data, offers);
        try
        {
            await app.StartAsync();
        }
        catch (Exception failure) when (failure is IOException or SocketException)
        {
            await Console.Error.WriteLineAsync($"can't listen on {config.Listen}: {failure.GetBaseException().Message}; choose another --listen");
            return BadInputStatus;
        }
        Console.WriteLine(ReadyLine(new Uri(app.Urls.First()), offers));
        await Task.WhenAny(Console.OpenStandardInput().CopyToAsync(Stream.Null), app.WaitForShutdownAsync());
        return 0;
    }

    private static WebApplication Build(Config config, Data data, Offers offers)
    {
        var builder = WebApplication.CreateSlimBuilder(
            new WebApplicationOptions { ContentRootPath = AppContext.BaseDirectory, EnvironmentName = Environments.Production });
        // Stdout is the protocol's, and RunAsync words a failure to start.
        builder.Logging.AddConsole(console => console.LogToStandardErrorThreshold = LogLevel.Trace)
            .SetMinimumLevel(LogLevel.Warning)
            .AddFilter("Microsoft.Extensions.Hosting", LogLevel.None);
        builder.WebHost.ConfigureKestrel(kestrel => Listen(kestrel, config));
        Compression.Add(builder, offers.MediaTypes, config.Levels ?? []);
        builder.Services.AddRequestDecompression();
        builder.Services.AddCors();

        var app = builder.Build();
        if (config.Browser is { } browser)
        {
            app.UseCors(policy => policy.SetIsOriginAllowed(new Regex(browser.Origins).IsMatch)
                .AllowAnyMethod().AllowAnyHeader().AllowCredentials().WithExposedHeaders("Server-Timing"));
            app.MapGet("/whichwire", () => Results.File(browser.Page, "text/html"));
        }
        app.UseResponseCompression();
        app.UseRequestDecompression();
        app.UseStatusCodePages(page => NoRoute(page.HttpContext));
        if (config.Etag)
        {
            app.UseMiddleware<ETags>();
        }

        var endpoints = new Endpoints(config, data, offers);
        app.MapGet("/healthz", () => "ok\n");
        app.MapGet(config.Routes.List, endpoints.List);
        app.MapGet(config.Routes.Get, endpoints.Get);
        app.MapGet("/whichwire/payloads/{payload}/{sample}", endpoints.Sample);
        app.MapPost("/whichwire/payloads/{payload}", endpoints.AcceptAsync);
        return app;
    }

    private static Task NoRoute(HttpContext context) =>
        Problem(context, context.Response.StatusCode, "no route takes this method and path");

    public static Task Problem(HttpContext context, int status, string detail) =>
        Results.Problem(detail, statusCode: status).ExecuteAsync(context);

    private static void Listen(KestrelServerOptions kestrel, Config config)
    {
        var address = new Uri("tcp://" + config.Listen);
        var host = IPAddress.TryParse(address.IdnHost, out var literal) ? literal : Dns.GetHostAddresses(address.IdnHost)[0];
        kestrel.Limits.MaxRequestBodySize = config.Limits?.BodyBytes ?? kestrel.Limits.MaxRequestBodySize;
        // An emulated network may be slower than Kestrel thinks that any honest client is.
        kestrel.Limits.MinRequestBodyDataRate = kestrel.Limits.MinResponseDataRate = null;
        kestrel.Listen(host, address.Port, port =>
        {
            if (config.Tls is { } pem)
            {
                // Windows can't serve a key that only exists in memory, which one read from PEM does.
                using var read = X509Certificate2.CreateFromPem(pem.Certificate, pem.Key);
                var chain = new X509Certificate2Collection();
                chain.ImportFromPem(pem.Certificate);
                port.UseHttps(https =>
                {
                    https.ServerCertificate = X509CertificateLoader.LoadPkcs12(read.Export(X509ContentType.Pkcs12), null);
                    https.ServerCertificateChain = chain;
                });
            }
        });
    }

    private static string ReadyLine(Uri address, Offers offers) => JsonSerializer.Serialize(
        new
        {
            Protocol = 1,
            Runtime = RuntimeInformation.FrameworkDescription,
            Http = $"{address.Host}:{address.Port}",
            Libraries = offers.Libraries.Select(entry => Program.Describe(entry.Key, entry.Value, Libraries.ModelLibrary.Ticks)),
            offers.Chosen,
            Operations = (string[])["list", "get", "accept"],
            Transports = (string[])["http1"],
            Compressions = (string[])["none", "gzip", "br"],
            Features = (string[])["tls", "payloads", "objects", "etag", "as-sent", "browser"],
        },
        JsonSerializerOptions.Web);
}
