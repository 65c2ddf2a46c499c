package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;

/**
 * The error function and the standard normal distribution. A GPU runs CUDA's own functions, so as
 * with {@link Math#exp} its last bits may differ from the JVM's; the manual has the bounds.
 */
public final class SpecialMath {
  private static final double SQRT_HALF = Math.sqrt(0.5);
  private static final double SQRT_2_PI = 2.5066282746310007;
  private static final double TWO_BY_SQRT_PI = 1.1283791670955126;

  /** Below it the power series is used, and above it {@link #scaledErfc}. */
  private static final double SERIES_END = 0.5;

  /** From it on, erfc is less than the least double. */
  private static final double TAIL_END = 28;

  private static final int TERMS = 14;
  private static final int NEWTON_STEPS = 7;

  private SpecialMath() {}

  /** The error function. */
  @CudaCode(value = "erf($0)", effect = NONE)
  public static double erf(double x) {
    return Math.abs(x) < 1 ? series(x) : Math.copySign(1 - erfc(Math.abs(x)), x);
  }

  /** As {@link #erf(double)}. */
  @CudaCode(value = "erff($0)", effect = NONE)
  public static float erf(float x) {
    return (float) erf((double) x);
  }

  /** One minus {@link #erf}, which keeps its digits where that is near 1. */
  @CudaCode(value = "erfc($0)", effect = NONE)
  public static double erfc(double x) {
    return complement(x, x, x);
  }

  /** As {@link #erfc(double)}. */
  @CudaCode(value = "erfcf($0)", effect = NONE)
  public static float erfc(float x) {
    return (float) erfc((double) x);
  }

  /** The chance that a standard normal value is less than {@code x}. */
  @CudaCode(value = "normcdf($0)", effect = NONE)
  public static double normalCdf(double x) {
    return complement(-x * SQRT_HALF, x, x / 2) / 2;
  }

  /** As {@link #normalCdf(double)}. */
  @CudaCode(value = "normcdff($0)", effect = NONE)
  public static float normalCdf(float x) {
    return (float) normalCdf((double) x);
  }

  /** The inverse of {@link #normalCdf}: infinite at 0 and 1, and NaN beyond them. */
  @CudaCode(value = "normcdfinv($0)", effect = NONE)
  public static double normalQuantile(double p) {
    if (!(p > 0 && p < 1)) {
      return p == 0 ? Double.NEGATIVE_INFINITY : p == 1 ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    return p > 0.5 ? -lowerQuantile(1 - p) : lowerQuantile(p);
  }

  /** As {@link #normalQuantile(double)}. */
  @CudaCode(value = "normcdfinvf($0)", effect = NONE)
  public static float normalQuantile(float p) {
    return (float) normalQuantile((double) p);
  }

  /** By Newton's method; in the tail on logarithms, which are nearly a parabola there. */
  private static double lowerQuantile(double p) {
    boolean inTail = p < 0.125;
    double x = inTail ? -Math.sqrt(-2 * Math.log(p)) : 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      if (inTail) {
        double scaled = scaledErfc(-x * SQRT_HALF) / 2;
        x -= (Math.fma(-x, x / 2, -Math.log(p)) + Math.log(scaled)) * scaled * SQRT_2_PI;
      } else {
        x -= (series(x * SQRT_HALF) / 2 + (0.5 - p)) * SQRT_2_PI * Math.exp(x * x / 2);
      }
    }
    return x;
  }

  /** erfc(x). The square of x is given as a product, since its rounding would be much enlarged. */
  private static double complement(double x, double a, double b) {
    if (Math.abs(x) < SERIES_END) {
      return 1 - series(x);
    }
    double square = a * b;
    double scaled = scaledErfc(Math.abs(x));
    double tail =
        Math.abs(x) > TAIL_END
            ? 0
            : Math.fma(scaled, -Math.fma(a, b, -square), scaled) * Math.exp(-square);
    return x < 0 ? 2 - tail : tail;
  }

  /** erf(x), for an x within 1 of 0. */
  private static double series(double x) {
    double sum = 0;
    for (int n = TERMS + 4; n > 0; n--) {
      sum = -x * x / n * (1.0 / (2 * n + 1) + sum);
    }
    return Math.copySign(Math.fma(x, TWO_BY_SQRT_PI, x * (TWO_BY_SQRT_PI * sum)), x);
  }

  /** exp(x^2) erfc(x), by Chiarella and Reichel's trapezoidal rule with a step of 1/2. */
  private static double scaledErfc(double x) {
    double sum = 0;
    for (int k = TERMS; k > 0; k--) {
      double node = k * k / 4.0;
      sum += Math.exp(-node) / Math.fma(x, x, node);
    }
    double poles = x < 2 * Math.PI ? 2 * Math.exp(x * x) / Math.expm1(4 * Math.PI * x) : 0;
    return Math.fma(x, sum, 0.5 / x) / Math.PI - poles;
  }
}
