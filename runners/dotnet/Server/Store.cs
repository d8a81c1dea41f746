using System.Buffers;
using System.Collections.Concurrent;
using Whichwire.Libraries;

namespace Whichwire.Server;

/// <summary>One library's way between what the app holds and bytes, for one message.</summary>
internal sealed class Serializer(Codec codec, bool holdsPlain)
{
    private readonly Mapping? perRequest = holdsPlain ? codec.Mapping : null;

    public Codec Codec => codec;

    public Reply Hold(object? plain) => new(this, !holdsPlain && codec.Mapping is { } once ? once.Build(plain) : plain);

    public void Write(object? held, IBufferWriter<byte> buffer) => codec.Write(perRequest is null ? held : perRequest.Build(held), buffer);

    public object? Read(ReadOnlyMemory<byte> bytes) => perRequest is null ? codec.Read(bytes) : perRequest.Read(codec.Read(bytes));
}

/// <param name="Sent">The JSON as it was recorded, where that is to be sent in place of ours.</param>
internal sealed record Reply(Serializer Serializer, object? Held, byte[]? Sent = null);

/// <summary>The objects that one library serves. They are made at their first request, so other formats cost no start-up.</summary>
internal sealed class Store
{
    private const int KeptPages = 64;

    private readonly Library library;
    private readonly bool holdsPlain;
    private readonly ConcurrentDictionary<Message, Serializer> serializers = new();
    private readonly ConcurrentDictionary<(int Start, int Count), Reply> pages = new();
    private readonly Lazy<object?> root;
    private readonly Lazy<Reply[]> records;
    private readonly Lazy<Reply[]>[] payloads;

    public Store(Library library, Data data, bool holdsPlain)
    {
        (this.library, this.holdsPlain) = (library, holdsPlain);
        root = new(() => Reader(Records.Root)(data.Root));
        records = new(() => [.. Records.Of(root.Value)!.Cast<object?>().Select(SerializerFor(Records.Record).Hold)]);
        payloads = [.. data.Payloads.Select(payload => new Lazy<Reply[]>(() => HoldAll(payload)))];
    }

    public Serializer SerializerFor(Message message) =>
        serializers.GetOrAdd(message, static (message, store) => new(message.Open(store.library), store.holdsPlain), this);

    public Reply Page(int start, int count)
    {
        if (pages.TryGetValue((start, count), out var kept))
        {
            return kept;
        }
        if (pages.Count >= KeptPages)
        {
            pages.Clear();
        }
        return pages[(start, count)] = SerializerFor(Records.Root).Hold(Records.Page(root.Value, start, count));
    }

    public Reply Record(int position) => records.Value[position];

    public Reply Sample(int payload, int sample) => payloads[payload].Value[sample];

    private Reply[] HoldAll(Data.Payload payload)
    {
        var (serializer, read) = (SerializerFor(payload.Message), Reader(payload.Message));
        return [.. payload.Samples.Select(sample => serializer.Hold(read(sample)) with { Sent = library.Format == "json" ? sample.Sent : null })];
    }

    /// <summary>Makes plain objects. Those that will be mapped come from Protobuf, where a value of mixed type says which type it has.</summary>
    private Func<Data.Sample, object?> Reader(Message message)
    {
        if (SerializerFor(message).Codec is { Mapping: { } mapping } codec)
        {
            return sample => mapping.Read(codec.Decode(sample.Protobuf));
        }
        var json = message.Open(new SystemTextJson());
        return sample => json.Decode(sample.Json);
    }
}
