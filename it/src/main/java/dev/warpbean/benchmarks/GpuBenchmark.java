package dev.warpbean.benchmarks;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Times a checked Java saxpy against the same kernel in CUDA C++, and then the cost of a launch.
 */
public final class GpuBenchmark {
  private static final int LENGTH = 1 << 27;
  private static final int LAUNCHES = 10;

  /** A power of two, so that fusing changes no result and the two can be compared exactly. */
  private static final float A = 0.5f;

  private GpuBenchmark() {}

  /** Takes the path of the fatbin of {@code baselines.cu}. */
  public static void main(String[] args) throws IOException {
    float[] xs = Workloads.random(LENGTH, 1);
    float[] ys = Workloads.random(LENGTH, 2);
    try (Device device = Device.cuda(0);
        DeviceFloats x = device.copyOf(xs);
        DeviceFloats y = device.copyOf(ys)) {
      WorkloadsKernels kernels = WorkloadsKernels.on(device);
      NativeSaxpy baseline = new NativeSaxpy(Files.readAllBytes(Path.of(args[0])), xs, ys);
      double[] millis =
          Workloads.medians(
              3,
              21,
              () -> time(device.defaultStream(), () -> kernels.saxpy(Launch.over(LENGTH), A, x, y)),
              () -> baseline.time(A, LAUNCHES));
      if (!Arrays.equals(y.toArray(), baseline.result())) {
        throw new IllegalStateException("The two kernels' results differ.");
      }
      double gigabytes = 3e-9 * LENGTH * Float.BYTES;
      System.out.printf(
          "saxpy, 2^27 floats, %s: Java %.4f ms (%.0f GB/s), CUDA C++ %.4f ms (%.0f GB/s), ratio"
              + " %.3f%n",
          device.name(),
          millis[0],
          gigabytes / millis[0] * 1e3,
          millis[1],
          gigabytes / millis[1] * 1e3,
          millis[1] / millis[0]);
      timeLaunches(device, kernels);
    }
  }

  /** An untimed launch goes first, so that the GPU is not timed while it waits for the host. */
  private static double time(Stream stream, Runnable launch) {
    launch.run();
    try (Event start = stream.record()) {
      for (int i = 0; i < LAUNCHES; i++) {
        launch.run();
      }
      try (Event end = stream.record()) {
        return end.elapsedSince(start).toNanos() / 1e6 / LAUNCHES;
      }
    }
  }

  private static void timeLaunches(Device device, WorkloadsKernels kernels) {
    try (DeviceFloats small = device.floats(1024)) {
      Launch launch = Launch.over(1024);
      Stream stream = device.defaultStream();
      double[] micros =
          Workloads.medians(
              60,
              41,
              () -> microsEach(stream, () -> kernels.saxpy(launch, A, small, small)),
              () ->
                  microsEach(
                      stream,
                      () -> {
                        kernels.saxpy(launch, A, small, small);
                        stream.synchronize();
                      }));
      System.out.printf("launch %.2f us, launch and wait %.2f us%n", micros[0], micros[1]);
    }
  }

  private static double microsEach(Stream stream, Runnable step) {
    int steps = 500;
    stream.synchronize();
    long start = System.nanoTime();
    for (int i = 0; i < steps; i++) {
      step.run();
    }
    return (System.nanoTime() - start) / 1e3 / steps;
  }
}
