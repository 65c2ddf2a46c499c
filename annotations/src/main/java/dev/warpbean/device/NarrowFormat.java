package dev.warpbean.device;

/** The JVM's conversions for the two floating-point formats of 16 bits. */
enum NarrowFormat {
  HALF(10),
  BFLOAT16(7);

  private static final int SIGN = 0x8000;
  private static final short NAN = 0x7fff;
  private static final int DOUBLE_FRACTION_BITS = 52;

  private final int fractionBits;
  private final int bias;
  private final int infinity;

  NarrowFormat(int fractionBits) {
    this.fractionBits = fractionBits;
    this.bias = (1 << (14 - fractionBits)) - 1;
    this.infinity = (2 * bias + 1) << fractionBits;
  }

  short round(double value) {
    if (Double.isNaN(value)) {
      return NAN;
    }
    int sign = Double.doubleToRawLongBits(value) < 0 ? SIGN : 0;
    int exponent = Math.max(Math.getExponent(value), 1 - bias);
    if (exponent > bias) {
      return (short) (sign | infinity);
    }
    // The leading bit counts as one of the exponent, and so does a carry.
    int steps = (int) Math.rint(Math.abs(value) * powerOfTwo(fractionBits - exponent));
    return (short) (sign | (((exponent + bias - 1) << fractionBits) + steps));
  }

  float widen(short bits) {
    int magnitude = bits & Short.MAX_VALUE;
    if (magnitude > infinity) {
      return Float.NaN;
    }
    int exponent = Math.max(1, magnitude >> fractionBits);
    int steps = magnitude - ((exponent - 1) << fractionBits);
    float value =
        magnitude == infinity
            ? Float.POSITIVE_INFINITY
            : (float) (steps * powerOfTwo(exponent - bias - fractionBits));
    return bits < 0 ? -value : value;
  }

  /** An inexact sum gets an odd last bit, so that rounding it again is as rounding it once. */
  static double sumRoundedToOdd(double a, double b) {
    double sum = a + b;
    double partOfB = sum - a;
    double lost = (a - (sum - partOfB)) + (b - partOfB);
    if (!Double.isFinite(sum) || lost == 0 || (Double.doubleToRawLongBits(sum) & 1) != 0) {
      return sum;
    }
    return lost > 0 ? Math.nextUp(sum) : Math.nextDown(sum);
  }

  private static double powerOfTwo(int exponent) {
    return Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << DOUBLE_FRACTION_BITS);
  }
}
