namespace Whichwire.Server;

/// <summary>The data's bytes, which are read at once, since the files go when the server is ready.</summary>
internal sealed record Data(Data.Sample Root, Data.Payload[] Payloads)
{
    public static Data Read(Config config) => new(
        new Sample(File.ReadAllBytes(config.Data["json"]), File.ReadAllBytes(config.Data["protobuf"]), null),
        [.. (config.Payloads ?? []).Select(payload => Read(payload, config.AsSent))]);

    private static Payload Read(Config.Payload payload, bool asSent)
    {
        var protobuf = Frames.Read(payload.Data["protobuf"]);
        var sent = asSent && payload.Sent is not null ? Frames.Read(payload.Sent) : null;
        var samples = Frames.Read(payload.Data["json"]).Select((json, i) => new Sample(json, protobuf[i], sent?[i]));
        return new Payload(Catalog.Find(payload.Message), [.. samples]);
    }

    public sealed record Sample(byte[] Json, byte[] Protobuf, byte[]? Sent);

    public sealed record Payload(Message Message, Sample[] Samples);
}
