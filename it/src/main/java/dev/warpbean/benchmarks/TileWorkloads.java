package dev.warpbean.benchmarks;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuTiles;
import dev.warpbean.MathMode;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import java.util.SplittableRandom;

/** The tile kernels that {@link TileCases} measures. */
final class TileWorkloads {
  static final int ROWS = 128;
  static final int COLUMNS = 256;
  static final int LONGEST_ROW = 4096;
  static final float EPSILON = 1e-5f;

  private TileWorkloads() {}

  private static Tile<Float> product(BFloat16[][] a, BFloat16[][] b, int row, int column) {
    var sum = Tile.floats(ROWS, COLUMNS);
    for (int k = 0; k < b.length; k += 64) {
      sum = Tile.load(a, row, k, ROWS, 64).matmul(Tile.load(b, k, column, 64, COLUMNS), sum);
    }
    return sum;
  }

  @GpuTiles
  static void ofBFloat16s(BFloat16[][] a, BFloat16[][] b, float[][] c, float floor) {
    int row = BlockIdx.y() * ROWS;
    int column = BlockIdx.x() * COLUMNS;
    product(a, b, row, column).map(v -> Math.max(v, floor)).store(c, row, column);
  }

  @GpuTiles
  static void ofHalves(Half[][] a, Half[][] b, float[][] c, float floor) {
    int row = BlockIdx.y() * ROWS;
    int column = BlockIdx.x() * COLUMNS;
    var sum = Tile.floats(ROWS, COLUMNS);
    for (int k = 0; k < b.length; k += 64) {
      sum = Tile.load(a, row, k, ROWS, 64).matmul(Tile.load(b, k, column, 64, COLUMNS), sum);
    }
    sum.map(v -> Math.max(v, floor)).store(c, row, column);
  }

  @GpuTiles
  static void withRelu(BFloat16[][] a, BFloat16[][] b, float[] bias, float[][] c) {
    int row = BlockIdx.y() * ROWS;
    int column = BlockIdx.x() * COLUMNS;
    product(a, b, row, column)
        .map(Tile.load(bias, column, COLUMNS), (v, shift) -> Math.max(v + shift, 0))
        .store(c, row, column);
  }

  @GpuTiles(math = MathMode.FAST)
  static void withSilu(BFloat16[][] a, BFloat16[][] b, float[] bias, float[][] c) {
    int row = BlockIdx.y() * ROWS;
    int column = BlockIdx.x() * COLUMNS;
    product(a, b, row, column)
        .map(Tile.load(bias, column, COLUMNS), (v, shift) -> silu(v + shift))
        .store(c, row, column);
  }

  static float silu(float x) {
    return x / (1 + FloatMath.exp(-x));
  }

  private static Tile<Float> softmax(Tile<Float> given, int length) {
    var row = given.mapIndexed((v, r, c) -> c < length ? v : Float.NEGATIVE_INFINITY);
    var weights = row.map(row.reduceRows(Math::max), (v, most) -> FloatMath.exp(v - most));
    return weights.map(
        weights.reduceRows(Float::sum).map(total -> 1 / total), (w, scale) -> w * scale);
  }

  @GpuTiles
  static void softmaxOfFloats(float[][] x, float[][] out) {
    softmax(Tile.load(x, BlockIdx.x(), 0, 1, LONGEST_ROW), x[0].length).store(out, BlockIdx.x(), 0);
  }

  @GpuTiles
  static void softmaxOfBFloat16s(BFloat16[][] x, BFloat16[][] out) {
    softmax(Tile.load(x, BlockIdx.x(), 0, 1, LONGEST_ROW).toFloats(), x[0].length)
        .store(out, BlockIdx.x(), 0);
  }

  private static Tile<Float> normalised(Tile<Float> row, Tile<Float> gains, int length) {
    var scale =
        row.map(v -> v * v)
            .reduceRows(Float::sum)
            .map(sum -> FloatMath.rsqrt(sum / length + EPSILON));
    return row.map(scale, (v, s) -> v * s).map(gains, (v, gain) -> v * gain);
  }

  @GpuTiles
  static void normOfFloats(float[][] x, float[] gains, float[][] out) {
    normalised(
            Tile.load(x, BlockIdx.x(), 0, 1, LONGEST_ROW),
            Tile.load(gains, 0, LONGEST_ROW),
            gains.length)
        .store(out, BlockIdx.x(), 0);
  }

  @GpuTiles
  static void normOfBFloat16s(BFloat16[][] x, BFloat16[] gains, BFloat16[][] out) {
    normalised(
            Tile.load(x, BlockIdx.x(), 0, 1, LONGEST_ROW).toFloats(),
            Tile.load(gains, 0, LONGEST_ROW).toFloats(),
            gains.length)
        .store(out, BlockIdx.x(), 0);
  }

  /** A billion weights would take the host too long. */
  @GpuKernel
  static void randomise(BFloat16[] values, float most, long seed) {
    int i = GlobalIdx.x();
    if (i < values.length) {
      values[i] =
          BFloat16.of(most * (2 * new SplittableRandom(seed << Integer.SIZE | i).nextDouble() - 1));
    }
  }
}
