package whichwire.spring;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import whichwire.Frames;

/** What the server reads from files as it starts: its libraries, and the data's bytes. */
record Data(List<Stack> stacks, Sample root, List<Payload> payloads) {
  /** One value in both formats, and its JSON as it was recorded where that is to be sent in place of ours. */
  record Sample(byte[] json, byte[] protobuf, byte[] sent) {}

  record Payload(String message, List<Sample> samples) {}

  static Data read(Config config, Path table) throws IOException {
    List<Payload> payloads = new ArrayList<>();
    for (Config.Payload payload : config.payloads()) {
      byte[][] json = Frames.read(Path.of(payload.data().get("json")));
      byte[][] protobuf = Frames.read(Path.of(payload.data().get("protobuf")));
      byte[][] sent = config.asSent() && payload.sent() != null ? Frames.read(Path.of(payload.sent())) : new byte[json.length][];
      List<Sample> samples = new ArrayList<>();
      for (int i = 0; i < json.length; i++) {
        samples.add(new Sample(json[i], protobuf[i], sent[i]));
      }
      payloads.add(new Payload(payload.message(), samples));
    }
    Sample root = new Sample(whole(config.data(), "json"), whole(config.data(), "protobuf"), null);
    return new Data(Stack.readAll(table), root, payloads);
  }

  private static byte[] whole(Map<String, String> files, String format) throws IOException {
    return Files.readAllBytes(Path.of(files.get(format)));
  }
}
