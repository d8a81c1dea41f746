package whichwire;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An adapter: one library, as the harness sees it. It has a public constructor with no parameters.
 *
 * @param <B> what the generated code gives the adapter for each message
 */
public interface Library<B> {
  /** The wire format, by whichwire's name for it. */
  String format();

  /** The traits that hold for every schema. */
  default List<String> traits() {
    return List.of();
  }

  default List<Limit> limits() {
    return List.of();
  }

  /** Sets the library up for one message. */
  Codec<?> open(B binding);

  /** Makes the HTTP client that apps use with this library. */
  default Http connect(Http.Tls tls) {
    return new JdkHttp(tls);
  }

  /** The library's entry in the runner's listing, and in the server's. */
  default Map<String, Object> describe(String name, String version, Catalog<B> catalog) {
    return Map.of(
        "name", name,
        "version", version,
        "format", format(),
        "operations", List.of("encode", "decode", "peek"),
        "traits", Stream.concat(traits().stream(), catalog.traits().stream()).toList(),
        "limits", limits().stream()
            .map(limit -> Map.of("feature", limit.feature(), "max", limit.max(), "reason", limit.reason()))
            .toList());
  }

  /** Data that a library can't carry: more of the feature than max. */
  record Limit(String feature, int max, String reason) {}
}
