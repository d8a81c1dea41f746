package whichwire;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Proves one operation to the host, and then runs the batches that it asks for. */
record TimeCommand(String operation, Path input, Path output) {
  void run(Installed library, String message, BufferedReader requests) throws IOException, ReflectiveOperationException {
    byte[][] messages = readFrames();
    // Loading the library and setting it up are part of what an app pays for its first call.
    long start = System.nanoTime();
    Codec<?> codec = library.open(message);
    long setUp = System.nanoTime() - start;
    Loop loop = prove(codec, messages, setUp);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      System.out.println(loop.batch(Long.parseLong(line.trim())));
    }
  }

  @SuppressWarnings("unchecked")
  private <T> Loop prove(Codec<T> codec, byte[][] messages, long setUp) throws IOException {
    Loop.Call build = bytes -> codec.value((byte[]) bytes, codec.decode((byte[]) bytes));
    Loop.Call call = switch (operation) {
      case "encode" -> value -> codec.encode((T) value);
      case "decode" -> bytes -> codec.decode((byte[]) bytes);
      case "peek" -> bytes -> codec.peek((byte[]) bytes);
      default -> throw new IllegalArgumentException("no operation is named " + operation);
    };
    boolean encodes = "encode".equals(operation);
    Object[] inputs = new Object[messages.length];
    long firstCall = 0;
    try (OutputStream evidence = new BufferedOutputStream(Files.newOutputStream(output))) {
      for (int i = 0; i < messages.length; i++) {
        inputs[i] = encodes ? build.apply(messages[i]) : messages[i];
        long start = System.nanoTime();
        Object result = call.apply(inputs[i]);
        if (i == 0) {
          firstCall = System.nanoTime() - start;
        }
        if ("peek".equals(operation)) {
          evidence.write((Json.write(result) + "\n").getBytes(StandardCharsets.UTF_8));
        } else {
          writeFrame(evidence, encodes ? (byte[]) result : codec.encode(codec.value(messages[i], result)));
        }
      }
    }
    System.out.println("ready " + (setUp + firstCall));
    return encodes && codec.memoizes() ? new FreshLoop(call, messages, build) : new Loop(call, inputs);
  }

  private byte[][] readFrames() throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(input)).order(ByteOrder.LITTLE_ENDIAN);
    List<byte[]> messages = new ArrayList<>();
    do {
      byte[] message = new byte[file.getInt()];
      file.get(message);
      messages.add(message);
    } while (file.hasRemaining());
    return messages.toArray(byte[][]::new);
  }

  private static void writeFrame(OutputStream stream, byte[] message) throws IOException {
    stream.write(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(message.length).array());
    stream.write(message);
  }
}
