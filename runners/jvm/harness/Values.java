package whichwire;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;

/** Conversions for the values that Java has no type or no spelling for. */
public final class Values {
  private static final int NANO_DIGITS = 9;

  /** Text of this length or less can't overflow a long. */
  private static final int LONG_DIGITS = 18;

  private Values() {}

  /** Reads the bits as an unsigned integer, which is a Long where that holds it. */
  public static Number unsigned(long bits) {
    if (bits >= 0) {
      return bits;
    }
    return big(bits);
  }

  /** Reads the bits as an unsigned integer. */
  public static BigInteger big(long bits) {
    return bits >= 0 ? BigInteger.valueOf(bits) : BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
  }

  /** Reads a JSON number, and keeps an integer whole. */
  public static Number parseNumber(String digits) {
    if (digits.indexOf('.') >= 0 || digits.indexOf('e') >= 0 || digits.indexOf('E') >= 0) {
      return Double.valueOf(digits);
    }
    return digits.length() <= LONG_DIGITS ? (Number) Long.valueOf(digits) : new BigInteger(digits);
  }

  /** Protobuf rounds a duration's seconds towards zero, and gives its nanoseconds the same sign. */
  public static long wholeSeconds(Duration duration) {
    return duration.isNegative() ? -duration.negated().getSeconds() : duration.getSeconds();
  }

  public static int signedNanos(Duration duration) {
    return duration.isNegative() ? -duration.negated().getNano() : duration.getNano();
  }

  /** Reads text such as "1.5s". */
  public static Duration parseSeconds(String text) {
    BigDecimal seconds = new BigDecimal(text.substring(0, text.length() - 1));
    long whole = seconds.longValue();
    return Duration.ofSeconds(whole, seconds.subtract(BigDecimal.valueOf(whole)).movePointRight(NANO_DIGITS).longValue());
  }

  public static String spellSeconds(Duration duration) {
    BigDecimal seconds = BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), NANO_DIGITS));
    return seconds.stripTrailingZeros().toPlainString() + "s";
  }
}
