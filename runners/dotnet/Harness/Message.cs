namespace Whichwire;

/// <summary>A type that the runner handles as a whole payload.</summary>
/// <param name="name">The type's name in the flat .proto and the .fbs.</param>
/// <param name="peekPath">The JSON keys that lead to the peeked value. Null takes an array's first element.</param>
public abstract class Message(string name, IReadOnlyList<string?> peekPath)
{
    public string Name => name;

    public IReadOnlyList<string?> PeekPath => peekPath;

    internal abstract Type ModelType { get; }

    internal abstract Codec Open(Library library);
}

internal sealed class Message<TModel>(string name, IReadOnlyList<string?> peekPath) : Message(name, peekPath)
{
    internal override Type ModelType => typeof(TModel);

    internal override Codec Open(Library library) => library.Open<TModel>(this);
}
