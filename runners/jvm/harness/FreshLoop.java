package whichwire;

import java.io.IOException;

/** Encodes each value once only. New values are built a few at a time, with the clock stopped. */
final class FreshLoop extends Loop {
  /** Enough to hide the cost of reading the clock, and little enough to stay in the processor's cache. */
  private static final int ROUND_BYTES = 64 << 10;
  private static final int ROUND_VALUES = 1024;

  private final byte[][] messages;
  private final Operation encode;
  private int next;

  FreshLoop(Operation encode, byte[][] messages) {
    super(encode, messages);
    this.messages = messages;
    this.encode = encode;
  }

  @Override
  void run(long count) throws IOException {
    long left = count;
    while (left > 0) {
      Object[] values = new Object[(int) Math.min(left, ROUND_VALUES)];
      int built = 0;
      for (long bytes = 0; built < values.length && bytes < ROUND_BYTES; built++) {
        values[built] = encode.input(messages[next]);
        bytes += messages[next].length;
        next = (next + 1) % messages.length;
      }
      time(values, 0, built);
      left -= built;
    }
  }
}
