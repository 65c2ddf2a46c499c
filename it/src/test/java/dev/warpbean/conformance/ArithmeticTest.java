package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.warpbean.GpuKernel;
import dev.warpbean.MathMode;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.ThreadIdx;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Where C++ and Java differ. Operands come in as arguments, so that no compiler folds them. */
class ArithmeticTest extends OnDevice {
  private final ArithmeticTestKernels kernels = ArithmeticTestKernels.on(DEVICE);

  @GpuKernel
  static void signedness(byte b, float[] out) {
    out[0] = ThreadIdx.x() - 1;
    out[1] = (b >> 4 & 15) - 8;
    out[2] = GlobalIdx.x() - BlockDim.x();
    out[3] = Integer.bitCount(b) - 7;
  }

  @Test
  void noUnsignedValueLeaksIn() {
    float[] out = new float[4];
    kernels.signedness(ONE, (byte) 0x3F, out);
    assertThat(out).containsExactly(-1, -5, -1, -1);
  }

  @GpuKernel
  static void integers(int max, int min, int root, int one, int count, int[] out) {
    out[0] = max + 1 > max ? 1 : 0;
    out[1] = root * root >> 20;
    out[2] = Math.abs(min);
    out[3] = one << count;
    out[4] = 1024 * one >> count;
    out[5] = one << -one;
    out[6] = min / -one;
    out[7] = min % -one;
  }

  @Test
  void overflowWrapsAndShiftCountsAreMasked() {
    int[] out = new int[8];
    int min = Integer.MIN_VALUE;
    kernels.integers(ONE, Integer.MAX_VALUE, min, 46341, 1, 33, out);
    assertThat(out).containsExactly(0, -2048, min, 2, 512, min, min, 0);
  }

  @GpuKernel
  static void casts(float nan, float huge, float middling, int minusOne, long[] out) {
    out[0] = (int) nan;
    out[1] = (long) nan;
    out[2] = (int) huge;
    out[3] = (byte) middling;
    out[4] = (int) (char) minusOne;
    out[5] = (int) (double) nan;
    out[6] = (long) (double) nan;
    out[7] = (long) -huge;
    byte shifted = (byte) minusOne;
    shifted >>>= 1;
    out[8] = shifted;
    int scaled = -7 * minusOne;
    scaled *= 1.5f;
    out[9] = scaled;
  }

  @Test
  void castsAndCompoundAssignmentsNarrowAsJavaDoes() {
    long[] out = new long[10];
    kernels.casts(ONE, Float.NaN, 1e20f, 300.7f, -1, out);
    assertThat(out)
        .containsExactly(0, 0, Integer.MAX_VALUE, 44, 65535, 0, 0, Long.MIN_VALUE, -1, 10);
  }

  @GpuKernel
  static void order(int i, int j, int[] a) {
    a[i] = i = 2;
    a[3] = j++ + j++ * j;
  }

  @Test
  void operandsAreEvaluatedLeftToRight() {
    int[] a = new int[4];
    kernels.order(ONE, 1, 3, a);
    assertThat(a).containsExactly(0, 2, 0, 23);
  }

  @GpuKernel
  static void floating(float nan, float zero, double belowHalf, float one, double[] out) {
    out[0] = Math.min(nan, one);
    out[1] = Math.min(zero, -zero);
    out[2] = !(nan < one) ? 1 : 0;
    out[3] = Math.round(-2.5 * one);
    out[4] = Math.round(belowHalf);
    out[5] = Math.pow(one, nan);
    out[6] = -5.5f * one % (2 * one);
    out[7] = Math.max(-zero, zero);
  }

  @Test
  void nanSignedZeroAndRoundingFollowJava() {
    double[] out = new double[8];
    kernels.floating(ONE, Float.NaN, 0f, 0.49999999999999994, 1f, out);
    assertThat(Arrays.toString(out)).isEqualTo("[NaN, -0.0, 1.0, -2.0, 0.0, NaN, -1.5, 0.0]");
  }

  static void products(float x, float y, float max, float tiny, float[] out) {
    out[0] = x * x - y;
    out[1] = (max + max) - max;
    out[2] = tiny / 2 + tiny;
    out[3] = x / y;
    out[4] = (float) Math.sqrt(y);
  }

  @GpuKernel
  static void strict(float x, float y, float max, float tiny, float[] out) {
    products(x, y, max, tiny, out);
  }

  @GpuKernel(math = MathMode.FUSED)
  static void fused(float x, float y, float max, float tiny, float[] out) {
    products(x, y, max, tiny, out);
  }

  @GpuKernel(math = MathMode.FAST)
  static void fast(float x, float y, float max, float tiny, float[] out) {
    products(x, y, max, tiny, out);
    out[1] = FloatMath.sin(x) + FloatMath.exp(y) + FloatMath.pow(x, y) + FloatMath.sqrt(x);
  }

  @Test
  void strictNeverFusesAndHelpersInheritTheMode() {
    float x = 1 + 0x1p-12f;
    float y = 1 + 0x1p-11f;
    float[] expected = new float[5];
    float[] out = new float[5];
    products(x, y, Float.MAX_VALUE, Float.MIN_VALUE, expected);
    kernels.strict(ONE, x, y, Float.MAX_VALUE, Float.MIN_VALUE, out);
    assertThat(out).containsExactly(expected).startsWith(0f);

    float onceRounded = DEVICE.isGpu() ? 0x1p-24f : 0;
    kernels.fused(ONE, x, y, 1, 1, out);
    assertThat(new float[] {out[0], out[3], out[4]})
        .containsExactly(onceRounded, expected[3], expected[4]);

    kernels.fast(ONE, x, y, 1, 1, out);
    fast(x, y, 1, 1, expected);
    assertThat(out[0]).isEqualTo(onceRounded);
    assertThat(out).containsExactly(expected, within(1e-5f));
  }

  @GpuKernel
  static void literals(float[] floats, double[] doubles, long[] longs) {
    floats[0] = Float.POSITIVE_INFINITY;
    floats[1] = Float.NaN;
    floats[2] = -0f;
    floats[3] = Float.MIN_VALUE;
    floats[4] = Float.MAX_VALUE;
    floats[5] = 7.038531e-26f;
    doubles[0] = Double.NEGATIVE_INFINITY;
    doubles[1] = Double.NaN;
    doubles[2] = -0.0;
    doubles[3] = 4.9e-320;
    doubles[4] = 3.0 / 4.0;
    doubles[5] = 1e23;
    longs[0] = Long.MIN_VALUE;
    longs[1] = -2147483648;
    longs[2] = 0xFFFFFFFF;
    longs[3] = '\uffff';
  }

  @Test
  void literalsKeepTheirBits() {
    Object[] expected = {new float[6], new double[6], new long[4]};
    Object[] out = {new float[6], new double[6], new long[4]};
    literals((float[]) expected[0], (double[]) expected[1], (long[]) expected[2]);
    kernels.literals(ONE, (float[]) out[0], (double[]) out[1], (long[]) out[2]);
    assertThat(Arrays.deepToString(out)).isEqualTo(Arrays.deepToString(expected));
    assertThat(Float.floatToRawIntBits(((float[]) out[0])[1])).isEqualTo(0x7fc00000);
    assertThat(Double.doubleToRawLongBits(((double[]) out[1])[1])).isEqualTo(0x7ff8L << 48);
  }
}
