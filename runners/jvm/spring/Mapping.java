package whichwire.spring;

import java.util.function.Function;

/**
 * The generated code that copies between a plain object and a library's own value.
 *
 * @param <P> the plain type
 * @param <V> the library's
 */
public record Mapping<P, V>(Function<P, V> build, Function<V, P> read) {
  static final Mapping<Object, Object> NONE = new Mapping<>(plain -> plain, value -> value);
}
