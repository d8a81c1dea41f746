package peer;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Usage: Score BENCHMARK FILE. Runs JMH in this process, one iteration for each line of input. */
public final class Score {
  private Score() {}

  public static void main(String[] args) throws RunnerException {
    Options options = new OptionsBuilder()
        .include(args[0])
        .param("file", args[1])
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        // This process is already the benchmark's own, and a fork couldn't read its input.
        .forks(0)
        .addProfiler(Turns.class)
        // Longer than the runner's warm-up, so that a runner which stops short shows.
        .warmupIterations(5)
        .warmupTime(TimeValue.seconds(1))
        .measurementIterations(1000)
        .measurementTime(TimeValue.milliseconds(50))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT)
        .build();
    new Runner(options).runSingle();
  }
}
