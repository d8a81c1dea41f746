using System.Text.Json.Serialization;

namespace Whichwire;

// Stands in for the generated files, so that the project builds here for the linter and for editors.

internal static class Catalog
{
    public const JsonNumberHandling NumberHandling = JsonNumberHandling.Strict;

    public static readonly string[] Traits = [];

    public static Message Find(string name) => new Message<List<int>>(name, [null]);
}

internal static class Records
{
    public static readonly Message Root = Catalog.Find("Root");

    public static readonly Message Record = Catalog.Find("Record");

    public static System.Collections.IList? Of(object? root) => (List<int>?)root;

    public static object? Page(object? root, int start, int count) => ((List<int>?)root)?.GetRange(start, count);
}

internal static class CborModels
{
    public static Codec Open(Message message) =>
        Cbor.CborLibrary.Bind(message, (writer, value) => writer.WriteInt32(value), reader => reader.ReadInt32());
}

internal static class ProtobufModels
{
    public static Codec Open(Message message) => Protobuf.ProtobufLibrary.Bind(
        Google.Protobuf.WellKnownTypes.Int32Value.Parser, built => built.Value, (int plain) => new() { Value = plain }, built => built.Value);
}

[JsonSerializable(typeof(List<int>))]
internal sealed partial class ModelContext : JsonSerializerContext;
