package whichwire.flatbuffers;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;

/** Small steps that the generated code takes for many fields. */
public final class Fields {
  private Fields() {}

  /** Copies a vector of bytes, which may be missing. */
  public static byte[] copy(ByteBuffer vector) {
    if (vector == null) {
      return null;
    }
    byte[] bytes = new byte[vector.remaining()];
    vector.get(bytes);
    return bytes;
  }

  /** A buffer leaves an empty string or vector out, and reads one that is missing as empty. */
  public static String unlessEmpty(String text) {
    return text.isEmpty() ? null : text;
  }

  public static byte[] unlessEmpty(byte[] bytes) {
    return bytes.length == 0 ? null : bytes;
  }

  public static String orEmpty(String text) {
    return text == null ? "" : text;
  }

  public static byte[] orEmpty(byte[] bytes) {
    return bytes == null ? new byte[0] : bytes;
  }

  /** Puts a map's entries out of order, as an app's hash map has them, so that encoding really sorts. */
  public static void scramble(Object[] entries) {
    Collections.shuffle(Arrays.asList(entries), new Random(1));
  }

  public static long visit(String text) {
    return text == null ? 0 : text.length();
  }

  public static long visit(ByteBuffer bytes) {
    return bytes == null ? 0 : bytes.remaining();
  }

  public static long visit(boolean flag) {
    return flag ? 1 : 0;
  }

  public static long visit(long number) {
    return number;
  }

  public static long visit(double number) {
    return Double.doubleToRawLongBits(number);
  }
}
