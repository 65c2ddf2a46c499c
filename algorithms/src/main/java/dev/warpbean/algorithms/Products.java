package dev.warpbean.algorithms;

import dev.warpbean.GpuTiles;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;

/** Matrix products on tiles. Floats keep all their bits, and so do without the tensor cores. */
final class Products {
  private static final int ROWS = 128;
  private static final int COLUMNS = 256;
  private static final int DEPTH = 64;
  private static final int FLOAT_ROWS = 256;
  private static final int FLOAT_COLUMNS = 64;
  private static final int FLOAT_DEPTH = 16;

  private Products() {}

  @GpuTiles
  static void ofFloats(float[][] c, float[][] a, float[][] b, int blocksInRow) {
    int row = BlockIdx.x() / blocksInRow * FLOAT_ROWS;
    int column = BlockIdx.x() % blocksInRow * FLOAT_COLUMNS;
    Tile<Float> sum = Tile.floats(FLOAT_ROWS, FLOAT_COLUMNS);
    for (int k = 0; k < b.length; k += FLOAT_DEPTH) {
      sum =
          Tile.load(a, row, k, FLOAT_ROWS, FLOAT_DEPTH)
              .matmul(Tile.load(b, k, column, FLOAT_DEPTH, FLOAT_COLUMNS), sum);
    }
    sum.store(c, row, column);
  }

  @GpuTiles
  static void ofHalves(float[][] c, Half[][] a, Half[][] b, int blocksInRow) {
    int row = BlockIdx.x() / blocksInRow * ROWS;
    int column = BlockIdx.x() % blocksInRow * COLUMNS;
    Tile<Float> sum = Tile.floats(ROWS, COLUMNS);
    for (int k = 0; k < b.length; k += DEPTH) {
      sum = Tile.load(a, row, k, ROWS, DEPTH).matmul(Tile.load(b, k, column, DEPTH, COLUMNS), sum);
    }
    sum.store(c, row, column);
  }

  @GpuTiles
  static void ofBFloat16s(float[][] c, BFloat16[][] a, BFloat16[][] b, int blocksInRow) {
    int row = BlockIdx.x() / blocksInRow * ROWS;
    int column = BlockIdx.x() % blocksInRow * COLUMNS;
    Tile<Float> sum = Tile.floats(ROWS, COLUMNS);
    for (int k = 0; k < b.length; k += DEPTH) {
      sum = Tile.load(a, row, k, ROWS, DEPTH).matmul(Tile.load(b, k, column, DEPTH, COLUMNS), sum);
    }
    sum.store(c, row, column);
  }

  /** Refuses factors that have no product. */
  static long[] shapeOf(DeviceArray<?> a, DeviceArray<?> b) {
    if (a.getClass() != b.getClass()
        || !(a instanceof DeviceFloats
            || a instanceof DeviceHalves
            || a instanceof DeviceBFloat16s)) {
      throw new IllegalArgumentException(
          "Cannot multiply " + a + " by " + b + ": both must be floats, halves or bfloat16s.");
    } else if (a.shape().length != 2 || b.shape().length != 2 || a.shape()[1] != b.shape()[0]) {
      throw new IllegalArgumentException(
          "Cannot multiply " + a + " by " + b + ": the shapes must be [m, k] and [k, n].");
    }

    if (b.shape()[0] > Integer.MAX_VALUE - DEPTH) {
      throw new IllegalArgumentException(
          "Cannot multiply "
              + a
              + " by "
              + b
              + ": k is at most "
              + (Integer.MAX_VALUE - DEPTH)
              + ".");
    }
    return new long[] {a.shape()[0], b.shape()[1]};
  }

  static void multiply(DeviceFloats c, DeviceArray<?> a, DeviceArray<?> b, Stream stream) {
    ProductsKernels kernels = ProductsKernels.on(stream);

    boolean wide = a instanceof DeviceFloats;
    int inRow = (int) Job.toCover(c.shape()[1], wide ? FLOAT_COLUMNS : COLUMNS);
    Launch launch = Job.blocks(inRow * Job.toCover(c.shape()[0], wide ? FLOAT_ROWS : ROWS), 1);
    if (a instanceof DeviceFloats floats) {
      kernels.ofFloats(launch, c, floats, (DeviceFloats) b, inRow);
    } else if (a instanceof DeviceHalves halves) {
      kernels.ofHalves(launch, c, halves, (DeviceHalves) b, inRow);
    } else {
      kernels.ofBFloat16s(launch, c, (DeviceBFloat16s) a, (DeviceBFloat16s) b, inRow);
    }
  }
}
