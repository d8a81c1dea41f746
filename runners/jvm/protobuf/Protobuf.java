package whichwire.protobuf;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import whichwire.Codec;
import whichwire.Library;

/** protobuf-java. It calls only what the lite runtime has too. */
public class Protobuf implements Library<Protobuf.Binding<?>> {
  /** The root, and the 100 levels that the parser allows under it. */
  int maxDepth() {
    return 101;
  }

  @Override
  public String format() {
    return "protobuf";
  }

  @Override
  public List<Limit> limits() {
    return List.of(new Limit("message-depth", maxDepth(), "Protobuf's parser stops at " + maxDepth() + " levels of messages"));
  }

  @Override
  public Codec<?> open(Binding<?> binding) {
    return binding;
  }

  /**
   * One message's calls.
   *
   * @param finish reads whatever the parser leaves for later
   * @param getter follows the peek path
   */
  public record Binding<T extends MessageLite>(Parser<T> parser, Consumer<T> finish, Function<T, Object> getter)
      implements Codec<T> {
    @Override
    public byte[] encode(T value) {
      return value.toByteArray();
    }

    @Override
    public T decode(byte[] bytes) throws IOException {
      T value = parser.parseFrom(bytes);
      finish.accept(value);
      return value;
    }

    @Override
    public Object peek(byte[] bytes) throws IOException {
      return getter.apply(parser.parseFrom(bytes));
    }

    // A message keeps its size once it is known, and finding that is a whole pass over the fields.
    @Override
    public boolean memoizes() {
      return true;
    }
  }
}
