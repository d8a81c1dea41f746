package whichwire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Files of one or more messages, each after its length. */
public final class Frames {
  private Frames() {}

  public static byte[][] read(Path path) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
    List<byte[]> messages = new ArrayList<>();
    do {
      byte[] message = new byte[file.getInt()];
      file.get(message);
      messages.add(message);
    } while (file.hasRemaining());
    return messages.toArray(byte[][]::new);
  }

  static void write(OutputStream stream, byte[] message) throws IOException {
    stream.write(ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).putInt(message.length).array());
    stream.write(message);
  }
}
