package dev.warpbean.differential;

import java.util.Locale;
import java.util.Random;

/** The primitive types, their awkward values, and how they travel as a long's bits. */
enum Primitive {
  BOOLEAN,
  BYTE,
  CHAR,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE;

  private static final long[] WHOLE = {
    0,
    1,
    -1,
    2,
    -2,
    3,
    7,
    31,
    32,
    33,
    63,
    64,
    127,
    -128,
    255,
    32767,
    -32768,
    65535,
    46341,
    16777217,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    1L << 31,
    1L << 32,
    (1L << 53) + 1,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    -1074,
    1023,
    -150
  };

  private static final double[] FRACTIONAL = {
    0,
    -0.0,
    1,
    -1,
    0.5,
    -0.5,
    1.5,
    -2.5,
    0.1,
    300.7,
    0.49999999999999994,
    0.49999997f,
    1 + 0x1p-12,
    8388609,
    0x1p31,
    -0x1p31,
    0x1p63,
    -0x1p63,
    1e20,
    Float.MAX_VALUE,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    Double.MAX_VALUE,
    -Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };

  static Primitive of(Class<?> type) {
    return valueOf(type.getName().toUpperCase(Locale.ROOT));
  }

  boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  Primitive promoted() {
    return this == BOOLEAN || compareTo(INT) >= 0 ? this : INT;
  }

  String box() {
    return this == INT
        ? "Integer"
        : this == CHAR ? "Character" : name().charAt(0) + toString().substring(1);
  }

  long randomBits(Random random) {
    boolean awkward = random.nextInt(4) > 0;
    if (!isFloating()) {
      return awkward
          ? WHOLE[random.nextInt(WHOLE.length)]
          : random.nextLong() >> random.nextInt(64);
    }
    double value =
        awkward
            ? FRACTIONAL[random.nextInt(FRACTIONAL.length)]
            : Math.scalb(random.nextDouble() - 0.5, random.nextInt(80) - 30);
    return this == FLOAT ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
  }

  String randomLiteral(Random random) {
    long bits = randomBits(random);
    double value = this == FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    String suffix = this == FLOAT ? "f" : "d";
    return switch (this) {
      case BOOLEAN -> String.valueOf(bits % 2 == 0);
      case BYTE, CHAR, SHORT -> "((" + this + ") " + (int) bits + ")";
      case INT -> "(" + (int) bits + ")";
      case LONG -> "(" + bits + "L)";
      case FLOAT, DOUBLE ->
          "("
              + (Double.isFinite(value)
                  ? Double.toHexString(value) + suffix
                  : Math.signum(Double.isNaN(value) ? 0 : value) + suffix + " / 0")
              + ")";
    };
  }

  /** Java code for the value that {@code bits} stands for. */
  String decode(String bits) {
    return switch (this) {
      case BOOLEAN -> "(" + bits + " & 1) == 0";
      case FLOAT -> "Float.intBitsToFloat((int) " + bits + ")";
      case DOUBLE -> "Double.longBitsToDouble(" + bits + ")";
      default -> "(" + this + ") " + bits;
    };
  }

  /** Java code for the bits of {@code value}, with every NaN the same. */
  String encode(String value) {
    return switch (this) {
      case BOOLEAN -> "(" + value + " ? 1 : 0)";
      case FLOAT -> "Float.floatToIntBits(" + value + ")";
      case DOUBLE -> "Double.doubleToLongBits(" + value + ")";
      default -> value;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
