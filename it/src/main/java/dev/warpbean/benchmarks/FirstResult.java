package dev.warpbean.benchmarks;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;

/** The smallest program. It prints the nanoseconds from the start of main to its result. */
public final class FirstResult {
  private FirstResult() {}

  @GpuKernel(name = "saxpy")
  static void saxpy(float a, float[] x, float[] y) {
    int i = GlobalIdx.x();
    if (i < y.length) {
      y[i] = a * x[i] + y[i];
    }
  }

  /** Takes no arguments. */
  public static void main(String[] args) {
    long start = System.nanoTime();
    float[] y = {10, 20, 30};
    try (Device device = Device.cuda(0)) {
      FirstResultKernels.on(device).saxpy(Launch.over(3), 2f, new float[] {1, 2, 3}, y);
      report(start, y);
    }
  }

  static void report(long start, float[] y) {
    long end = System.nanoTime();
    if (!Arrays.equals(y, new float[] {12, 24, 36})) {
      throw new IllegalStateException("The result is " + Arrays.toString(y));
    }
    System.out.println(end - start);
  }
}
