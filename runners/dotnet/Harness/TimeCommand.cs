using System.Diagnostics;
using System.Globalization;

namespace Whichwire;

internal static class TimeCommand
{
    public static void Run(Library library, string operationName, Message message, string input, string output)
    {
        var messages = Frames.Read(input);

        // Setting the library up is part of what an app pays for its first call.
        var start = Stopwatch.GetTimestamp();
        var codec = message.Open(library);
        var firstCall = Clock.NanosecondsSince(start);

        var operation = codec.Prepare(operationName, messages);
        using (var evidence = File.Create(output))
        {
            firstCall += operation.Prove(evidence);
        }
        Console.WriteLine($"ready {firstCall}");

        Dictionary<string, Operation> prepared = new() { [operationName] = operation };
        while (Console.ReadLine() is { } line)
        {
            if (line.StartsWith('"'))
            {
                var name = line.Trim().Trim('"');
                operation = prepared.GetValueOrDefault(name) ?? (prepared[name] = codec.Prepare(name, messages));
                Console.WriteLine("""{"ns":0}""");
                continue;
            }
            var count = long.Parse(line, CultureInfo.InvariantCulture);
            var allocated = GC.GetAllocatedBytesForCurrentThread();
            start = Stopwatch.GetTimestamp();
            var sink = operation.Run(count);
            var elapsed = Clock.NanosecondsSince(start);
            allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
            Console.WriteLine($$"""{"ns":{{elapsed}},"sink":{{sink}},"alloc_bytes":{{allocated}}}""");
        }
    }
}
