package whichwire;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;

/**
 * A message in the shape of the user's JSON. Subclassing it keeps the type argument from erasure.
 *
 * @param <T> the generated type
 */
public abstract class JsonBinding<T> {
  /** How deep the libraries may nest: Jackson's default, and more than Gson's. */
  public static final int MAX_DEPTH = 1000;

  private final List<String> peekPath;

  protected JsonBinding(String[] peekPath) {
    this.peekPath = Arrays.asList(peekPath);
  }

  public final Type type() {
    return ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[0];
  }

  /** The keys that lead to the peeked value. Null takes an array's first element. */
  public final List<String> peekPath() {
    return peekPath;
  }
}
