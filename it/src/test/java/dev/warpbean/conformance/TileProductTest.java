package dev.warpbean.conformance;

import static dev.warpbean.conformance.Matrices.bfloat16s;
import static dev.warpbean.conformance.Matrices.covering;
import static dev.warpbean.conformance.Matrices.halves;
import static dev.warpbean.conformance.Matrices.product;
import static dev.warpbean.conformance.Matrices.rough;
import static dev.warpbean.conformance.Matrices.transposed;
import static dev.warpbean.conformance.Matrices.whole;
import static dev.warpbean.conformance.TileTest.ONE_BLOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuTiles;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Products of tiles. Those of small whole numbers are exact in any order. */
class TileProductTest extends OnDevice {
  private final TileProductTestKernels kernels = TileProductTestKernels.on(DEVICE);

  @GpuTiles
  static void ofHalves(Half[][] a, Half[][] b, float[][] c) {
    int row = BlockIdx.y() * 128;
    int column = BlockIdx.x() * 32;
    var sum = Tile.load(c, row, column, 128, 32);
    for (int k = 0; k < b.length; k += 64) {
      sum = Tile.load(a, row, k, 128, 64).matmul(Tile.load(b, k, column, 64, 32), sum);
    }
    sum.store(c, row, column);
  }

  @ParameterizedTest
  @CsvSource({
    "128, 64, 32, 0",
    "136, 392, 40, 0",
    "136, 776, 40, 0",
    "136, 72, 40, 1",
    "1, 1, 1, 0",
    "131, 333, 35, 0",
    "1200, 8, 72, 0"
  })
  void anySizeAndAlignmentWorksAndTouchesNothingElse(
      int rows, int inner, int columns, int misalignment) {
    float[][] a = whole(rows, inner, 1);
    float[][] b = whole(inner, columns, 2);
    int margin = 64 + misalignment;
    try (DeviceHalves left = DEVICE.halves(rows * inner + 2 * margin);
        DeviceHalves right = DEVICE.halves(inner * columns + 2 * margin);
        DeviceFloats out = DEVICE.floats(rows * columns + 2 * margin)) {
      out.fill(3);
      DeviceFloats c = out.slice(margin, out.length() - margin).reshape(rows, columns);
      kernels.ofHalves(
          covering(new float[rows][columns], 128, 32),
          amidNaNs(left, a, margin),
          amidNaNs(right, b, margin),
          c);
      float[][] expected = product(a, b);
      assertThat(c.toArray2D())
          .isDeepEqualTo(Matrices.of(rows, columns, (r, k) -> expected[r][k] + 3));
      assertThat(out.slice(0, margin).toArray()).containsOnly(3);
      assertThat(out.slice(out.length() - margin, out.length()).toArray()).containsOnly(3);
    }
  }

  private static DeviceHalves amidNaNs(DeviceHalves room, float[][] matrix, int margin) {
    room.fill(Half.of(Float.NaN));
    DeviceHalves inside = room.slice(margin, room.length() - margin);
    inside.copyFrom(Arrays.stream(halves(matrix)).flatMap(Arrays::stream).toArray(Half[]::new));
    return inside.reshape(matrix.length, matrix[0].length);
  }

  /** Both factors are stored the other way round. */
  @GpuTiles
  static void ofTransposed(BFloat16[][] a, BFloat16[][] b, float[][] c) {
    var sum = Tile.floats(64, 64);
    for (int k = 0; k < a.length; k += 32) {
      sum =
          Tile.load(a, k, 0, 32, 64)
              .transpose()
              .matmul(Tile.load(b, 0, k, 64, 32).transpose(), sum);
    }
    sum.store(c, 0, 0);
  }

  @GpuTiles
  static void ofTf32(float[][] a, float[][] b, float[][] c) {
    var sum = Tile.floats(64, 16);
    for (int k = 0; k < b.length; k += 16) {
      sum = Tile.load(a, 0, k, 64, 16).matmulTf32(Tile.load(b, k, 0, 16, 16), sum);
    }
    sum.store(c, 0, 0);
  }

  @ParameterizedTest
  @CsvSource({"16, false", "1000, false", "1000, true"})
  void aSumIsWithinTheStatedBound(int inner, boolean positive) {
    float[][] a = mapped(rough(64, inner, 1), v -> positive ? Math.abs(v) : v);
    float[][] b = mapped(rough(inner, 16, 2), v -> positive ? Math.abs(v) : v);
    float[][] c = new float[64][16];
    kernels.ofHalves(ONE_BLOCK, halves(a), halves(b), c);
    assertWithinBound(c, a, b, v -> Half.of(v).toFloat());
    kernels.ofTransposed(ONE_BLOCK, bfloat16s(transposed(a)), bfloat16s(transposed(b)), c);
    assertWithinBound(c, a, b, v -> BFloat16.of(v).toFloat());
    kernels.ofTf32(ONE_BLOCK, a, b, c);
    assertWithinBound(
        c, a, b, v -> Float.intBitsToFloat(Float.floatToIntBits((float) v) >> 13 << 13));
  }

  private static float[][] mapped(float[][] matrix, DoubleUnaryOperator function) {
    return Matrices.of(
        matrix.length, matrix[0].length, (r, c) -> function.applyAsDouble(matrix[r][c]));
  }

  private static void assertWithinBound(
      float[][] found, float[][] a, float[][] b, DoubleUnaryOperator factor) {
    for (int i = 0; i < found.length * found[0].length; i++) {
      int row = i / found[0].length;
      int column = i % found[0].length;
      double[] terms =
          IntStream.range(0, b.length)
              .mapToDouble(
                  k -> factor.applyAsDouble(a[row][k]) * factor.applyAsDouble(b[k][column]))
              .toArray();
      assertThat(Math.abs(found[row][column] - Arrays.stream(terms).sum()))
          .isLessThanOrEqualTo(
              (b.length + 1) * 0x1p-22 * Arrays.stream(terms).map(Math::abs).sum());
    }
  }

  @GpuTiles
  static void ofFloats(float[][] a, float[][] b, float[][] c) {
    var sum = Tile.floats(32, 32);
    for (int k = 0; k < b.length; k += 16) {
      sum = Tile.load(a, 0, k, 32, 16).matmul(Tile.load(b, k, 0, 16, 32), sum);
    }
    sum.store(c, 0, 0);
  }

  @Test
  void aProductOfFloatsHasTheBitsOfALoop() {
    float[][] a = rough(30, 50, 1);
    float[][] b = rough(50, 20, 2);
    float[][] c = new float[30][20];
    kernels.ofFloats(ONE_BLOCK, a, b, c);
    assertThat(c)
        .isDeepEqualTo(
            Matrices.of(
                30,
                20,
                (row, column) -> {
                  float sum = 0;
                  for (int k = 0; k < 50; k++) {
                    sum = Math.fma(a[row][k], b[k][column], sum);
                  }
                  return sum;
                }));
  }

  /** Twice the product: the right factor once as it is, and once from its transpose. */
  @GpuTiles
  static void ofBytes(byte[][] a, byte[][] b, byte[][] bTransposed, int[][] c, int start) {
    var sum = Tile.ints(64, 32).map(zero -> start);
    for (int k = 0; k < b.length; k += 64) {
      var left = Tile.load(a, 0, k, 64, 64);
      sum = left.matmul(Tile.load(b, k, 0, 64, 32), sum);
      sum = left.matmul(Tile.load(bTransposed, 0, k, 32, 64).transpose(), sum);
    }
    sum.store(c, 0, 0);
  }

  @Test
  void aProductOfBytesIsExactAndWraps() {
    float[][] a = mapped(whole(60, 160, 1), v -> Math.min(127, v * 16));
    float[][] b = mapped(whole(160, 32, 2), v -> Math.min(127, v * 16));
    int[][] c = new int[60][32];
    kernels.ofBytes(
        ONE_BLOCK,
        Matrices.bytes(a),
        Matrices.bytes(b),
        Matrices.bytes(transposed(b)),
        c,
        Integer.MAX_VALUE);
    float[][] exact = product(a, b);
    for (int row = 0; row < 60; row++) {
      float[] sums = exact[row];
      assertThat(c[row])
          .isEqualTo(
              IntStream.range(0, 32).map(i -> Integer.MAX_VALUE + 2 * (int) sums[i]).toArray());
    }
  }

  private static <T> Tile<Float> times(Tile<T> left, Tile<T> right) {
    return left.matmul(right, Tile.floats(left.rows(), right.columns()));
  }

  /**
   * A sum becomes a left factor, a right one and a transposed one, and a load outlives its step.
   */
  @GpuTiles
  static void chained(Half[][] a, Half[][] c, float[] ofColumns) {
    var first = Tile.load(a, 0, 0, 64, 64);
    var last = first;
    for (int i = 0; i < 2; i++) {
      var next = Tile.load(a, 0, 0, 64, 64);
      var square = times(last, next).map(v -> v % 5).toHalves();
      last = times(square, square.transpose()).map(v -> v % 7).toHalves();
    }
    var narrow = times(Tile.load(a, 0, 0, 16, 64), last);
    narrow.map(v -> v % 9).store(c, 0, 0);
    narrow.reduceColumns(Float::sum).store(ofColumns, 0);
  }

  @Test
  void productsFeedEachOther() {
    float[][] a = whole(64, 64, 1);
    float[][] last = a;
    for (int i = 0; i < 2; i++) {
      float[][] square = mapped(product(last, a), v -> v % 5);
      last = mapped(product(square, transposed(square)), v -> v % 7);
    }
    float[][] narrow = product(Arrays.copyOf(a, 16), last);
    Half[][] c = halves(new float[16][64]);
    float[] ofColumns = new float[64];
    kernels.chained(ONE_BLOCK, halves(a), c, ofColumns);
    assertThat(c).isDeepEqualTo(halves(mapped(narrow, v -> v % 9)));
    assertThat(ofColumns).isEqualTo(product(Matrices.of(1, 16, (r, k) -> 1), narrow)[0]);
  }

  @GpuTiles
  static void squareRepeatedly(Half[][] from, Half[][] to, int times) {
    for (int i = 0; i < times; i++) {
      var matrix = Tile.load(from, 0, 0, 64, 64);
      times(matrix, matrix).map(v -> v % 11).store(to, 0, 0);
    }
  }

  @Test
  void aLoadSeesWhatTheBlockHasStored() {
    float[][] expected = whole(64, 64, 1);
    Half[][] matrix = halves(expected);
    kernels.squareRepeatedly(ONE_BLOCK, matrix, matrix, 6);
    for (int i = 0; i < 6; i++) {
      expected = mapped(product(expected, expected), v -> v % 11);
    }
    assertThat(matrix).isDeepEqualTo(halves(expected));
  }
}
