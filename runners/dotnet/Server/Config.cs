using System.Text.Json;

namespace Whichwire.Server;

/// <summary>The parts of the CONFIG file that this server honours. docs/runner-protocol.md describes them.</summary>
internal sealed record Config(
    string Listen,
    Config.Paths Routes,
    Config.Parameters Paging,
    Config.Format[] Formats,
    string[] Libraries,
    Dictionary<string, string> Data,
    string[] Keys,
    Config.Payload[]? Payloads,
    Dictionary<string, int>? Levels,
    string? Objects,
    bool Stream,
    bool Etag,
    bool AsSent,
    Config.Pages? Browser,
    Config.Pem? Tls,
    Config.Bounds? Limits)
{
    private static readonly JsonSerializerOptions SnakeCase = new() { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower };

    public static Config Read(string path) => JsonSerializer.Deserialize<Config>(File.ReadAllBytes(path), SnakeCase)!;

    public sealed record Paths(string List, string Get);

    public sealed record Parameters(string Start, string Limit, int DefaultLimit);

    public sealed record Format(string Name, string[] MediaTypes);

    public sealed record Payload(string Message, Dictionary<string, string> Data, string? Sent);

    public sealed record Pages(string Page, string Origins);

    public sealed record Pem(string Certificate, string Key);

    public sealed record Bounds(long BodyBytes);
}
