package dev.warpbean.conformance;

import static dev.warpbean.conformance.Matrices.covering;
import static dev.warpbean.conformance.Matrices.rough;
import static dev.warpbean.conformance.Matrices.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuTiles;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.DataRaceException;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.JvmOption;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads, stores, maps and reductions of tiles, which have the same bits on every device. */
class TileTest extends OnDevice {
  static final Launch ONE_BLOCK = Launch.grid(1);

  private static final float[] TABLE = {3, 1, 4, 1, 5};
  private static final int SIDE = Integer.highestOneBit(40);

  private final TileTestKernels kernels = TileTestKernels.on(DEVICE);

  @GpuTiles
  static void shift(
      float[][] from, float[][] to, int fromRow, int fromColumn, int toRow, int toColumn) {
    Tile.load(from, fromRow, fromColumn, 8, 16).store(to, toRow, toColumn);
  }

  @ParameterizedTest
  @CsvSource({
    "20, 0, 0, 0, 0, 0",
    "20, 0, 6, 12, 5, 8",
    "20, 0, -3, -4, -2, -8",
    "20, 1, 1, 4, 1, 4",
    "19, 0, -1, 7, 4, -5",
    "20, 0, 2147483647, 0, 0, 0",
    "20, 0, 0, 2147483644, 1, 4",
    "20, 0, -2147483648, -2147483648, 0, 0",
    "20, 0, 0, 0, 2147483645, 2147483640"
  })
  void whatLiesOutsideIsZeroAndIsNotStored(
      int columns, int misalignment, int fromRow, int fromColumn, int toRow, int toColumn) {
    int rows = 10;
    int start = 400 + misalignment;
    float[] before = rough(1, 1000, 1)[0];
    float[] expected = before.clone();
    for (long i = 0; i < 8 * 16; i++) {
      long[] from = {fromRow + i / 16, fromColumn + i % 16};
      long[] to = {toRow + i / 16, toColumn + i % 16};
      if (to[0] >= 0 && to[0] < rows && to[1] >= 0 && to[1] < columns) {
        boolean inside = from[0] >= 0 && from[0] < rows && from[1] >= 0 && from[1] < columns;
        expected[(int) (start + to[0] * columns + to[1])] =
            inside ? before[(int) (start + from[0] * columns + from[1])] : 0;
      }
    }
    try (DeviceFloats source = DEVICE.copyOf(before);
        DeviceFloats target = DEVICE.copyOf(before)) {
      int end = start + rows * columns;
      kernels.shift(
          ONE_BLOCK,
          source.slice(start, end).reshape(rows, columns),
          target.slice(start, end).reshape(rows, columns),
          fromRow,
          fromColumn,
          toRow,
          toColumn);
      assertThat(target.toArray()).isEqualTo(expected);
    }
  }

  @Test
  void anArrayMayBeEmptyOrBePassedTwice() {
    float[][] ones = Matrices.of(8, 16, (r, c) -> 1);
    kernels.shift(ONE_BLOCK, new float[0][], ones, 0, 0, 0, 0);
    assertThat(ones).isDeepEqualTo(new float[8][16]);
    float[][] both = Matrices.of(9, 17, (r, c) -> 100 * r + c);
    kernels.shift(ONE_BLOCK, both, both, 0, 0, 1, 1);
    assertThat(both)
        .isDeepEqualTo(Matrices.of(9, 17, (r, c) -> 100 * r + c - (r > 0 && c > 0 ? 101 : 0)));
  }

  @GpuTiles
  static void convert(
      float[] values, int[] ints, byte[] bytes, Half[] halves, BFloat16[] others, float[][] back) {
    Tile<Float> tile = Tile.load(values, 0, 16);
    tile.store(ints, 0);
    tile.transpose().store(bytes, 0);
    tile.store(halves, 0);
    tile.map(v -> v * (1 + 0x1p-40)).store(others, 0);
    Tile.load(ints, 0, 16).toHalves().store(back, 0, 0);
    Tile.load(bytes, 0, 16).toFloats().store(back, 1, 0);
    Tile.load(halves, 0, 16).toBFloat16s().store(back, 2, 0);
    Tile.load(others, 0, 16).map(BFloat16::toFloat).store(back, 3, 0);
  }

  @Test
  void numbersAreConvertedAsJavaConvertsThem() {
    float[] values = {
      0.1f, -300.7f, 1e10f, Float.NaN, -0f, 65519.9f, 1.00390625f, 1e-7f, 2049, -1e30f, 127.9f
    };
    int count = values.length;
    int[] ints = new int[count];
    byte[] bytes = new byte[count];
    Half[] halves = new Half[count];
    BFloat16[] others = new BFloat16[count];
    Arrays.fill(halves, Half.of(0));
    Arrays.fill(others, BFloat16.of(0));
    float[][] back = new float[4][count];
    kernels.convert(ONE_BLOCK, values, ints, bytes, halves, others, back);
    for (int i = 0; i < count; i++) {
      float v = values[i];
      BFloat16 other = BFloat16.of(v * (1 + 0x1p-40));
      assertThat(List.of(ints[i], bytes[i], halves[i], others[i]))
          .isEqualTo(List.of((int) v, (byte) v, Half.of(v), other));
      assertThat(List.of(back[0][i], back[1][i], back[2][i], back[3][i]))
          .isEqualTo(
              List.of(
                  Half.of((double) (int) v).toFloat(),
                  (float) (byte) v,
                  BFloat16.of(Half.of(v).toFloat()).toFloat(),
                  other.toFloat()));
    }
  }

  @GpuTiles
  static void transposePlanes(float[][][] from, float[][][] to) {
    int row = BlockIdx.y() * SIDE;
    int column = BlockIdx.x() * 2 * SIDE;
    Tile.load(from[BlockIdx.z()], row, column, SIDE, 2 * SIDE)
        .transpose()
        .store(to[GridDim.z() - 1 - BlockIdx.z()], column, row);
  }

  @Test
  void planesAreTransposed() {
    float[][][] from = {rough(70, 100, 1), rough(70, 100, 2)};
    float[][][] to = new float[2][100][70];
    kernels.transposePlanes(Launch.grid(2, 3, 2), from, to);
    assertThat(to[1]).isDeepEqualTo(Matrices.transposed(from[0]));
    assertThat(to[0]).isDeepEqualTo(Matrices.transposed(from[1]));
  }

  @GpuTiles
  static void broadcast(float[][] matrix, float[] ofRows, float[][] out, int factor) {
    int row = BlockIdx.y() * 16;
    int column = BlockIdx.x() * 64;
    Tile<Float> down = Tile.load(ofRows, row, 16).transpose();
    Tile<Float> outer = Tile.load(TABLE, column, 64).map(down, (a, b) -> a - 2 * b);
    Tile.load(matrix, row, column, 16, 64)
        .map(outer, Float::sum)
        .mapIndexed(
            (v, r, c) -> v + (row + r) * factor + (column + c) % TABLE.length + outer.columns())
        .store(out, row, column);
  }

  @Test
  void rowsAndColumnsAreRepeatedAndLambdasKnowTheirPlace() {
    float[][] matrix = whole(21, 70, 1);
    float[] ofRows = whole(1, 21, 2)[0];
    float[][] out = new float[21][70];
    kernels.broadcast(covering(out, 16, 64), matrix, ofRows, out, 1000);
    assertThat(out)
        .isDeepEqualTo(
            Matrices.of(
                21,
                70,
                (r, c) ->
                    matrix[r][c] + (c < 5 ? TABLE[c] : 0) - 2 * ofRows[r] + r * 1000 + c % 5 + 64));
  }

  private static float uneven(float a, float b) {
    return a * 0.75f + b;
  }

  private static void reduceBothWays(
      float[][] matrix, int rows, int columns, float[] ofRows, float[] ofColumns) {
    Tile<Float> tile = Tile.load(matrix, 0, 0, rows, columns);
    tile.reduceRows(TileTest::uneven).store(ofRows, 0);
    tile.reduceColumns(TileTest::uneven).store(ofColumns, 0);
  }

  @GpuTiles
  static void reduce(float[][] matrix, float[][] ofRows, float[][] ofColumns) {
    reduceBothWays(matrix, 1, 4096, ofRows[0], ofColumns[0]);
    reduceBothWays(matrix, 64, 32, ofRows[1], ofColumns[1]);
    reduceBothWays(matrix, 4, 2, ofRows[2], ofColumns[2]);
  }

  static float inPromisedOrder(float[] values, int length, BinaryOperator<Float> operator) {
    if (length == 1) {
      return values[0];
    }
    Float[] rest =
        IntStream.range(0, length / 2)
            .mapToObj(i -> operator.apply(values[2 * i], values[2 * i + 1]))
            .toArray(Float[]::new);
    for (int half = length / 4; half > 0; half /= 2) {
      for (int i = 0; i < half; i++) {
        rest[i] = operator.apply(rest[i], rest[i + half]);
      }
    }
    return rest[0];
  }

  @Test
  void reductionsHaveThePromisedOrder() {
    float[][] matrix = rough(64, 4096, 1);
    float[][] columns = Matrices.transposed(matrix);
    float[][] ofRows = new float[3][64];
    float[][] ofColumns = new float[3][4096];
    kernels.reduce(ONE_BLOCK, matrix, ofRows, ofColumns);
    int[][] shapes = {{1, 4096}, {64, 32}, {4, 2}};
    assertThat(ofRows)
        .isDeepEqualTo(
            Matrices.of(
                3,
                64,
                (i, r) ->
                    r < shapes[i][0]
                        ? inPromisedOrder(matrix[r], shapes[i][1], TileTest::uneven)
                        : 0));
    assertThat(ofColumns)
        .isDeepEqualTo(
            Matrices.of(
                3,
                4096,
                (i, c) ->
                    c < shapes[i][1]
                        ? inPromisedOrder(columns[c], shapes[i][0], TileTest::uneven)
                        : 0));
  }

  record Best(float value, int column) {
    Best better(Best other) {
      return other.value > value || (other.value == value && other.column < column) ? other : this;
    }
  }

  record Running(Tile<Best> best, Tile<Float> sum) {
    static Running of(Tile<Float> part, int first) {
      return new Running(
          part.mapIndexed((v, r, c) -> new Best(v, first + c)).reduceRows(Best::better),
          part.reduceRows(Float::sum));
    }

    Running and(Running other) {
      return new Running(best.map(other.best, Best::better), sum.map(other.sum, Float::sum));
    }
  }

  @GpuTiles
  static void summarise(float[][] matrix, int[] places, float[] sums) {
    int row = BlockIdx.x() * 2;
    Running all = null;
    for (int first = 0; first < matrix[0].length; first += 1024) {
      Running part = Running.of(Tile.load(matrix, row, first, 2, 1024), first);
      all = all == null ? part : all.and(part);
    }
    all.best().map(Best::column).store(places, row);
    all.sum().store(sums, row);
  }

  @Test
  void recordsHoldTilesAndTilesHoldRecords() {
    float[][] matrix = Matrices.of(3, 2500, (r, c) -> c % 1200 == 7 + 500 * r ? 9 : c % 3);
    int[] places = new int[3];
    float[] sums = new float[3];
    kernels.summarise(Launch.grid(2), matrix, places, sums);
    assertThat(places).containsExactly(7, 507, 1007);
    assertThat(sums)
        .isEqualTo(
            Matrices.of(
                1, 3, (unused, r) -> IntStream.range(0, 2500).mapToDouble(c -> matrix[r][c]).sum())[
                0]);
  }

  @GpuTiles
  static void once(int[] counts, float[] values) {
    int[] local = new int[2];
    for (int i = 0; i < 3; i++) {
      counts[BlockIdx.x()] += 5;
      local[i % 2] += counts[BlockIdx.x()];
    }
    int first = BlockIdx.x() * 2048;
    values[first + 2047] = local[0];
    Tile.load(values, first, 2048).reduceRows(Float::sum).store(values, first);
    System.out.println("sum " + values[first]);
  }

  @Test
  void theBodyRunsOnceForEachBlock() {
    int[] counts = {0, 100};
    float[] values = Matrices.of(1, 4096, (r, c) -> 1)[0];
    assertThat(printedBy(() -> kernels.once(Launch.grid(2), counts, values)).lines())
        .containsExactlyInAnyOrder("sum 2067.0", "sum 2267.0");
    assertThat(counts).containsExactly(15, 115);
  }

  @Test
  void theRaceDetectorSeesTiles() {
    try (Device watching = Device.jvm(JvmOption.DETECT_RACES)) {
      float[][] both = rough(9, 17, 1);
      assertThat(
              faultOf(
                      () ->
                          TileTestKernels.on(watching)
                              .shift(Launch.grid(2), both, both, 0, 0, 1, 1))
                  .getCause())
          .isInstanceOf(DataRaceException.class)
          .hasMessageContaining("TileTest.java:");
    }
  }

  @Test
  void aTileKernelIsRecordedInAGraph() {
    try (DeviceFloats values = DEVICE.copyOf(new float[][] {{1, 2, 3, 4}});
        Graph graph =
            DEVICE
                .defaultStream()
                .capture(() -> kernels.shift(ONE_BLOCK, values, values, 0, 1, 0, 0))) {
      graph.replay();
      graph.replay();
      assertThat(values.toArray()).containsExactly(3, 4, 0, 0);
    }
  }

  @Test
  void aLaunchGivesOnlyTheGrid() {
    for (Launch launch :
        List.of(
            Launch.over(1),
            ONE,
            Launch.resident(),
            ONE_BLOCK.sharedBytes(16),
            ONE_BLOCK.cooperative())) {
      assertThatThrownBy(() -> kernels.once(launch, new int[1], new float[2048]))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("only a Launch.grid");
    }
  }

  record Moments(float count, float sum, float squares, float least, float most) {}

  @GpuTiles
  static void spreads(float[][] a, float[] out) {
    Tile.load(a, 0, 0, 32, 32)
        .map(v -> new Moments(1, v, v * v, v, v))
        .reduceRows(
            (x, y) ->
                new Moments(
                    x.count + y.count,
                    x.sum + y.sum,
                    x.squares + y.squares,
                    Math.min(x.least, y.least),
                    Math.max(x.most, y.most)))
        .map(all -> all.count + all.sum + all.squares + all.most - all.least)
        .store(out, 0);
  }

  @Test
  void aSmallTileOfLargeRecordsGetsMoreThreads() {
    float[] out = new float[32];
    TileTestKernels.on(DEVICE)
        .spreads(Launch.grid(1), Matrices.of(32, 32, (r, c) -> c % 3 == 0 ? 2 : 0), out);
    assertThat(out).containsOnly(32 + 22 + 44 + 2);
  }
}
