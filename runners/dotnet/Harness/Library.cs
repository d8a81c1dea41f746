using System.Reflection;

namespace Whichwire;

/// <summary>An adapter: one library, as the harness sees it.</summary>
public abstract class Library
{
    /// <summary>The wire format, by whichwire's name for it, such as json or msgpack.</summary>
    public abstract string Format { get; }

    public abstract string Version { get; }

    /// <summary>Whether the codecs have a peek function.</summary>
    public virtual bool Peeks => false;

    public virtual IReadOnlyList<string> Traits => [];

    public virtual IReadOnlyList<Limit> Limits => [];

    /// <summary>
    /// Sets the library up for one message. TModel is its generated plain type; a library with
    /// types of its own finds them by the message's name instead.
    /// </summary>
    public abstract Codec Open<TModel>(Message message);

    /// <summary>The version of the package that holds a type.</summary>
    protected static string VersionOf(Type type) =>
        type.Assembly.GetCustomAttribute<AssemblyInformationalVersionAttribute>()?.InformationalVersion.Split('+')[0]
        ?? $"{type.Assembly.GetName().Version}";
}

/// <summary>Data that a library can't carry: more of the feature than Max.</summary>
public sealed record Limit(string Feature, int Max, string Reason);
