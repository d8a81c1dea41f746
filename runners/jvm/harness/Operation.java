package whichwire;

import java.io.IOException;

/**
 * A call that is timed. Each has its own copy of the inner loop: HotSpot profiles by call site, so a
 * shared loop would stop inlining the call once a launch had switched operations.
 */
abstract class Operation {
  private static final int KEEP_EVERY = 256;

  private long calls;

  /** Any result may land here, so the compiler must build them all. */
  private volatile Object kept;

  static Operation named(String name, Codec<?> codec) {
    return switch (name) {
      case "encode" -> new Encode<>(codec);
      case "decode" -> new Decode(codec);
      case "peek" -> new Peek(codec);
      default -> throw new IllegalArgumentException("no operation is named " + name);
    };
  }

  /** What the call starts from, given a message. It is never timed. */
  Object input(byte[] message) throws IOException {
    return message;
  }

  /** Whether a second call on one input would do less than the first. */
  boolean spendsInput() {
    return false;
  }

  abstract Object call(Object input) throws IOException;

  /** Makes count calls, rotating from the given input. Returns the input to go on from. */
  abstract int repeat(Object[] inputs, int first, int count) throws IOException;

  final void keep(Object result) {
    if (calls++ % KEEP_EVERY == 0) {
      kept = result;
    }
  }

  final long sink() {
    return kept == null ? 0 : calls;
  }

  private static int after(int index, Object[] inputs) {
    return index + 1 == inputs.length ? 0 : index + 1;
  }

  private static final class Encode<T> extends Operation {
    private final Codec<T> codec;

    Encode(Codec<T> codec) {
      this.codec = codec;
    }

    @Override
    Object input(byte[] message) throws IOException {
      return codec.read(message);
    }

    @Override
    boolean spendsInput() {
      return codec.memoizes();
    }

    @Override
    @SuppressWarnings("unchecked")
    Object call(Object input) throws IOException {
      return codec.encode((T) input);
    }

    @Override
    int repeat(Object[] inputs, int first, int count) throws IOException {
      int index = first;
      for (int i = 0; i < count; i++, index = after(index, inputs)) {
        keep(call(inputs[index]));
      }
      return index;
    }
  }

  private static final class Decode extends Operation {
    private final Codec<?> codec;

    Decode(Codec<?> codec) {
      this.codec = codec;
    }

    @Override
    Object call(Object input) throws IOException {
      return codec.decode((byte[]) input);
    }

    @Override
    int repeat(Object[] inputs, int first, int count) throws IOException {
      int index = first;
      for (int i = 0; i < count; i++, index = after(index, inputs)) {
        keep(call(inputs[index]));
      }
      return index;
    }
  }

  private static final class Peek extends Operation {
    private final Codec<?> codec;

    Peek(Codec<?> codec) {
      this.codec = codec;
    }

    @Override
    Object call(Object input) throws IOException {
      return codec.peek((byte[]) input);
    }

    @Override
    int repeat(Object[] inputs, int first, int count) throws IOException {
      int index = first;
      for (int i = 0; i < count; i++, index = after(index, inputs)) {
        keep(call(inputs[index]));
      }
      return index;
    }
  }
}
