package whichwire.wire;

import com.squareup.wire.ProtoAdapter;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import whichwire.Codec;
import whichwire.Http;
import whichwire.Library;
import whichwire.okhttp.OkHttp;

/** Square's Wire, on the Java that its own compiler writes. */
public final class Wire implements Library<Wire.Binding<?>> {
  private static final int MAX_DEPTH = 100;

  @Override
  public String format() {
    return "protobuf";
  }

  @Override
  public List<Limit> limits() {
    return List.of(new Limit("message-depth", MAX_DEPTH, "Wire stops at " + MAX_DEPTH + " levels of messages"));
  }

  @Override
  public Http connect(Http.Tls tls) {
    return new OkHttp(tls);
  }

  @Override
  public Codec<?> open(Binding<?> binding) {
    return binding;
  }

  /**
   * One message's calls. Wire writes back to front, so it needs no sizes and remembers none.
   *
   * @param getter follows the peek path
   */
  public record Binding<T>(ProtoAdapter<T> adapter, Function<T, Object> getter) implements Codec<T> {
    @Override
    public byte[] encode(T value) {
      return adapter.encode(value);
    }

    @Override
    public T decode(byte[] bytes) throws IOException {
      return adapter.decode(bytes);
    }

    @Override
    public Object peek(byte[] bytes) throws IOException {
      return getter.apply(adapter.decode(bytes));
    }
  }
}
