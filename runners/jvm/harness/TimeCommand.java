package whichwire;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Proves one operation to the host, and then runs the batches that it asks for. */
record TimeCommand(String operation, Path input, Path output) {
  void run(Installed installed, String message, BufferedReader requests) throws IOException, ReflectiveOperationException {
    byte[][] messages = Frames.read(input);
    // Loading the library and setting it up are part of what an app pays for its first call.
    long start = System.nanoTime();
    Codec<?> codec = installed.open(installed.library(), message);
    long setUp = System.nanoTime() - start;
    System.out.println("ready " + (setUp + prove(codec, messages)));
    runBatches(codec, messages, requests);
  }

  /** Writes each message's result for the host to check, and returns the first call's time. */
  private <T> long prove(Codec<T> codec, byte[][] messages) throws IOException {
    Operation timed = Operation.named(operation, codec);
    long firstCall = 0;
    try (OutputStream evidence = new BufferedOutputStream(Files.newOutputStream(output))) {
      for (int i = 0; i < messages.length; i++) {
        Object given = timed.input(messages[i]);
        long start = System.nanoTime();
        Object result = timed.call(given);
        if (i == 0) {
          firstCall = System.nanoTime() - start;
        }
        switch (operation) {
          case "encode" -> Frames.write(evidence, (byte[]) result);
          case "decode" -> Frames.write(evidence, codec.encode(codec.value(messages[i], result)));
          default -> evidence.write((Json.write(result) + "\n").getBytes(StandardCharsets.UTF_8));
        }
      }
    }
    return firstCall;
  }

  private void runBatches(Codec<?> codec, byte[][] messages, BufferedReader requests) throws IOException {
    Loop loop = Loop.of(Operation.named(operation, codec), messages);
    Map<String, Loop> loops = new HashMap<>(Map.of(operation, loop));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      if (!line.startsWith("\"")) {
        System.out.println(loop.batch(Long.parseLong(line.trim())));
        continue;
      }
      String name = Json.readString(line);
      if (!loops.containsKey(name)) {
        loops.put(name, Loop.of(Operation.named(name, codec), messages));
      }
      loop = loops.get(name);
      System.out.println("{\"ns\":0}");
    }
  }
}
