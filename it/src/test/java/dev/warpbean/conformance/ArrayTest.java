package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Device arrays of every type and rank, spans, and Java arrays as arguments. */
class ArrayTest extends OnDevice {
  private final ArrayTestKernels kernels = ArrayTestKernels.on(DEVICE);

  @GpuKernel
  static void booleans(boolean[] line, boolean[][] plane, boolean[][][] cube, Span<Boolean> span) {
    int x = GlobalIdx.x();
    boolean first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void bytes(byte[] line, byte[][] plane, byte[][][] cube, Span<Byte> span) {
    int x = GlobalIdx.x();
    byte first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void chars(char[] line, char[][] plane, char[][][] cube, Span<Character> span) {
    int x = GlobalIdx.x();
    char first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void shorts(short[] line, short[][] plane, short[][][] cube, Span<Short> span) {
    int x = GlobalIdx.x();
    short first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void ints(int[] line, int[][] plane, int[][][] cube, Span<Integer> span) {
    int x = GlobalIdx.x();
    int first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void longs(long[] line, long[][] plane, long[][][] cube, Span<Long> span) {
    int x = GlobalIdx.x();
    long first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void floats(float[] line, float[][] plane, float[][][] cube, Span<Float> span) {
    int x = GlobalIdx.x();
    float first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  @GpuKernel
  static void doubles(double[] line, double[][] plane, double[][][] cube, Span<Double> span) {
    int x = GlobalIdx.x();
    double first = line[x];
    line[x] = plane[1][x];
    plane[1][x] = cube[1][2][x];
    cube[1][2][x] = span.get(x);
    span.set(x, first);
  }

  /** Each kernel moves four rows on by one place. */
  @TestFactory
  List<DynamicTest> everyTypeInEveryRank() {
    Launch five = Launch.grid(1).block(5);
    return List.of(
        rotation(
            boolean.class,
            (boolean[] line, boolean[][] plane, boolean[][][] cube, boolean[] span) ->
                kernels.booleans(five, line, plane, cube, span)),
        rotation(
            byte.class,
            (byte[] line, byte[][] plane, byte[][][] cube, byte[] span) ->
                kernels.bytes(five, line, plane, cube, span)),
        rotation(
            char.class,
            (char[] line, char[][] plane, char[][][] cube, char[] span) ->
                kernels.chars(five, line, plane, cube, span)),
        rotation(
            short.class,
            (short[] line, short[][] plane, short[][][] cube, short[] span) ->
                kernels.shorts(five, line, plane, cube, span)),
        rotation(
            int.class,
            (int[] line, int[][] plane, int[][][] cube, int[] span) ->
                kernels.ints(five, line, plane, cube, span)),
        rotation(
            long.class,
            (long[] line, long[][] plane, long[][][] cube, long[] span) ->
                kernels.longs(five, line, plane, cube, span)),
        rotation(
            float.class,
            (float[] line, float[][] plane, float[][][] cube, float[] span) ->
                kernels.floats(five, line, plane, cube, span)),
        rotation(
            double.class,
            (double[] line, double[][] plane, double[][][] cube, double[] span) ->
                kernels.doubles(five, line, plane, cube, span)));
  }

  private interface Rotation<A> {
    void run(A line, A[] plane, A[][] cube, A span);
  }

  private static <A> DynamicTest rotation(Class<?> element, Rotation<A> launch) {
    return dynamicTest(
        element.getName(),
        () -> {
          A[] ends = filled(1, element, 2, 5);
          A[] plane = filled(2, element, 2, 5);
          A[][] cube = filled(3, element, 2, 3, 5);
          A[] oldEnds = filled(1, element, 2, 5);
          A[] oldPlane = filled(2, element, 2, 5);
          A[][] oldCube = filled(3, element, 2, 3, 5);
          launch.run(ends[0], plane, cube, ends[1]);
          assertThat(new Object[] {ends[0], plane[1], cube[1][2], ends[1], plane[0], cube[0]})
              .isEqualTo(
                  new Object[] {
                    oldPlane[1], oldCube[1][2], oldEnds[1], oldEnds[0], oldPlane[0], oldCube[0]
                  });
        });
  }

  @GpuKernel
  static void alias(int[] written, int[] read, int[] out) {
    int before = read[0];
    written[0] = 42;
    out[0] = before;
    out[1] = read[0];
  }

  @Test
  void oneArrayGivenTwiceIsOneArray() {
    int[] both = {7};
    int[] out = new int[2];
    kernels.alias(ONE, both, both, out);
    assertThat(out).containsExactly(7, 42);
    assertThat(both).containsExactly(42);
  }

  @GpuKernel
  static void sumRows(float[][] rows, float[] sums) {
    for (float value : rows[GlobalIdx.x()]) {
      sums[GlobalIdx.x()] += value;
    }
  }

  @Test
  void raggedNullAndSharedRowsAreRefused() {
    float[] row = {1, 2};
    assertThatThrownBy(() -> kernels.sumRows(ONE, new float[][] {row, row, {3}}, new float[3]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage(
            "Argument 'rows' of ArrayTest.sumRows: The array is ragged: row 2 has length 1, but row"
                + " 0 has length 2.");
    assertThatThrownBy(() -> DEVICE.copyOf(new int[][][] {{{1}, {2}}, {{3}, {}}}))
        .hasMessageContaining("row [1, 1] has length 0");
    assertThatThrownBy(() -> DEVICE.copyOf(new float[][] {row, null})).hasMessage("Row 1 is null.");
    assertThatThrownBy(() -> kernels.sumRows(ONE, new float[][] {row}, row))
        .hasMessageContaining("shares a row");

    float[] sums = new float[2];
    kernels.sumRows(Launch.grid(2).block(1), new float[][] {row, row}, sums);
    assertThat(sums).containsExactly(3, 3);
  }

  @Test
  void copiesLargerThanAnyBufferKeepEveryElement() {
    long[][] rows = new long[1001][1307];
    Random random = new Random(1);
    Arrays.stream(rows).forEach(row -> Arrays.setAll(row, i -> random.nextLong()));
    try (DeviceLongs array = DEVICE.copyOf(rows)) {
      assertThat(array.shape()).containsExactly(1001, 1307);
      assertThat(Arrays.deepEquals(array.toArray2D(), rows)).isTrue();
      long[] flat = random.longs(array.length()).toArray();
      long[] back = new long[flat.length];
      array.copyFrom(flat);
      array.copyTo(back);
      assertThat(Arrays.equals(back, flat)).isTrue();
      assertThat(array.toArray2D()[1][0]).isEqualTo(flat[1307]);
    }
  }

  @Test
  void badSizesAreRefused() {
    assertThatThrownBy(() -> DEVICE.floats(-1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("negative");
    assertThatThrownBy(() -> DEVICE.doubles(1L << 50))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("Out of device memory");
    assertThatThrownBy(() -> DEVICE.doubles(Long.MAX_VALUE))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("Out of device memory");
    try (DeviceFloats flat = DEVICE.floats(4)) {
      assertThat(flat.toArray()).containsExactly(0, 0, 0, 0);
      assertThatThrownBy(() -> flat.copyFrom(new float[3]))
          .hasMessage("The Java array has 3 elements, but DeviceFloats[4] has 4.");
      assertThatThrownBy(flat::toArray2D).hasMessageContaining("does not have 2 dimensions");
      assertThatThrownBy(() -> kernels.sumRows(ONE, flat, flat))
          .hasMessageContaining("has shape [4], but the kernel takes a 2-dimensional array");
    }
  }

  @GpuKernel
  static void markEnd(Span<Byte> bytes, long first, long[] seen) {
    long i = first + GlobalIdx.longX();
    if (i == bytes.length() - 1) {
      bytes.set(i, (byte) (bytes.get(i) + 9));
      seen[0] = i;
      seen[1] = bytes.get(i) + bytes.get(i - (1L << 31));
    }
  }

  @GpuKernel
  static void firstByte(byte[] bytes) {
    bytes[0] = 1;
  }

  @Test
  void spansReachPastTheIntRange() {
    long length = (1L << 31) + 256;
    assumeTrue(
        DEVICE.isGpu() || Runtime.getRuntime().maxMemory() > length * 1.3, "needs a heap of 3 GiB");
    try (DeviceBytes bytes = DEVICE.bytes(length);
        DeviceLongs seen = DEVICE.longs(2)) {
      kernels.markEnd(Launch.over(length), bytes, 0, seen);
      assertThat(seen.toArray()).containsExactly(length - 1, 9);
      assertThatThrownBy(() -> kernels.firstByte(ONE, bytes))
          .hasMessageContaining("Declare the parameter as a Span");
      assertThatThrownBy(bytes::toArray)
          .hasMessageContaining("more elements than a Java array can hold");
    }
  }

  @GpuKernel
  static void touchLast(float[] values, float[] out) {
    values[values.length - 1] = 2.5f;
    out[0] = values[values.length - 1] + values[values.length - 2];
  }

  @Test
  void byteSizesAreNotHeldInAnInt() {
    assumeTrue(
        DEVICE.isGpu() || Runtime.getRuntime().maxMemory() > 3L << 30, "needs a heap of 3 GiB");
    try (DeviceFloats values = DEVICE.floats(600_000_000);
        DeviceFloats out = DEVICE.floats(1)) {
      kernels.touchLast(ONE, values, out);
      assertThat(out.toArray()).containsExactly(2.5f);
    }
  }

  /** A Java array of this shape with random elements. */
  @SuppressWarnings("unchecked")
  private static <A> A filled(long seed, Class<?> element, int... sizes) {
    Object array = Array.newInstance(element, sizes);
    fill(array, new Random(seed));
    return (A) array;
  }

  private static void fill(Object array, Random random) {
    for (int i = 0; i < Array.getLength(array); i++) {
      if (array instanceof Object[] rows) {
        fill(rows[i], random);
      } else if (array instanceof boolean[] flags) {
        flags[i] = random.nextBoolean();
      } else if (array instanceof char[] letters) {
        letters[i] = (char) random.nextInt();
      } else {
        Array.setByte(array, i, (byte) random.nextInt());
      }
    }
  }
}
