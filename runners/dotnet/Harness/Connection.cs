using System.Diagnostics;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography.X509Certificates;
using System.Text.Json.Nodes;

namespace Whichwire;

/// <summary>An HttpClient that keeps one connection, and tells how long that took to open.</summary>
internal sealed class Connection : IDisposable
{
    private readonly HttpClient client;
    private long connectTime, connectedAt, handshakeTime;

    public Connection(Route way)
    {
        Way = way;
        var handler = new SocketsHttpHandler
        {
            AllowAutoRedirect = false,
            UseProxy = false,
            UseCookies = false,
            ConnectCallback = DialAsync,
            PlaintextStreamFilter = (context, _) =>
            {
                handshakeTime = Clock.NanosecondsSince(connectedAt);
                return ValueTask.FromResult(context.PlaintextStream);
            },
        };
        // Sessions outlive a handler, and a new connection stands for a client that has none.
        handler.SslOptions.AllowTlsResume = false;
        if (!string.IsNullOrEmpty(way.RootCertificate))
        {
            var policy = new X509ChainPolicy { TrustMode = X509ChainTrustMode.CustomRootTrust, RevocationMode = X509RevocationMode.NoCheck };
            policy.CustomTrustStore.ImportFromPem(way.RootCertificate);
            handler.SslOptions.CertificateChainPolicy = policy;
        }
        // The host keeps the time-out.
        client = new(handler) { Timeout = Timeout.InfiniteTimeSpan };
    }

    public Route Way { get; }

    public void Dispose() => client.Dispose();

    /// <summary>Returns once the headers have come. Where it had to connect, it adds those times to reply.</summary>
    public async Task<HttpResponseMessage> SendAsync(HttpRequestMessage request, JsonObject reply)
    {
        connectTime = 0;
        var response = await client.SendAsync(request, HttpCompletionOption.ResponseHeadersRead);
        if (connectTime > 0)
        {
            reply["connect_ns"] = connectTime;
            reply["tls_ns"] = request.RequestUri?.Scheme == Uri.UriSchemeHttps ? handshakeTime : 0;
        }
        return response;
    }

    private async ValueTask<Stream> DialAsync(SocketsHttpConnectionContext context, CancellationToken cancel)
    {
        var start = Stopwatch.GetTimestamp();
        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        var address = string.IsNullOrEmpty(Way.Address) ? null : new Uri("tcp://" + Way.Address);
        await socket.ConnectAsync(address is null ? context.DnsEndPoint : new DnsEndPoint(address.IdnHost, address.Port), cancel);
        (connectTime, connectedAt) = (Clock.NanosecondsSince(start), Stopwatch.GetTimestamp());
        return new NetworkStream(socket, ownsSocket: true);
    }

    /// <summary>A certificate to trust, in PEM, and a HOST:PORT to dial in place of the URL's.</summary>
    public sealed record Route(string? RootCertificate, string? Address);
}
