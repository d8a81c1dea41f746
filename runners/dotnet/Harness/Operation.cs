using System.Diagnostics;
using System.Runtime.CompilerServices;

namespace Whichwire;

/// <summary>The call that is timed, with the inputs that it rotates through.</summary>
internal abstract class Operation
{
    /// <summary>Writes the result for each input, for the host to check. Returns the first call's time.</summary>
    public abstract long Prove(Stream output);

    /// <summary>Makes count calls, and returns a number that depends on their results.</summary>
    public abstract long Run(long count);
}

internal sealed class Operation<TInput, TResult>(TInput[] inputs, Func<TInput, TResult> call, Func<TResult, byte[]> evidence)
    : Operation
{
    private int next;

    public override long Prove(Stream output)
    {
        long? firstCall = null;
        foreach (var input in inputs)
        {
            var start = Stopwatch.GetTimestamp();
            var result = call(input);
            firstCall ??= Clock.NanosecondsSince(start);
            output.Write(evidence(result));
        }
        return firstCall ?? 0;
    }

    // The loop is entered too seldom to climb the tiers. The library's code climbs them as it would in an app.
    // It is never profiled either, so one operation's calls can't shape the code that runs another's.
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    public override long Run(long count)
    {
        long sink = 0;
        var index = next;
        for (long done = 0; done < count; done++)
        {
            sink += call(inputs[index]) is null ? 0 : 1;
            if (++index == inputs.Length)
            {
                index = 0;
            }
        }
        next = index;
        return sink;
    }
}

internal static class Clock
{
    public static long NanosecondsSince(long start) =>
        (long)((Stopwatch.GetTimestamp() - start) * (1e9 / Stopwatch.Frequency));
}
