package dev.warpbean.conformance;

import static dev.warpbean.conformance.Matrices.whole;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuTiles;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Long loops of large factors, where Hopper's copy engine and threads take turns at the loads. All
 * numbers are small and whole, so the sums are exact.
 */
class TileLoopTest extends OnDevice {
  private static final int PLANES = 3;
  private static final int ROWS = 300;
  private static final int COLUMNS = 208;
  private static final int SUMS = 16;
  private static final int STEPS = 20;

  private final TileLoopTestKernels kernels = TileLoopTestKernels.on(DEVICE);
  private final float[][][] planes =
      IntStream.range(0, PLANES).mapToObj(i -> whole(ROWS, COLUMNS, i)).toArray(float[][][]::new);

  /** Each step is a plane, a row and a column. The last plane is {@code other}. */
  private static void sumOfHalves(
      Half[][][] planes, Half[][] other, int[][] steps, float[][] out, int rows, int inner) {
    var sum = Tile.floats(rows, SUMS);
    for (int[] step : steps) {
      Half[][] plane = step[0] == PLANES ? other : planes[step[0]];
      sum =
          Tile.load(plane, step[1], step[2], rows, inner)
              .matmul(Tile.load(planes[1], step[2], step[0] * SUMS, SUMS, inner).transpose(), sum);
    }
    sum.store(out, 0, 0);
  }

  @GpuTiles
  static void wide(Half[][][] planes, Half[][] other, int[][] steps, float[][] out) {
    sumOfHalves(planes, other, steps, out, 16, 256);
  }

  @GpuTiles
  static void narrow(Half[][][] planes, Half[][] other, int[][] steps, float[][] out) {
    sumOfHalves(planes, other, steps, out, 128, 32);
  }

  @GpuTiles
  static void tall(Half[][][] planes, Half[][] other, int[][] steps, float[][] out) {
    sumOfHalves(planes, other, steps, out, 512, 16);
  }

  @GpuTiles
  static void withTwoSlots(Half[][][] planes, Half[][] other, int[][] steps, float[][] out) {
    sumOfHalves(planes, other, steps, out, 64, 512);
  }

  @GpuTiles
  static void withOneSlot(Half[][][] planes, Half[][] other, int[][] steps, float[][] out) {
    sumOfHalves(planes, other, steps, out, 256, 256);
  }

  @ParameterizedTest
  @CsvSource({"16, 256", "128, 32", "512, 16", "64, 512", "256, 256"})
  void loadsFollowTheirArraysAndPlaces(int rows, int inner) {
    assumeTrue(
        !DEVICE.isGpu() || DEVICE.info().sharedBytesPerBlock() > 2 * (rows + SUMS) * inner + 1024);
    int[][] steps = steps(PLANES + 1);
    try (DeviceHalves all =
            DEVICE.copyOf(Arrays.stream(planes).map(Matrices::halves).toArray(Half[][][]::new));
        DeviceInts places = DEVICE.copyOf(steps);
        DeviceFloats out = DEVICE.floats(rows, SUMS)) {
      // The first plane's address, with another shape.
      DeviceHalves other = all.slice(0, 1).reshape(ROWS * 2, COLUMNS / 2);
      switch (rows) {
        case 16 -> kernels.wide(Launch.grid(1), all, other, places, out);
        case 128 -> kernels.narrow(Launch.grid(1), all, other, places, out);
        case 64 -> kernels.withTwoSlots(Launch.grid(1), all, other, places, out);
        case 256 -> kernels.withOneSlot(Launch.grid(1), all, other, places, out);
        default -> kernels.tall(Launch.grid(1), all, other, places, out);
      }
      assertThat(out.toArray2D()).isDeepEqualTo(expected(steps, rows, inner));
    }
  }

  @GpuTiles
  static void ofBytes(byte[][][] planes, int[][] steps, float[][] out) {
    var sum = Tile.ints(64, SUMS);
    for (int[] step : steps) {
      sum =
          Tile.load(planes[step[0]], step[1], step[2], 64, 128)
              .matmul(Tile.load(planes[1], step[2], step[0] * SUMS, SUMS, 128).transpose(), sum);
    }
    sum.store(out, 0, 0);
  }

  /** It clears the first plane's corner after step {@code clearAt}. */
  @GpuTiles
  static void ofFloats(float[][][] planes, int[][] steps, float[][] out, int clearAt) {
    var sum = Tile.floats(64, SUMS);
    for (int i = 0; i < steps.length; i++) {
      int[] step = steps[i];
      sum =
          Tile.load(planes[step[0]], step[1], step[2], 64, 64)
              .matmulTf32(Tile.load(planes[1], step[2], step[0] * SUMS, SUMS, 64).transpose(), sum);
      if (i == clearAt) {
        Tile.floats(64, 64).store(planes[0], 0, 0);
      }
    }
    sum.store(out, 0, 0);
  }

  @Test
  void soDoThoseOfBytesAndFloats() {
    int[][] steps = steps(PLANES);
    float[][] out = new float[64][SUMS];
    kernels.ofBytes(
        Launch.grid(1),
        Arrays.stream(planes).map(Matrices::bytes).toArray(byte[][][]::new),
        steps,
        out);
    assertThat(out).isDeepEqualTo(expected(steps, 64, 128));
    kernels.ofFloats(Launch.grid(1), planes, steps, out, -1);
    assertThat(out).isDeepEqualTo(expected(steps, 64, 64));
  }

  @Test
  void aLoadSeesAStoreLateInTheLoop() {
    float[][] out = new float[64][SUMS];
    float[][] expected = expected(new int[STEPS][3], 64, 64);
    kernels.ofFloats(Launch.grid(1), planes, new int[2 * STEPS][3], out, STEPS - 1);
    assertThat(out).isDeepEqualTo(expected);
  }

  @GpuTiles
  static void failing(Half[][][] planes, int inScalarCode, int inLambda, float[][] out) {
    var sum = Tile.floats(128, SUMS);
    for (int step = 0; step < STEPS; step++) {
      int now = step;
      Half[][] plane = planes[now == inScalarCode ? -1 : BlockIdx.x() % planes.length];
      sum = Tile.load(plane, 0, 0, 128, 32).matmul(Tile.load(plane, 0, 0, 32, SUMS), sum);
      sum = sum.mapIndexed((v, r, c) -> v * (1 / (now == inLambda && r == 70 ? 0 : 1)));
    }
    sum.store(out, BlockIdx.x() * 128, 0);
  }

  /** On a GPU there are more blocks than tensor maps, so each map serves several planes in turn. */
  @ParameterizedTest
  @CsvSource({
    "14, -1, Index -1 out of bounds for length 7",
    "-1, 8, / by zero",
    "-1, 12, / by zero",
    "-1, 18, / by zero"
  })
  void blocksThatFailLeaveNothingBehind(int inScalarCode, int inLambda, String message) {
    int blocks = DEVICE.isGpu() ? 10_000 : 2;
    try (DeviceHalves numbered = DEVICE.halves(7, 128, 32);
        DeviceFloats out = DEVICE.floats(blocks * 128L, SUMS)) {
      IntStream.range(0, 7).forEach(i -> numbered.slice(i, i + 1).fill(Half.of(i)));
      kernels.failing(Launch.grid(blocks), numbered, inScalarCode, inLambda, out);
      assertThat(faultOf(DEVICE.defaultStream()::synchronize).getCause()).hasMessage(message);
      kernels.failing(Launch.grid(blocks), numbered, -1, -1, out);
      float[] sums = out.toArray();
      assertThat(
              IntStream.range(0, sums.length)
                  .filter(i -> sums[i] != 32 * STEPS * Math.pow(i / (128 * SUMS) % 7, 2))
                  .findFirst())
          .as("a wrong sum")
          .isEmpty();
    }
  }

  /** Runs in one plane, mostly over an edge. A few steps start outside, or at an odd column. */
  private static int[][] steps(int planes) {
    Random random = new Random(planes);
    // With these two, the engine starts at once for tiles of few rows.
    List<int[]> steps = new ArrayList<>(List.of(new int[] {0, 0, 0}, new int[] {0, 1, 0}));
    for (int run = 0; run < 12; run++) {
      int plane = run % planes;
      for (int i = random.nextInt(1, 30); i > 0; i--) {
        int row = random.nextInt(-2, ROWS + 2);
        int column = 16 * random.nextInt(plane == PLANES ? 7 : 13);
        steps.add(new int[] {plane, row, random.nextInt(40) == 0 ? column - 19 : column});
      }
    }
    return steps.toArray(int[][]::new);
  }

  private float[][] expected(int[][] steps, int rows, int inner) {
    float[][] other =
        Matrices.of(ROWS * 2, COLUMNS / 2, (r, c) -> planes[0][r / 2][r % 2 * COLUMNS / 2 + c]);
    return Matrices.of(
        rows,
        SUMS,
        (r, c) -> {
          double sum = 0;
          for (int[] step : steps) {
            float[][] plane = step[0] == PLANES ? other : planes[step[0]];
            for (int k = 0; k < inner; k++) {
              sum +=
                  at(plane, step[1] + r, step[2] + k)
                      * at(planes[1], step[2] + c, step[0] * SUMS + k);
            }
          }
          return sum;
        });
  }

  private static float at(float[][] plane, int row, int column) {
    return row >= 0 && row < plane.length && column >= 0 && column < plane[0].length
        ? plane[row][column]
        : 0;
  }
}
