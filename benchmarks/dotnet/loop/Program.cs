// A hand-written loop over System.Text.Json that shares no code with the runner.
// Usage: Loop encode|decode FILE. Prints nanoseconds per call.
using System.Diagnostics;
using System.Text.Json;

var options = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.CamelCase };
var encodes = args[0] == "encode";
var bytes = File.ReadAllBytes(args[1]);
var tasks = JsonSerializer.Deserialize<TaskList>(bytes, options)!;
if (JsonSerializer.SerializeToUtf8Bytes(tasks, options).Length < bytes.Length * 0.99)
{
    throw new InvalidDataException("these classes miss some of the payload's members");
}

// Far longer than the runner's warm-up, so that a runner which stops short of the top tier shows.
Measure(TimeSpan.FromSeconds(3));
var samples = Enumerable.Range(0, 9).Select(_ => Measure(TimeSpan.FromMilliseconds(50))).Order().ToList();
Console.WriteLine(samples[samples.Count / 2]);

double Measure(TimeSpan length)
{
    var calls = 0;
    var clock = Stopwatch.StartNew();
    for (; clock.Elapsed < length; calls++)
    {
        if (encodes)
        {
            GC.KeepAlive(JsonSerializer.SerializeToUtf8Bytes(tasks, options));
        }
        else
        {
            GC.KeepAlive(JsonSerializer.Deserialize<TaskList>(bytes, options));
        }
    }
    return clock.Elapsed.TotalNanoseconds / calls;
}

internal sealed class TaskList
{
    public List<TaskItem>? Tasks { get; set; }
}

internal sealed class TaskItem
{
    public string? Id { get; set; }
    public string? Name { get; set; }
    public DateTime CreateDate { get; set; }
    public bool IsFinished { get; set; }
    public int Subtasks { get; set; }
    public double Weight { get; set; }
    public List<string>? Children { get; set; }
    public string? Description { get; set; }
    public DateTime Deadline { get; set; }
    public List<string>? Tags { get; set; }
}
