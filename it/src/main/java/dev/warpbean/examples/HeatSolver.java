package dev.warpbean.examples;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Grid;
import dev.warpbean.device.GridDim;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;

/**
 * Finds the steady temperature of a plate with one hot edge. The whole Jacobi iteration, with its
 * test for convergence, runs inside one cooperative launch.
 */
public final class HeatSolver {
  private static final float TOLERANCE = 1e-4f;
  private static final int MOST_SWEEPS = 100_000;

  private HeatSolver() {}

  /** The result is in {@code plates[sweeps[0] % 2]}. */
  @GpuKernel(block = 64)
  static void solve(float[][][] plates, float[] largestChange, int[] sweeps) {
    int inner = plates[0].length - 2;
    int sweep = 0;
    boolean converged = false;
    while (!converged && sweep < MOST_SWEEPS) {
      float change = 0;
      for (int i = GlobalIdx.x(); i < inner * inner; i += GridDim.x() * BlockDim.x()) {
        change =
            Math.max(
                change,
                relax(plates[sweep % 2], plates[1 - sweep % 2], 1 + i / inner, 1 + i % inner));
      }
      if (change > 0) {
        Atomics.max(largestChange, sweep % 3, change);
      }
      // Three cells: one gathers this sweep, one may still be being read, and one is cleared.
      if (GlobalIdx.x() == 0) {
        largestChange[(sweep + 1) % 3] = 0;
      }
      Grid.sync();
      converged = Atomics.loadAcquire(largestChange, sweep % 3) < TOLERANCE;
      sweep++;
    }
    if (GlobalIdx.x() == 0) {
      sweeps[0] = sweep;
    }
  }

  private static float relax(float[][] from, float[][] to, int y, int x) {
    to[y][x] = 0.25f * (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]);
    return Math.abs(to[y][x] - from[y][x]);
  }

  /** Solves on the device and in plain Java, and compares. */
  public static void main(String[] args) {
    try (Device device = Devices.open(HeatSolver.class)) {
      int size = device.isGpu() ? 200 : 18;
      float[][][] plates = start(size);
      int[] sweeps = new int[1];
      HeatSolverKernels kernels = HeatSolverKernels.on(device);
      int blocks = Math.min(size * size / 64, kernels.solveInfo().maxResidentBlocks(64, 0));
      kernels.solve(Launch.grid(blocks).cooperative(), plates, new float[3], sweeps);
      float[][][] expected = start(size);
      if (solveOnCpu(expected) != sweeps[0] || !Arrays.deepEquals(plates, expected)) {
        throw new IllegalStateException("The kernel's result differs from plain Java's.");
      }
      System.out.printf(
          "%s: a %d x %d plate converged in %d sweeps of one launch of %d blocks, as in plain Java."
              + " The centre is at %.4f.%n",
          device.name(), size, size, sweeps[0], blocks, plates[sweeps[0] % 2][size / 2][size / 2]);
    }
  }

  private static float[][][] start(int size) {
    float[][][] plates = new float[2][size][size];
    Arrays.fill(plates[0][0], 1);
    Arrays.fill(plates[1][0], 1);
    return plates;
  }

  private static int solveOnCpu(float[][][] plates) {
    int sweep = 0;
    for (float change = TOLERANCE; change >= TOLERANCE && sweep < MOST_SWEEPS; sweep++) {
      change = 0;
      for (int y = 1; y < plates[0].length - 1; y++) {
        for (int x = 1; x < plates[0].length - 1; x++) {
          change = Math.max(change, relax(plates[sweep % 2], plates[1 - sweep % 2], y, x));
        }
      }
    }
    return sweep;
  }
}
