using System.Runtime.InteropServices;
using System.Text.Json;
using Whichwire.Libraries;

namespace Whichwire;

/// <summary>Speaks the runner protocol. Each leading "--with NAME ASSEMBLY" adds a user's library.</summary>
internal static class Program
{
    private static readonly OrderedDictionary<string, Func<Library>> Libraries = new()
    {
        ["System.Text.Json"] = () => new SystemTextJson(),
        ["System.Text.Json-sourcegen"] = () => new SystemTextJsonSourceGen(),
        ["Newtonsoft.Json"] = () => new NewtonsoftJson(),
#if PROTOBUF
        ["Google.Protobuf"] = () => new Protobuf.ProtobufLibrary(),
#endif
#if ASPNETCORE
        ["whichwire-cbor"] = () => new Cbor.CborLibrary(),
#endif
    };

    private static async Task<int> Main(string[] args)
    {
        try
        {
            return await RunAsync(args);
        }
        catch (Exception failure)
        {
            var cause = failure.GetBaseException();
            await Console.Error.WriteLineAsync($"{cause.GetType().Name}: {cause.Message}");
            return 1;
        }
    }

    private static async Task<int> RunAsync(string[] args)
    {
        while (args is ["--with", var name, var assembly, .. var rest])
        {
            if (!Libraries.TryAdd(name, () => OwnLibrary.From(assembly)))
            {
                throw new ArgumentException($"there is already a library named {name}; give yours another name");
            }
            args = rest;
        }
        switch (args)
        {
            case ["list"]:
                Console.WriteLine(List());
                break;
            case ["time", var library, var operation, var message, var input, var output]:
                TimeCommand.Run(Libraries[library](), operation, Catalog.Find(message), input, output);
                break;
            case ["fetch", var library, var message]:
                using (var fetch = new FetchCommand(Catalog.Find(message).Open(Libraries[library]())))
                {
                    await fetch.RunAsync();
                }
                break;
#if ASPNETCORE
            case ["serve", var config]:
                return await Server.App.RunAsync(Server.Config.Read(config), Libraries);
#endif
            default:
                throw new ArgumentException("usage: list | time LIBRARY OPERATION MESSAGE INPUT OUTPUT | fetch LIBRARY MESSAGE | serve CONFIG");
        }
        return 0;
    }

    private static string List() => JsonSerializer.Serialize(
        new
        {
            Protocol = 1,
            Runtime = RuntimeInformation.FrameworkDescription,
            Fetch = true,
            Switches = true,
            Libraries = Libraries.Select(entry => Describe(entry.Key, entry.Value())),
        },
        JsonSerializerOptions.Web);

    internal static object Describe(string name, Library library, params Limit[] further) => new
    {
        Name = name,
        library.Version,
        library.Format,
        Operations = library.Peeks ? ["encode", "decode", "peek"] : new[] { "encode", "decode" },
        library.Traits,
        Limits = library.Limits.Union(further),
    };
}
