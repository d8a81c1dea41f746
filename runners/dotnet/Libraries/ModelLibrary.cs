namespace Whichwire.Libraries;

/// <summary>What the built-in libraries share, because they share the generated classes.</summary>
internal abstract class ModelLibrary : Library
{
    /// <summary>Replaces the libraries' default of 64 levels.</summary>
    public const int MaxDepth = 1000;

    public static readonly Limit Ticks = new("sub-tick", 0, "DateTime and TimeSpan count in ticks of 100 ns");

    public override bool Peeks => true;

    public override IReadOnlyList<string> Traits => Catalog.Traits;

    public override IReadOnlyList<Limit> Limits =>
    [
        new("depth", MaxDepth, $"the serializer's MaxDepth is set to {MaxDepth}"),
        Ticks,
    ];
}
