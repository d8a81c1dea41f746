package whichwire;

import java.util.List;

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

  /** Data that a library can't carry: more of the feature than max. */
  record Limit(String feature, int max, String reason) {}
}
