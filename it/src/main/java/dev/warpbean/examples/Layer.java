package dev.warpbean.examples;

import dev.warpbean.GpuTiles;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.util.SplittableRandom;

/** A matrix product and a rectifier on the tensor cores, checked against plain Java. */
public final class Layer {
  private Layer() {}

  @GpuTiles
  static void layer(BFloat16[][] a, BFloat16[][] b, float[][] c, float floor) {
    int row = BlockIdx.y() * 128;
    int column = BlockIdx.x() * 128;
    var sum = Tile.floats(128, 128);
    for (int k = 0; k < b.length; k += 64) {
      sum = Tile.load(a, row, k, 128, 64).matmul(Tile.load(b, k, column, 64, 128), sum);
    }
    sum.map(v -> Math.max(v, floor)).store(c, row, column);
  }

  public static void main(String[] args) {
    int rows = 300;
    int inner = 200;
    int columns = 250;
    SplittableRandom random = new SplittableRandom(1);
    BFloat16[][] a = randomMatrix(rows, inner, random);
    BFloat16[][] b = randomMatrix(inner, columns, random);
    float[][] c = new float[rows][columns];
    try (Device device = Devices.open(Layer.class)) {
      Launch blocks = Launch.grid((columns + 127) / 128, (rows + 127) / 128);
      LayerKernels.on(device).layer(blocks, a, b, c, 0f);
      for (int i = 0; i < rows * columns; i++) {
        check(a[i / columns], b, i % columns, c[i / columns][i % columns]);
      }
      System.out.println("On " + device.name() + ", all sums are within their bound.");
    }
  }

  static BFloat16[][] randomMatrix(int rows, int columns, SplittableRandom random) {
    BFloat16[][] matrix = new BFloat16[rows][];
    for (int row = 0; row < rows; row++) {
      matrix[row] = random.doubles(columns, -1, 1).mapToObj(BFloat16::of).toArray(BFloat16[]::new);
    }
    return matrix;
  }

  private static void check(BFloat16[] row, BFloat16[][] b, int column, float found) {
    double exact = 0;
    double magnitudes = 0;
    for (int k = 0; k < row.length; k++) {
      double term = (double) row[k].toFloat() * b[k][column].toFloat();
      exact += term;
      magnitudes += Math.abs(term);
    }
    if (!(Math.abs(found - Math.max(exact, 0)) <= (row.length + 1) * 0x1p-22 * magnitudes)) {
      throw new IllegalStateException("A sum is " + found + ", not " + exact + ".");
    }
  }
}
