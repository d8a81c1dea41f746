package whichwire;

import java.util.List;

/**
 * The way in to the generated code. Each library's class path has one, named generated.Bindings.
 *
 * @param <B> what the library's adapter needs for a message
 */
public interface Catalog<B> {
  /** Returns null where no message has that name. */
  B find(String message);

  /** The traits that this schema adds to the library's own. */
  List<String> traits();
}
