package peer;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Scanner;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;

/** Holds each measured iteration until a line of input asks for it, and then prints its score. */
public final class Turns implements InternalProfiler {
  private final Scanner input = new Scanner(System.in, StandardCharsets.UTF_8);
  private boolean announced;

  @Override
  public String getDescription() {
    return "takes turns with another program";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    if (iteration.getType() != IterationType.MEASUREMENT) {
      return;
    }
    if (!announced) {
      System.out.println("ready");
      announced = true;
    }
    if (!input.hasNextLine()) {
      System.exit(0);
    }
    input.nextLine();
  }

  @Override
  public Collection<Result<?>> afterIteration(BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    if (iteration.getType() == IterationType.MEASUREMENT) {
      System.out.println(result.getPrimaryResult().getScore());
    }
    return List.of();
  }
}
