package whichwire;

import java.io.IOException;

/**
 * One library's calls for one message type. The server makes them from many threads at once.
 *
 * @param <T> the library's fully built value
 */
public interface Codec<T> {
  byte[] encode(T value) throws IOException;

  /** Ends with every field usable. */
  Object decode(byte[] bytes) throws IOException;

  /** Returns the string, number or boolean at the peek path, or null. */
  Object peek(byte[] bytes) throws IOException;

  /** The value to encode, given the bytes and what decode made of them. It is never timed. */
  @SuppressWarnings("unchecked")
  default T value(byte[] bytes, Object decoded) {
    return (T) decoded;
  }

  /** The value that encode takes, straight from the bytes. */
  default T read(byte[] bytes) throws IOException {
    return value(bytes, decode(bytes));
  }

  /** Whether encode leaves work behind in the value, so that a second encode of it would do less. */
  default boolean memoizes() {
    return false;
  }
}
