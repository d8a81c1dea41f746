package whichwire;

import com.fasterxml.jackson.databind.JsonNode;
import io.gatling.javaapi.core.Assertion;
import io.gatling.javaapi.core.ChainBuilder;
import io.gatling.javaapi.core.Choice;
import io.gatling.javaapi.core.OpenInjectionStep;
import io.gatling.javaapi.core.PopulationBuilder;
import io.gatling.javaapi.core.Simulation;
import io.gatling.javaapi.http.HttpProtocolBuilder;
import io.gatling.javaapi.http.HttpRequestActionBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import static io.gatling.javaapi.core.CoreDsl.ByteArrayBody;
import static io.gatling.javaapi.core.CoreDsl.atOnceUsers;
import static io.gatling.javaapi.core.CoreDsl.constantUsersPerSec;
import static io.gatling.javaapi.core.CoreDsl.details;
import static io.gatling.javaapi.core.CoreDsl.exec;
import static io.gatling.javaapi.core.CoreDsl.onCase;
import static io.gatling.javaapi.core.CoreDsl.rampUsersPerSec;
import static io.gatling.javaapi.core.CoreDsl.repeat;
import static io.gatling.javaapi.core.CoreDsl.scenario;
import static io.gatling.javaapi.http.HttpDsl.header;
import static io.gatling.javaapi.http.HttpDsl.http;
import static io.gatling.javaapi.http.HttpDsl.status;

/**
 * Runs the cases of plan.json, one after another. Paths and headers reach Gatling as functions, since it would read
 * a plain string as its expression language.
 */
public final class WireSimulation extends Simulation {
  private static final double GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

  private final Plan plan = new Plan();
  private final List<Assertion> limits = new ArrayList<>();

  public WireSimulation() {
    PopulationBuilder all = null;
    for (Map.Entry<String, JsonNode> entry : plan.cases().entrySet()) {
      PopulationBuilder next = population(entry.getKey(), entry.getValue());
      all = all == null ? next : all.andThen(next);
    }
    setUp(all).assertions(limits);
  }

  private PopulationBuilder population(String name, JsonNode load) {
    HttpProtocolBuilder protocol = http.baseUrl(plan.target()).userAgentHeader("whichwire")
        .disableWarmUp().disableCaching().disableFollowRedirect().disableAutoReferer().disableUrlEncoding();
    List<ChainBuilder> steps = new ArrayList<>();
    boolean mixed = load.get("steps").size() > 1 && !load.get("steps").findValues("weight").isEmpty();
    for (JsonNode step : load.get("steps")) {
      // A rare endpoint may get no request, and Gatling fails a limit on a name that it hasn't seen.
      String label = name + " " + (mixed ? "mix" : step.get("name").asText());
      if (!mixed || steps.isEmpty()) {
        addLimits(label, load);
      }
      steps.add(step(label, load, step));
    }
    ChainBuilder drawn = mixed ? byWeight(load.get("steps"), steps) : null;
    Duration duration = seconds(load, "duration_s");

    int users = load.get("users").asInt();
    if (users > 0) {
      int rounds = load.get("rounds").asInt();
      ChainBuilder round = mixed ? repeat(steps.size()).on(drawn) : exec(steps);
      return scenario(name).exec(loop(round, rounds, duration)).injectOpen(atOnceUsers(users)).protocols(protocol);
    }
    // Each arrival is a user who sends one request, so connections must outlive users.
    double rate = load.get("rate").asDouble();
    double rampTo = load.get("ramp_to").asDouble();
    OpenInjectionStep arrivals =
        rampTo > 0 ? rampUsersPerSec(rate).to(rampTo).during(duration) : constantUsersPerSec(rate).during(duration);
    ChainBuilder inTurn = steps.size() == 1 ? steps.get(0) : exec(session -> session).roundRobinSwitch().on(steps);
    return scenario(name).exec(mixed ? drawn : inTurn).injectOpen(arrivals).protocols(protocol.shareConnections());
  }

  /** Sends one of the steps. Multiples of the golden ratio spread evenly, so even a short run has the mix. */
  private static ChainBuilder byWeight(JsonNode steps, List<ChainBuilder> chains) {
    double[] upTo = new double[steps.size()];
    List<Choice.WithKey> choices = new ArrayList<>();
    for (int i = 0; i < upTo.length; i++) {
      upTo[i] = (i == 0 ? 0 : upTo[i - 1]) + steps.get(i).path("weight").asDouble();
      choices.add(onCase(i).then(chains.get(i)));
    }
    AtomicLong draws = new AtomicLong();
    return exec(session -> {
      double point = draws.getAndIncrement() * GOLDEN_RATIO % 1 * upTo[upTo.length - 1];
      return session.set("step", (int) Arrays.stream(upTo).filter(end -> end <= point).count());
    }).doSwitch(session -> session.getInt("step")).on(choices);
  }

  private void addLimits(String name, JsonNode load) {
    limits.add(details(name).failedRequests().percent().lte(load.get("max_failed_percent").asDouble()));
    if (load.get("max_p99_ms").asDouble() > 0) {
      limits.add(details(name).responseTime().percentile(99).lte((int) Math.ceil(load.get("max_p99_ms").asDouble())));
    }
  }

  /** Repeats a round until the rounds or the duration run out. Either may be zero, for no bound. */
  private static ChainBuilder loop(ChainBuilder round, int rounds, Duration duration) {
    ChainBuilder start = exec(session -> session);
    if (duration.isZero()) {
      return start.repeat(rounds).on(round);
    }
    return start.asLongAsDuring(session -> rounds == 0 || session.getInt("round") < rounds, duration, "round").on(round);
  }

  private ChainBuilder step(String name, JsonNode load, JsonNode step) {
    String method = step.get("method").asText();
    HttpRequestActionBuilder request = http(name)
        .httpRequest(method, session -> session.<Plan.Request>get("request").path())
        .requestTimeout(seconds(load, "timeout_s"))
        .check(status().transform(code -> code / 100 == 2 ? "2xx" : code.toString()).is("2xx"));
    for (Map.Entry<String, String> header : Plan.headers(step).entrySet()) {
      request = request.header(header.getKey(), session -> header.getValue());
    }
    if (!"GET".equals(method)) {
      request = request.body(ByteArrayBody(session -> session.<Plan.Request>get("request").body()));
    }
    String mediaType = step.get("media_type").asText();
    if (!mediaType.isEmpty()) {
      request = request.check(
          header("Content-Type").transform(type -> type.split(";")[0].strip().toLowerCase(Locale.ROOT)).is(mediaType));
    }
    if (step.has("encoding")) {
      request = request.check(
          header("Content-Encoding").transform(coding -> coding.toLowerCase(Locale.ROOT)).is(step.get("encoding").asText()));
    }

    List<Plan.Request> rotation = Plan.requests(step);
    AtomicLong taken = new AtomicLong();
    ChainBuilder chain =
        exec(session -> session.set("request", rotation.get((int) (taken.getAndIncrement() % rotation.size())))).exec(request);
    Duration pause = seconds(load, "pause_s");
    return pause.isZero() ? chain : chain.pause(pause);
  }

  private static Duration seconds(JsonNode load, String key) {
    return Duration.ofMillis(Math.round(1000 * load.get(key).asDouble()));
  }
}
