package dev.warpbean.benchmarks;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Times kernels without barriers on the JVM backend against a parallel stream of the same loop. */
public final class JvmBenchmark {
  private static final int LENGTH = 1 << 24;

  private JvmBenchmark() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    float[] xs = Workloads.random(LENGTH, 1);
    float[] ys = Workloads.random(LENGTH, 2);
    try (Device device = Device.jvm();
        DeviceFloats x = device.copyOf(xs);
        DeviceFloats y = device.copyOf(ys)) {
      WorkloadsKernels kernels = WorkloadsKernels.on(device);
      Launch all = Launch.over(LENGTH);
      compare(
          "saxpy",
          device,
          () -> kernels.saxpy(all, 0.5f, x, y),
          () -> IntStream.range(0, LENGTH).parallel().forEach(i -> ys[i] = 0.5f * xs[i] + ys[i]));
      requireEqual(y.toArray(), ys);
      compare(
          "exp and sqrt",
          device,
          () -> kernels.damp(all, x, y),
          () ->
              IntStream.range(0, LENGTH).parallel().forEach(i -> ys[i] = Workloads.damped(xs[i])));
      requireEqual(y.toArray(), ys);
    }
  }

  private static void compare(String name, Device device, Runnable launch, Runnable stream) {
    double[] millis =
        Workloads.medians(
            10,
            21,
            () ->
                millis(
                    () -> {
                      launch.run();
                      device.synchronize();
                    }),
            () -> millis(stream));
    System.out.printf(
        "%s, 2^24 floats, JDK %d, %d cores: JVM backend %.1f ms, parallel stream %.1f ms, %.2f"
            + " times as long%n",
        name,
        Runtime.version().feature(),
        Runtime.getRuntime().availableProcessors(),
        millis[0],
        millis[1],
        millis[0] / millis[1]);
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static void requireEqual(float[] actual, float[] expected) {
    if (!Arrays.equals(actual, expected)) {
      throw new IllegalStateException("The kernel's result differs from the stream's.");
    }
  }
}
