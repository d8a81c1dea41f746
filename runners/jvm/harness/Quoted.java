package whichwire;

/** An integer, signed or not, that JSON spells as a string. */
public record Quoted(long bits, boolean negative) {
  public static Quoted parse(String text) {
    boolean negative = text.startsWith("-");
    return new Quoted(negative ? Long.parseLong(text) : Long.parseUnsignedLong(text), negative);
  }

  public static Quoted signed(long value) {
    return new Quoted(value, value < 0);
  }

  public boolean fitsLong() {
    return negative || bits >= 0;
  }

  @Override
  public String toString() {
    return negative ? Long.toString(bits) : Long.toUnsignedString(bits);
  }
}
