package whichwire.flatbuffers;

import com.google.flatbuffers.FlatBufferBuilder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import java.util.function.ToLongFunction;
import whichwire.Codec;
import whichwire.Library;

public final class FlatBuffers implements Library<FlatBuffers.Binding<?>> {
  /**
   * One message's generated calls.
   *
   * @param unpack copies a buffer into plain objects, for pack to start from
   * @param visit reads every field, and returns a number that depends on them all
   */
  public record Binding<T>(
      Function<ByteBuffer, T> unpack,
      ToIntBiFunction<FlatBufferBuilder, T> pack,
      ToLongFunction<ByteBuffer> visit,
      Function<ByteBuffer, Object> peek) {}

  @Override
  public String format() {
    return "flatbuffers";
  }

  @Override
  public List<String> traits() {
    return List.of("in-place", "no-bounds-check");
  }

  @Override
  public Codec<?> open(Binding<?> binding) {
    return new Bound<>(binding, ThreadLocal.withInitial(FlatBufferBuilder::new));
  }

  private record Bound<T>(Binding<T> binding, ThreadLocal<FlatBufferBuilder> builders) implements Codec<T> {
    @Override
    public byte[] encode(T value) {
      FlatBufferBuilder builder = builders.get();
      builder.clear();
      builder.finish(binding.pack().applyAsInt(builder, value));
      return builder.sizedByteArray();
    }

    @Override
    public Object decode(byte[] bytes) {
      return binding.visit().applyAsLong(ByteBuffer.wrap(bytes));
    }

    @Override
    public Object peek(byte[] bytes) {
      return binding.peek().apply(ByteBuffer.wrap(bytes));
    }

    @Override
    public T value(byte[] bytes, Object decoded) {
      return read(bytes);
    }

    @Override
    public T read(byte[] bytes) {
      return binding.unpack().apply(ByteBuffer.wrap(bytes));
    }
  }
}
