package peer;

import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** protobuf-java, with nothing of the runner's but protoc's classes. */
@State(Scope.Thread)
public class ProtobufBenchmark {
  @Param("")
  public String file;

  private Parser<?> parser;
  private byte[] bytes;

  /** A message that has never been encoded, and so doesn't know its size yet. */
  @State(Scope.Thread)
  public static class Fresh {
    private Message value;

    @Setup(Level.Invocation)
    public void build(ProtobufBenchmark benchmark) throws IOException {
      value = (Message) benchmark.decode();
    }
  }

  @Setup
  public void load() throws IOException, ReflectiveOperationException {
    parser = (Parser<?>) Class.forName("model.Account").getMethod("parser").invoke(null);
    bytes = Files.readAllBytes(Path.of(file));
  }

  @Benchmark
  public byte[] encode(Fresh fresh) {
    return fresh.value.toByteArray();
  }

  @Benchmark
  public Object decode() throws IOException {
    return parser.parseFrom(bytes);
  }
}
