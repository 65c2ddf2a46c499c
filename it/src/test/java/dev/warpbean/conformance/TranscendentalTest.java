package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.SpecialMath;
import dev.warpbean.runtime.Launch;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The error of each transcendental against the JVM, within the bound that the docs state. */
class TranscendentalTest extends OnDevice {
  private static final int SAMPLES = DEVICE.isGpu() ? 1 << 20 : 1 << 12;
  private static final double[] SPECIAL = {
    0, -0.0, 1, -1, 2, 10, 0.5, -3, 1e22, Double.NaN, 1 / 0.0, -1 / 0.0, 1e-320, 1e-42
  };

  /** With the greatest distance from the JVM's result, in ulp, for doubles and for floats. */
  enum Function {
    SIN(2, 2),
    COS(2, 2),
    TAN(3, 4),
    ASIN(3, 2),
    ACOS(2, 2),
    ATAN(2, 2),
    ATAN2(3, 3),
    SINH(3, 3),
    COSH(2, 2),
    TANH(3, 2),
    EXP(2, 2),
    EXPM1(2, 1),
    LOG(2, 1),
    LOG10(2, 2),
    LOG1P(2, 1),
    CBRT(2, 1),
    HYPOT(3, 3),
    POW(3, 4),
    RSQRT(0, 2),
    SQRT(0, 0),
    EXP2(3, 2),
    ERF(4, 2),
    ERFC(8, 4),
    NORMAL_CDF(8, 5),
    NORMAL_QUANTILE(12, 5);

    final int doubleUlp;
    final int floatUlp;

    Function(int doubleUlp, int floatUlp) {
      this.doubleUlp = doubleUlp;
      this.floatUlp = floatUlp;
    }
  }

  static double ofDoubles(Function function, double x, double y) {
    return switch (function) {
      case SIN -> Math.sin(x);
      case COS -> Math.cos(x);
      case TAN -> Math.tan(x);
      case ASIN -> Math.asin(x);
      case ACOS -> Math.acos(x);
      case ATAN -> Math.atan(x);
      case SINH -> Math.sinh(x);
      case COSH -> Math.cosh(x);
      case TANH -> Math.tanh(x);
      case EXP -> Math.exp(x);
      case EXPM1 -> Math.expm1(x);
      case LOG -> Math.log(x);
      case LOG10 -> Math.log10(x);
      case LOG1P -> Math.log1p(x);
      case CBRT -> Math.cbrt(x);
      case SQRT -> Math.sqrt(x);
      case ATAN2 -> Math.atan2(x, y);
      case HYPOT -> Math.hypot(x, y);
      case POW -> Math.pow(x, y);
      case RSQRT -> 1 / Math.sqrt(x);
      case EXP2 -> Math.pow(2, x);
      case ERF -> SpecialMath.erf(x);
      case ERFC -> SpecialMath.erfc(x);
      case NORMAL_CDF -> SpecialMath.normalCdf(x);
      case NORMAL_QUANTILE -> SpecialMath.normalQuantile(x);
    };
  }

  static float ofFloats(Function function, float x, float y) {
    return switch (function) {
      case SIN -> FloatMath.sin(x);
      case COS -> FloatMath.cos(x);
      case TAN -> FloatMath.tan(x);
      case ASIN -> FloatMath.asin(x);
      case ACOS -> FloatMath.acos(x);
      case ATAN -> FloatMath.atan(x);
      case SINH -> FloatMath.sinh(x);
      case COSH -> FloatMath.cosh(x);
      case TANH -> FloatMath.tanh(x);
      case EXP -> FloatMath.exp(x);
      case EXPM1 -> FloatMath.expm1(x);
      case LOG -> FloatMath.log(x);
      case LOG10 -> FloatMath.log10(x);
      case LOG1P -> FloatMath.log1p(x);
      case CBRT -> FloatMath.cbrt(x);
      case SQRT -> FloatMath.sqrt(x);
      case ATAN2 -> FloatMath.atan2(x, y);
      case HYPOT -> FloatMath.hypot(x, y);
      case POW -> FloatMath.pow(x, y);
      case RSQRT -> FloatMath.rsqrt(x);
      case EXP2 -> FloatMath.exp2(x);
      case ERF -> SpecialMath.erf(x);
      case ERFC -> SpecialMath.erfc(x);
      case NORMAL_CDF -> SpecialMath.normalCdf(x);
      case NORMAL_QUANTILE -> SpecialMath.normalQuantile(x);
    };
  }

  @GpuKernel
  static void evaluate(
      Function function, double[] x, double[] y, double[] doubles, float[] floats) {
    int i = GlobalIdx.x();
    if (i < x.length) {
      doubles[i] = ofDoubles(function, x[i], y[i]);
      floats[i] = ofFloats(function, (float) x[i], (float) y[i]);
    }
  }

  @ParameterizedTest
  @EnumSource
  void staysWithinItsBound(Function function) {
    Random random = new Random(function.ordinal());
    double[] x = new double[SAMPLES];
    double[] y = new double[SAMPLES];
    int specials = SPECIAL.length * SPECIAL.length;
    Arrays.setAll(x, i -> i < specials ? SPECIAL[i / SPECIAL.length] : sample(random));
    Arrays.setAll(y, i -> i < specials ? SPECIAL[i % SPECIAL.length] : sample(random));
    double[] doubles = new double[SAMPLES];
    float[] floats = new float[SAMPLES];
    TranscendentalTestKernels.on(DEVICE)
        .evaluate(Launch.over(SAMPLES), function, x, y, doubles, floats);
    double worstDouble = 0;
    double worstFloat = 0;
    for (int i = 0; i < SAMPLES; i++) {
      double expectedDouble = ofDoubles(function, x[i], y[i]);
      float expectedFloat = ofFloats(function, (float) x[i], (float) y[i]);
      worstDouble =
          Math.max(worstDouble, ulps(doubles[i], expectedDouble, Math.ulp(expectedDouble)));
      worstFloat = Math.max(worstFloat, ulps(floats[i], expectedFloat, Math.ulp(expectedFloat)));
    }
    if (DEVICE.isGpu()) {
      System.out.println("ulp " + function + ": double " + worstDouble + ", float " + worstFloat);
    }
    assertThat(worstDouble).isLessThanOrEqualTo(function.doubleUlp);
    assertThat(worstFloat).isLessThanOrEqualTo(function.floatUlp);
  }

  @Test
  void wholePowersAndTheirLogarithmsAreExact() {
    double[] bases = IntStream.range(0, 23 * 40).mapToDouble(i -> i / 23 - 20).toArray();
    double[] exponents = IntStream.range(0, bases.length).mapToDouble(i -> i % 23 % 13).toArray();
    double[] powers = new double[bases.length];
    TranscendentalTestKernels kernels = TranscendentalTestKernels.on(DEVICE);
    kernels.evaluate(
        Launch.over(bases.length), Function.POW, bases, exponents, powers, new float[bases.length]);
    for (int i = 0; i < bases.length; i++) {
      assertThat(powers[i])
          .isEqualTo(BigInteger.valueOf((long) bases[i]).pow((int) exponents[i]).doubleValue());
    }
    double[] tens = IntStream.range(0, 23).mapToDouble(n -> Double.parseDouble("1e" + n)).toArray();
    double[] logarithms = new double[23];
    kernels.evaluate(Launch.over(23), Function.LOG10, tens, tens, logarithms, new float[23]);
    assertThat(logarithms).containsExactly(IntStream.range(0, 23).asDoubleStream().toArray());
  }

  /** A third each: within 1, within 100, and of any size that a float has. */
  private static double sample(Random random) {
    double unit = random.nextDouble() * 2 - 1;
    return switch (random.nextInt(3)) {
      case 0 -> unit;
      case 1 -> unit * 100;
      default -> Math.scalb(unit, random.nextInt(250) - 125);
    };
  }

  private static double ulps(double actual, double expected, double ulp) {
    if (Double.compare(actual, expected) == 0) {
      return 0;
    }
    return Double.isFinite(actual - expected) && actual != expected
        ? Math.abs(actual - expected) / ulp
        : Double.POSITIVE_INFINITY;
  }
}
