package whichwire;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Times calls, rotating through their inputs. */
class Loop {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final int KEEP_EVERY = 256;
  private static final int STRIDE = 1024;

  private final Call call;
  private final Object[] inputs;
  private int next;
  private long calls;
  private long nanoseconds;
  private long allocatedBytes;

  /** Any result may land here, so the compiler must build them all. */
  private volatile Object kept;

  interface Call {
    Object apply(Object input) throws IOException;
  }

  Loop(Call call, Object[] inputs) {
    this.call = call;
    this.inputs = inputs;
  }

  /** Makes count calls, and returns the protocol's line about them. */
  final String batch(long count) throws IOException {
    nanoseconds = 0;
    allocatedBytes = 0;
    run(count);
    return "{\"ns\":" + nanoseconds + ",\"sink\":" + (kept == null ? 0 : calls) + ",\"alloc_bytes\":" + allocatedBytes + "}";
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
      index = stride(from, index, (int) Math.min(left, STRIDE));
    }
    nanoseconds += System.nanoTime() - start;
    allocatedBytes += THREADS.getCurrentThreadAllocatedBytes() - allocated;
    return index;
  }

  private int stride(Object[] from, int first, int count) throws IOException {
    int index = first;
    for (int i = 0; i < count; i++) {
      Object result = call.apply(from[index]);
      if (calls++ % KEEP_EVERY == 0) {
        kept = result;
      }
      if (++index == from.length) {
        index = 0;
      }
    }
    return index;
  }
}
