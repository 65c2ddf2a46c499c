package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;

/**
 * Float forms of {@link Math}'s functions, which are many times faster on a GPU than the double
 * ones. The JVM rounds the double result; the GPU is within a few ulp of that, and in {@code
 * MathMode.FAST} uses the hardware's approximations.
 */
public final class FloatMath {
  private static final String HEADER = "warpbean/math.cuh";

  private FloatMath() {}

  /** The square root, correctly rounded. */
  @CudaCode(value = "sqrtf($0)", fast = "wb::approximate_sqrt($0)", include = HEADER, effect = NONE)
  public static float sqrt(float x) {
    return (float) Math.sqrt(x);
  }

  /** One over the square root. */
  @CudaCode(value = "rsqrtf($0)", effect = NONE)
  public static float rsqrt(float x) {
    return (float) (1 / Math.sqrt(x));
  }

  /** See {@link Math#pow}. */
  @CudaCode(value = "wb::pow($0, $1)", fast = "__powf($0, $1)", include = HEADER, effect = NONE)
  public static float pow(float x, float y) {
    return (float) Math.pow(x, y);
  }

  /** See {@link Math#sin}. */
  @CudaCode(value = "sinf($0)", fast = "__sinf($0)", effect = NONE)
  public static float sin(float x) {
    return (float) Math.sin(x);
  }

  /** See {@link Math#cos}. */
  @CudaCode(value = "cosf($0)", fast = "__cosf($0)", effect = NONE)
  public static float cos(float x) {
    return (float) Math.cos(x);
  }

  /** See {@link Math#tan}. */
  @CudaCode(value = "tanf($0)", fast = "__tanf($0)", effect = NONE)
  public static float tan(float x) {
    return (float) Math.tan(x);
  }

  /** See {@link Math#asin}. */
  @CudaCode(value = "asinf($0)", effect = NONE)
  public static float asin(float x) {
    return (float) Math.asin(x);
  }

  /** See {@link Math#acos}. */
  @CudaCode(value = "acosf($0)", effect = NONE)
  public static float acos(float x) {
    return (float) Math.acos(x);
  }

  /** See {@link Math#atan}. */
  @CudaCode(value = "atanf($0)", effect = NONE)
  public static float atan(float x) {
    return (float) Math.atan(x);
  }

  /** See {@link Math#sinh}. */
  @CudaCode(value = "sinhf($0)", effect = NONE)
  public static float sinh(float x) {
    return (float) Math.sinh(x);
  }

  /** See {@link Math#cosh}. */
  @CudaCode(value = "coshf($0)", effect = NONE)
  public static float cosh(float x) {
    return (float) Math.cosh(x);
  }

  /** See {@link Math#tanh}. */
  @CudaCode(value = "tanhf($0)", effect = NONE)
  public static float tanh(float x) {
    return (float) Math.tanh(x);
  }

  /** See {@link Math#exp}. */
  @CudaCode(value = "expf($0)", fast = "__expf($0)", effect = NONE)
  public static float exp(float x) {
    return (float) Math.exp(x);
  }

  /**
   * Two to the power of {@code x}. In {@code MathMode.FAST} it is one instruction, which gives 0
   * below 2<sup>-126</sup>.
   */
  @CudaCode(value = "exp2f($0)", fast = "wb::approximate_exp2($0)", include = HEADER, effect = NONE)
  public static float exp2(float x) {
    return (float) Math.pow(2, x);
  }

  /** See {@link Math#expm1}. */
  @CudaCode(value = "expm1f($0)", effect = NONE)
  public static float expm1(float x) {
    return (float) Math.expm1(x);
  }

  /** See {@link Math#log}. */
  @CudaCode(value = "logf($0)", fast = "__logf($0)", effect = NONE)
  public static float log(float x) {
    return (float) Math.log(x);
  }

  /** See {@link Math#log10}. */
  @CudaCode(value = "log10f($0)", fast = "__log10f($0)", effect = NONE)
  public static float log10(float x) {
    return (float) Math.log10(x);
  }

  /** See {@link Math#log1p}. */
  @CudaCode(value = "log1pf($0)", effect = NONE)
  public static float log1p(float x) {
    return (float) Math.log1p(x);
  }

  /** See {@link Math#cbrt}. */
  @CudaCode(value = "cbrtf($0)", effect = NONE)
  public static float cbrt(float x) {
    return (float) Math.cbrt(x);
  }

  /** See {@link Math#floor}. */
  @CudaCode(value = "floorf($0)", effect = NONE)
  public static float floor(float x) {
    return (float) Math.floor(x);
  }

  /** See {@link Math#ceil}. */
  @CudaCode(value = "ceilf($0)", effect = NONE)
  public static float ceil(float x) {
    return (float) Math.ceil(x);
  }

  /** See {@link Math#rint}. */
  @CudaCode(value = "rintf($0)", effect = NONE)
  public static float rint(float x) {
    return (float) Math.rint(x);
  }

  /** See {@link Math#atan2}. */
  @CudaCode(value = "atan2f($0, $1)", effect = NONE)
  public static float atan2(float y, float x) {
    return (float) Math.atan2(y, x);
  }

  /** See {@link Math#hypot}. */
  @CudaCode(value = "hypotf($0, $1)", effect = NONE)
  public static float hypot(float x, float y) {
    return (float) Math.hypot(x, y);
  }
}
