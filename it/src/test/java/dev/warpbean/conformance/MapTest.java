package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.DeviceShorts;
import dev.warpbean.runtime.KernelException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code @GpuMap}: broadcasting, scalars, whole arrays, slices and faults. */
class MapTest extends OnDevice {
  private static final MapTestKernels KERNELS = MapTestKernels.on(DEVICE);

  enum Sign {
    NEGATIVE,
    OTHER
  }

  /** Twelve bytes, so four of them make three wide words. */
  record Triple(int a, int b, int c) {}

  @GpuMap
  static float cube(float x) {
    return x * x * x;
  }

  @GpuMap
  static double cube(double x) {
    return x * x * x;
  }

  @GpuMap
  static float polynomial(float x) {
    return halved(x + 0.044715f * cube(x));
  }

  static float halved(float x) {
    return x / 2;
  }

  @GpuMap
  static int pair(int a, int b) {
    return 1000 * a + b;
  }

  @GpuMap
  static double mixed(byte a, int b, double c, boolean negate) {
    return negate ? -(a + b * c) : a + b * c;
  }

  @GpuMap
  static Complex scaled(Complex z, float by) {
    return new Complex(z.re() * by, z.im() * by);
  }

  @GpuMap
  static Triple spread(int value, Sign sign) {
    return new Triple(value, sign.ordinal(), -value);
  }

  @GpuMap
  static Sign signOf(short value) {
    return value < 0 ? Sign.NEGATIVE : Sign.OTHER;
  }

  @GpuMap
  static int gather(int index, int[] table) {
    return table[index];
  }

  @GpuMap
  static float lookUp(float[][] table, int row, Span<Integer> columns) {
    return table[row][columns.get(row)];
  }

  @GpuMap
  static int count(int bin, int[] histogram) {
    Atomics.add(histogram, bin, 1);
    return bin;
  }

  @GpuMap
  static int quotient(int a, int b) {
    return a / b;
  }

  @GpuMap
  static long place(@GpuMap.Index long index) {
    return index;
  }

  @GpuMap(reducedBy = "max")
  static byte mark(byte before, @GpuMap.Index long index) {
    return (byte) (before + (index >> 31) + index % 7);
  }

  @GpuReduce
  static byte max(byte a, byte b) {
    return a > b ? a : b;
  }

  @GpuMap(name = "sumOfSeven")
  static int seven(int a, int b, int c, int d, int e, int f, int g) {
    return a + b + c + d + e + f + g;
  }

  private static DeviceInts counting(long... shape) {
    DeviceInts array = DEVICE.ints(shape);
    array.copyFrom(IntStream.range(0, (int) array.length()).toArray());
    return array;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 4, 5, 1023, 1024, 1025, 100_003})
  void aMapMayCallHelpersAndOtherMaps(int length) {
    Random random = new Random(length);
    float[] xs = new float[length];
    float[] expected = new float[length];
    for (int i = 0; i < length; i++) {
      xs[i] = random.nextFloat() - 0.5f;
      expected[i] = polynomial(xs[i]);
    }
    try (DeviceFloats x = DEVICE.copyOf(xs);
        DeviceFloats y = KERNELS.polynomial(x)) {
      assertThat(y.toArray()).isEqualTo(expected);
      assertThat(x.toArray()).isEqualTo(xs);
      KERNELS.polynomialInto(x, x);
      assertThat(x.toArray()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2x3, 1x3, 2x3",
    "2x3, 2x1, 2x3",
    "2x1, 3, 2x3",
    "2x3, '', 2x3",
    "'', '', ''",
    "1x1, 1, 1x1",
    "0x3, 1x3, 0x3",
    "4x0, 4x1, 4x0",
    "2x1x4x1, 3x1x5, 2x3x4x5",
    "5x6x7x8, 6x1x8, 5x6x7x8",
    "2x1x2x1x3x1, 3x1x2x1x5, 2x3x2x2x3x5",
    "300x128, 128, 300x128",
    "300x129, 129, 300x129",
    "300x129, 300x1, 300x129",
    "7x1x64, 9x64, 7x9x64",
    "1000x2, 2, 1000x2"
  })
  void shapesBroadcastAsInNumPy(String left, String right, String both) {
    long[] shape = shape(both);
    try (DeviceInts a = counting(shape(left));
        DeviceInts b = counting(shape(right));
        DeviceInts c = KERNELS.pair(a, b)) {
      assertThat(c.shape()).isEqualTo(shape);
      assertThat(c.toArray())
          .isEqualTo(
              IntStream.range(0, (int) c.length())
                  .map(i -> pair(placeIn(a.shape(), shape, i), placeIn(b.shape(), shape, i)))
                  .toArray());
    }
  }

  private static long[] shape(String text) {
    return text.isEmpty()
        ? new long[0]
        : Arrays.stream(text.split("x", -1)).mapToLong(Long::parseLong).toArray();
  }

  private static int placeIn(long[] operand, long[] result, int index) {
    long place = 0;
    long stride = 1;
    long rest = index;
    for (int back = 1; back <= operand.length; back++) {
      long size = operand[operand.length - back];
      place += rest % result[result.length - back] % size * stride;
      rest /= result[result.length - back];
      stride *= size;
    }
    return (int) place;
  }

  @Test
  void aMismatchNamesBothShapes() {
    try (DeviceInts a = DEVICE.ints(2, 3);
        DeviceInts b = DEVICE.ints(3, 2);
        Device other = open()) {
      assertThatThrownBy(() -> KERNELS.pair(a, b))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("MapTest.pair", "'a' has shape [2, 3]", "'b' has shape [3, 2]");
      assertThatThrownBy(() -> KERNELS.pairInto(b, a, 1))
          .hasMessageContainingAll("shape [2, 3]", "result's shape [3, 2]");
      assertThatThrownBy(() -> KERNELS.pairInto(a.slice(0, 1), a, 1))
          .hasMessageContainingAll("shape [2, 3]", "result's shape [1, 3]");
      assertThatThrownBy(() -> KERNELS.pair(a, (DeviceInts) null))
          .hasMessage("Argument 'b' of MapTest.pair is null.");
      assertThatThrownBy(() -> KERNELS.pairInto(null, a, a)).hasMessage("The result is null.");
      assertThatThrownBy(() -> KERNELS.pair(a, other.ints(1)))
          .hasMessageContaining("'b' of MapTest.pair belongs to another device");
      assertThatThrownBy(() -> KERNELS.gather(a, b))
          .hasMessageContaining("takes a 1-dimensional array");
    }
  }

  @Test
  void eachOperandIsAnArrayOrAScalar() {
    try (DeviceInts a = counting(3);
        DeviceInts wide = DEVICE.ints(2, 3);
        DeviceInts one = DEVICE.copyOf(new int[] {100})) {
      KERNELS.pairInto(wide, a, 7);
      assertThat(wide.toArray()).containsExactly(7, 1007, 2007, 7, 1007, 2007);
      KERNELS.pairInto(wide, 7, a);
      assertThat(wide.toArray2D()[1]).containsExactly(7000, 7001, 7002);
      KERNELS.pairInto(wide, 1, 2);
      assertThat(wide.toArray()).containsOnly(1002);
      KERNELS.sumOfSevenInto(a, 1, a, 2, a, 3, 4, one);
      KERNELS.sumOfSevenInto(a, a, 0, 0, 0, 0, 0, 1000);
      assertThat(a.toArray()).containsExactly(1110, 1112, 1114);
      assertThatThrownBy(() -> KERNELS.sumOfSeven(a, 0, 0, 0, 0, 0, 1L))
          .hasMessageContaining(
              "'g' of MapTest.sumOfSeven takes int or a device array of it, not Long");
    }
    try (DeviceDoubles single = KERNELS.cube(2.0)) {
      assertThat(single.shape()).isEmpty();
      assertThat(single.toArray()).containsExactly(8);
    }
  }

  @Test
  void typesMayMix() {
    int length = 1001;
    byte[] bytes = new byte[length];
    new Random(1).nextBytes(bytes);
    double[] doubles = new Random(2).doubles(length).toArray();
    try (DeviceBytes a = DEVICE.copyOf(bytes);
        DeviceInts b = counting(length);
        DeviceDoubles c = DEVICE.copyOf(doubles);
        DeviceBooleans negate = DEVICE.copyOf(new boolean[][] {{false}, {true}});
        DeviceDoubles result = KERNELS.mixed(a, b, c, negate)) {
      assertThat(result.toArray())
          .isEqualTo(
              IntStream.range(0, 2 * length)
                  .mapToDouble(
                      i -> mixed(bytes[i % length], i % length, doubles[i % length], i >= length))
                  .toArray());
    }
  }

  @Test
  void operandsAndResultsMayBeRecordsAndEnums() {
    short[] shorts = {-1, 0, 1, -2, 2, -3, 3, 4, -4, 5, 6};
    try (DeviceFloats by = DEVICE.copyOf(new float[] {1, 2, 3});
        DeviceRecords<Complex> z = KERNELS.scaled(new Complex(1, -2), by);
        DeviceShorts values = DEVICE.copyOf(shorts);
        DeviceRecords<Sign> signs = KERNELS.signOf(values);
        DeviceInts numbers = counting(shorts.length);
        DeviceRecords<Triple> triples = KERNELS.spread(numbers, signs)) {
      KERNELS.scaledInto(z, z, 2f);
      assertThat(z.toArray())
          .containsExactly(new Complex(2, -4), new Complex(4, -8), new Complex(6, -12));
      assertThat(triples.toArray())
          .isEqualTo(
              IntStream.range(0, shorts.length)
                  .mapToObj(i -> spread(i, signOf(shorts[i])))
                  .toArray());
    }
  }

  @Test
  void aParameterOfArrayTypeGetsTheWholeArray() {
    try (DeviceInts indices = DEVICE.copyOf(new int[][] {{2, 0}, {1, 2}});
        DeviceInts table = DEVICE.copyOf(new int[] {10, 20, 30});
        DeviceInts gathered = KERNELS.gather(indices, table);
        DeviceInts histogram = DEVICE.ints(3);
        DeviceFloats grid = DEVICE.copyOf(new float[] {1, 2, 3, 4, 5, 6});
        DeviceInts rows = counting(2);
        DeviceFloats picked = KERNELS.lookUp(grid.reshape(2, 3), rows, indices.slice(1, 2))) {
      assertThat(gathered.toArray2D()).isDeepEqualTo(new int[][] {{30, 10}, {20, 30}});
      assertThat(picked.toArray()).containsExactly(2, 6);
      KERNELS.countInto(gathered, indices, histogram);
      assertThat(histogram.toArray()).containsExactly(1, 1, 2);
      assertThatThrownBy(() -> KERNELS.count(histogram, histogram))
          .hasMessageContaining("shares elements with argument 'bin'");
    }
  }

  @Test
  void aResultMayOverlapItsInputsInAnyWay() {
    int length = 50_000;
    try (DeviceInts a = counting(length);
        DeviceInts reversed =
            DEVICE.copyOf(IntStream.range(0, length).map(i -> length - 1 - i).toArray())) {
      KERNELS.gatherInto(a, reversed, a);
      assertThat(a.toArray()).isEqualTo(reversed.toArray());
      KERNELS.pairInto(a.slice(1, length), 0, a.slice(0, length - 1));
      assertThat(a.toArray())
          .isEqualTo(IntStream.range(0, length).map(i -> length - Math.max(1, i)).toArray());
      KERNELS.pairInto(a, a.slice(0, 1), 1);
      assertThat(a.toArray()).containsOnly(pair(length - 1, 1));
    }
  }

  @Test
  void slicesAtEveryAlignmentTouchOnlyTheirOwnElements() {
    try (DeviceInts a = counting(3000);
        DeviceInts out = DEVICE.ints(3000)) {
      for (int offsets = 0; offsets < 64; offsets++) {
        int left = offsets % 4;
        int right = offsets / 4 % 4;
        int start = offsets / 16;
        int length = 2048 + offsets % 5;
        out.fill(-1);
        KERNELS.pairInto(
            out.slice(start, start + length),
            a.slice(left, left + length),
            a.slice(right, right + length));
        assertThat(out.toArray())
            .isEqualTo(
                IntStream.range(-start, 3000 - start)
                    .map(i -> i < 0 || i >= length ? -1 : pair(left + i, right + i))
                    .toArray());
      }
    }
  }

  @Test
  void aFaultIsJavasAndNoElementPastTheEndIsComputed() {
    try (DeviceInts a = counting(7);
        DeviceInts out = DEVICE.ints(6);
        DeviceInts table = DEVICE.ints(6)) {
      KERNELS.quotientInto(out, 60, a.slice(1, 7));
      assertThat(out.toArray()).containsExactly(60, 30, 20, 15, 12, 10);
      KERNELS.quotientInto(out, 60, a.slice(0, 6));
      assertFailsLikeJava(out::toArray, () -> quotient(60, 0));
      KERNELS.gatherInto(out, a.slice(1, 7), table);
      KernelException fault = faultOf(out::toArray);
      assertThat(fault.kernel()).isEqualTo("MapTest.gather");
      assertThat(fault.getCause()).hasMessage("Index 6 out of bounds for length 6");
    }
  }

  @Test
  void anIndexParameterCountsTheResultsElements() {
    try (DeviceLongs places = DEVICE.longs(3, 5000)) {
      KERNELS.placeInto(places);
      assertThat(places.toArray()).isEqualTo(LongStream.range(0, 15_000).toArray());
    }
  }

  @Test
  void moreThanTwoToTheThirtyFirstElements() {
    long length = (1L << 31) + 1000;
    try (DeviceBytes bytes = DEVICE.bytes(length);
        DeviceBytes row = DEVICE.copyOf(new byte[] {0, 10, 20, 30, 40, 50, 60, 70})) {
      KERNELS.markInto(bytes.reshape(length / 8, 8).slice(length / 8 - 1000, length / 8), row);
      KERNELS.markInto(bytes, bytes);
      byte[] tail = bytes.slice(length - 8000, length).toArray();
      for (int i = 0; i < tail.length; i++) {
        assertThat(tail[i]).isEqualTo(mark(mark((byte) (i % 8 * 10), i), length - 8000 + i));
      }
      if (DEVICE.isGpu()) {
        bytes.slice(length - 1, length).fill((byte) 100);
        assertThat(KERNELS.maxOfMark((byte) 0, bytes)).isEqualTo(mark((byte) 100, length - 1));
        KERNELS.maxExclusiveScanInto(bytes, (byte) 0, bytes);
        assertThat(bytes.slice(length - 1, length).toArray()[0])
            .isEqualTo((byte) IntStream.range(0, 7999).map(i -> tail[i]).max().orElseThrow());
        KERNELS.markInto(bytes.reshape(length / 8, 8), row);
        assertThat(bytes.slice(length - 1, length).toArray())
            .containsExactly(mark((byte) 70, length - 1));
      }
    }
  }
}
