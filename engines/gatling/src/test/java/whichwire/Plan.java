package whichwire;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The cases of plan.json, chosen and changed as the properties and the environment say. */
final class Plan {
  private static final int DEFAULT_DURATION_S = 10;

  record Request(String path, byte[] body) {}

  private final JsonNode root = read("plan.json");

  String target() {
    return (setting("target").isEmpty() ? root.get("target").asText() : setting("target")).replaceAll("/+$", "");
  }

  /** Returns the cases by name, in order. */
  Map<String, JsonNode> cases() {
    Map<String, JsonNode> cases = new LinkedHashMap<>();
    for (JsonNode node : root.get("cases")) {
      if (wanted(node, "format") && wanted(node, "scenario")) {
        override((ObjectNode) node);
        int users = node.get("users").asInt();
        cases.put(node.get("name").asText() + (users > 0 ? "-" + users + "-users" : ""), node);
      }
    }
    if (cases.isEmpty()) {
      throw new IllegalArgumentException("no case of plan.json has that format and scenario");
    }
    return cases;
  }

  static Map<String, String> headers(JsonNode step) {
    Map<String, String> headers = new LinkedHashMap<>();
    step.get("headers").properties().forEach(header -> headers.put(header.getKey(), header.getValue().asText()));
    setting("headers").lines().map(line -> line.split(":", 2)).filter(parts -> parts.length == 2)
        .forEach(parts -> headers.put(parts[0].strip(), parts[1].strip()));
    return headers;
  }

  static List<Request> requests(JsonNode step) {
    List<Request> requests = new ArrayList<>();
    for (JsonNode request : read(step.get("requests_file").asText())) {
      requests.add(new Request(request.get("path").asText(), Base64.getDecoder().decode(request.path("body").asText())));
    }
    return requests;
  }

  private static void override(ObjectNode node) {
    if (amount("users") > 0) {
      node.put("users", amount("users")).put("rate", 0).put("ramp_to", 0);
    } else if (amount("rate") > 0) {
      node.put("rate", amount("rate")).put("ramp_to", 0).put("users", 0).put("rounds", 0).put("pause_s", 0);
    }
    if (amount("duration") > 0) {
      node.put("duration_s", amount("duration")).put("rounds", 0);
    }
    if (node.get("rounds").asInt() == 0 && node.get("duration_s").asDouble() == 0) {
      node.put("duration_s", DEFAULT_DURATION_S);
    }
  }

  private static boolean wanted(JsonNode node, String key) {
    return setting(key).isEmpty() || List.of(setting(key).split(",")).contains(node.get(key).asText());
  }

  /** Returns a setting as a number, or 0 where it isn't set. */
  private static double amount(String name) {
    if (setting(name).isEmpty()) {
      return 0;
    }
    if (!setting(name).matches("\\d*\\.?\\d+") || Double.parseDouble(setting(name)) == 0) {
      throw new IllegalArgumentException(name + " must be a number above 0");
    }
    return Double.parseDouble(setting(name));
  }

  private static String setting(String name) {
    return System.getProperty(name, System.getenv().getOrDefault("WHICHWIRE_" + name.toUpperCase(Locale.ROOT), ""));
  }

  private static JsonNode read(String path) {
    try {
      return new ObjectMapper().readTree(new File(path));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
