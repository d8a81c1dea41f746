using System.Reflection;
using System.Runtime.Loader;

namespace Whichwire;

/// <summary>Loads a user's adapter, with its own packages ahead of the runner's.</summary>
internal sealed class OwnLibrary(string path) : AssemblyLoadContext
{
    private readonly AssemblyDependencyResolver resolver = new(path);

    public static Library From(string path)
    {
        var adapters = new OwnLibrary(path).LoadFromAssemblyPath(path).GetTypes()
            .Where(type => type.IsSubclassOf(typeof(Library)) && !type.IsAbstract)
            .ToList();
        return adapters.Count == 1
            ? (Library)Activator.CreateInstance(adapters[0])!
            : throw new InvalidDataException($"an adapter needs exactly one class that extends Whichwire.Library; this has {adapters.Count}");
    }

    protected override Assembly? Load(AssemblyName assemblyName) =>
        resolver.ResolveAssemblyToPath(assemblyName) is { } found ? LoadFromAssemblyPath(found) : null;

    protected override nint LoadUnmanagedDll(string unmanagedDllName) =>
        resolver.ResolveUnmanagedDllToPath(unmanagedDllName) is { } found ? LoadUnmanagedDllFromPath(found) : 0;
}
