package peer;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Jackson as its tutorial uses it, with nothing of the runner's but the generated classes. */
@State(Scope.Thread)
public class JacksonBenchmark {
  @Param("")
  public String file;

  private final ObjectMapper mapper = new ObjectMapper();
  private Class<?> type;
  private byte[] bytes;
  private Object value;

  @Setup
  public void load() throws IOException, ClassNotFoundException {
    type = Class.forName("model.Account");
    bytes = Files.readAllBytes(Path.of(file));
    value = decode();
  }

  @Benchmark
  public byte[] encode() throws IOException {
    return mapper.writeValueAsBytes(value);
  }

  @Benchmark
  public Object decode() throws IOException {
    return mapper.readValue(bytes, type);
  }
}
