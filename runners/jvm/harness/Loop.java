package whichwire;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Times an operation's calls, rotating through their inputs. */
class Loop {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int STRIDE = 1024;

  private final Operation operation;
  private final Object[] inputs;
  private int next;
  private long nanoseconds;
  private long allocatedBytes;

  Loop(Operation operation, Object[] inputs) {
    this.operation = operation;
    this.inputs = inputs;
  }

  static Loop of(Operation operation, byte[][] messages) throws IOException {
    if (operation.spendsInput()) {
      return new FreshLoop(operation, messages);
    }
    Object[] inputs = new Object[messages.length];
    for (int i = 0; i < messages.length; i++) {
      inputs[i] = operation.input(messages[i]);
    }
    return new Loop(operation, inputs);
  }

  /** Makes count calls, and returns the protocol's line about them. */
  final String batch(long count) throws IOException {
    nanoseconds = 0;
    allocatedBytes = 0;
    run(count);
    return "{\"ns\":" + nanoseconds + ",\"sink\":" + operation.sink() + ",\"alloc_bytes\":" + allocatedBytes + "}";
  }

  void run(long count) throws IOException {
    next = time(inputs, next, count);
  }

  /** Adds count calls to the batch, starting at the given input. Returns the input to go on from. */
  final int time(Object[] from, int first, long count) throws IOException {
    int index = first;
    long allocated = THREADS.getCurrentThreadAllocatedBytes();
    long start = System.nanoTime();
    // In strides, so that the inner loop is an ordinary hot method and not one replaced on the stack.
    for (long left = count; left > 0; left -= STRIDE) {
      index = operation.repeat(from, index, (int) Math.min(left, STRIDE));
    }
    nanoseconds += System.nanoTime() - start;
    allocatedBytes += THREADS.getCurrentThreadAllocatedBytes() - allocated;
    return index;
  }
}
