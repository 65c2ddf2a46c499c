package dev.warpbean.benchmarks;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.GlobalIdx;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/** The kernels that are measured, and their data. */
final class Workloads {
  private Workloads() {}

  @GpuKernel
  static void saxpy(float a, float[] x, float[] y) {
    int i = GlobalIdx.x();
    if (i < y.length) {
      y[i] = a * x[i] + y[i];
    }
  }

  @GpuKernel
  static void damp(float[] x, float[] y) {
    int i = GlobalIdx.x();
    if (i < y.length) {
      y[i] = damped(x[i]);
    }
  }

  static float damped(float x) {
    return (float) (Math.exp(-x) * Math.sqrt(x));
  }

  static float[] random(int length, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) random.nextDouble();
    }
    return values;
  }

  /** Takes turns, so that all contenders meet the same clocks, and gives each one's median. */
  static double[] medians(int warmUps, int runs, DoubleSupplier... contenders) {
    double[][] samples = new double[contenders.length][runs];
    for (int run = -warmUps; run < runs; run++) {
      for (int i = 0; i < contenders.length; i++) {
        samples[i][Math.max(0, run)] = contenders[i].getAsDouble();
      }
    }
    return Arrays.stream(samples)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[runs / 2])
        .toArray();
  }
}
