package whichwire.spring;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The parts of the CONFIG file that this server honours. docs/runner-protocol.md describes them. */
record Config(
    String listen,
    Routes routes,
    Paging paging,
    List<Format> formats,
    List<String> libraries,
    Map<String, String> data,
    List<String> keys,
    List<Payload> payloads,
    String objects,
    boolean stream,
    boolean etag,
    boolean asSent,
    Browser browser,
    Pem tls,
    Limits limits) {

  static Config read(Path file) {
    return JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build().readValue(file, Config.class);
  }

  record Routes(String list, String get) {}

  record Paging(String start, String limit, int defaultLimit) {}

  record Format(String name, List<String> mediaTypes) {}

  record Payload(String message, Map<String, String> data, String sent) {}

  record Browser(String page, String origins) {}

  record Pem(String certificate, String key) {}

  record Limits(long bodyBytes) {}
}
