package dev.warpbean.examples;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.GpuTiles;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;

/** The steps of docs/tutorial.md. Each must give the bits of its plain loop. */
public final class Tutorial {
  private static final int SIDE = 16;

  private Tutorial() {}

  @GpuMap
  static float withInterest(float balance, float rate) {
    return balance < 0 ? balance : balance * (1 + rate);
  }

  @GpuReduce
  static float larger(float a, float b) {
    return Math.max(a, b);
  }

  private static void payInterest(Device device, float[] balances) {
    float[] grown = new float[balances.length];
    for (int i = 0; i < balances.length; i++) {
      grown[i] = withInterest(balances[i], 0.03f);
    }

    TutorialKernels kernels = TutorialKernels.on(device);
    float[] fromDevice = new float[balances.length];
    float richest;
    try (DeviceFloats before = device.copyOf(balances);
        DeviceFloats after = kernels.withInterest(before, 0.03f)) {
      after.copyTo(fromDevice);
      richest = kernels.larger(Float.NEGATIVE_INFINITY, after);
    }

    require(Arrays.equals(fromDevice, grown), "The map");
    Arrays.sort(grown);
    require(richest == grown[grown.length - 1], "The reduction");
    System.out.println("On " + device.name() + ", the largest balance is " + richest + ".");
  }

  static float cell(float[][] a, float[][] b, int row, int column) {
    float sum = 0;
    for (int k = 0; k < b.length; k++) {
      sum = Math.fma(a[row][k], b[k][column], sum);
    }
    return sum;
  }

  @GpuKernel
  static void byThreads(float[][] a, float[][] b, float[][] c) {
    int row = GlobalIdx.y();
    int column = GlobalIdx.x();
    if (row < c.length && column < c[0].length) {
      c[row][column] = cell(a, b, row, column);
    }
  }

  @GpuKernel(block = {SIDE, SIDE})
  static void byBlocks(float[][] a, float[][] b, float[][] c) {
    float[][] partOfA = Shared.floats(SIDE, SIDE);
    float[][] partOfB = Shared.floats(SIDE, SIDE);
    int row = GlobalIdx.y();
    int column = GlobalIdx.x();
    int y = ThreadIdx.y();
    int x = ThreadIdx.x();
    float sum = 0;
    for (int start = 0; start < b.length; start += SIDE) {
      partOfA[y][x] = orZero(a, row, start + x);
      partOfB[y][x] = orZero(b, start + y, column);
      Block.sync();
      for (int k = 0; k < SIDE; k++) {
        sum = Math.fma(partOfA[y][k], partOfB[k][x], sum);
      }
      Block.sync();
    }
    if (row < c.length && column < c[0].length) {
      c[row][column] = sum;
    }
  }

  static float orZero(float[][] matrix, int row, int column) {
    return row < matrix.length && column < matrix[0].length ? matrix[row][column] : 0;
  }

  @GpuTiles
  static void byTiles(float[][] a, float[][] b, float[][] c) {
    int row = BlockIdx.y() * 64;
    int column = BlockIdx.x() * 64;
    var sum = Tile.floats(64, 64);
    for (int k = 0; k < b.length; k += 32) {
      sum = Tile.load(a, row, k, 64, 32).matmul(Tile.load(b, k, column, 32, 64), sum);
    }
    sum.store(c, row, column);
  }

  private static void multiply(Device device, float[][] left, float[][] right) {
    int rows = left.length;
    int columns = right[0].length;
    float[][] product = new float[rows][columns];
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        product[row][column] = cell(left, right, row, column);
      }
    }

    TutorialKernels kernels = TutorialKernels.on(device);
    try (DeviceFloats a = device.copyOf(left);
        DeviceFloats b = device.copyOf(right);
        DeviceFloats c = device.floats(rows, columns)) {
      Map<String, Runnable> ways = new LinkedHashMap<>();
      ways.put(
          "byThreads",
          () -> {
            kernels.byThreads(Launch.over(columns, rows), a, b, c);
          });
      ways.put(
          "byBlocks",
          () -> {
            kernels.byBlocks(Launch.over(columns, rows), a, b, c);
          });
      ways.put(
          "byTiles",
          () -> {
            kernels.byTiles(Launch.grid((columns + 63) / 64, (rows + 63) / 64), a, b, c);
          });
      ways.forEach(
          (name, launch) -> {
            c.fill(0);
            launch.run();
            require(Arrays.deepEquals(c.toArray2D(), product), name);
            long start = System.nanoTime();
            launch.run();
            device.synchronize();
            System.out.printf(
                Locale.ROOT,
                "%-9s gives the loop's bits in %.2f ms.%n",
                name,
                (System.nanoTime() - start) / 1e6);
          });
    }
  }

  public static void main(String[] args) {
    SplittableRandom random = new SplittableRandom(1);
    try (Device device = Devices.open(Tutorial.class)) {
      payInterest(device, randomMatrix(1, 1_000_000, random)[0]);
      int n = device.isGpu() ? 1000 : 100;
      multiply(device, randomMatrix(n, n + 4, random), randomMatrix(n + 4, n + 8, random));
    }
  }

  private static float[][] randomMatrix(int rows, int columns, SplittableRandom random) {
    float[][] matrix = new float[rows][columns];
    for (float[] row : matrix) {
      for (int i = 0; i < columns; i++) {
        row[i] = random.nextFloat(-100, 100);
      }
    }
    return matrix;
  }

  private static void require(boolean same, String what) {
    if (!same) {
      throw new IllegalStateException(what + " differs from the plain loop.");
    }
  }
}
