using System.Text.Json.Serialization;

namespace Whichwire;

// Stands in for the generated files, so that the project builds here for the linter and for editors.

internal static class Catalog
{
    public const JsonNumberHandling NumberHandling = JsonNumberHandling.Strict;

    public static readonly string[] Traits = [];

    public static Message Find(string name) => new Message<List<int>>(name, [null]);
}

[JsonSerializable(typeof(List<int>))]
internal sealed partial class ModelContext : JsonSerializerContext;
