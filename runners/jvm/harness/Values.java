package whichwire;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;

/** Conversions for the values that Java has no type or no spelling for. */
public final class Values {
  private static final int NANO_DIGITS = 9;

  private Values() {}

  /** Reads the bits as an unsigned integer. */
  public static Number unsigned(long bits) {
    if (bits >= 0) {
      return bits;
    }
    return BigInteger.valueOf(bits & Long.MAX_VALUE).setBit(Long.SIZE - 1);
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
