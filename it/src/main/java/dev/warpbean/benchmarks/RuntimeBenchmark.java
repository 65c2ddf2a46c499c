package dev.warpbean.benchmarks;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** Times what the host pays for launches, graphs, allocations and copies. */
public final class RuntimeBenchmark {
  private static final int STEPS = 500;
  private static final int COPY_FLOATS = 128_000_000;

  private RuntimeBenchmark() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    try (Device device = Device.cuda(0)) {
      launchesAndAllocations(device);
      copies(device);
      overlap(device);
    }
  }

  private static void launchesAndAllocations(Device device) {
    Stream stream = device.defaultStream();
    WorkloadsKernels kernels = WorkloadsKernels.on(stream);
    Launch launch = Launch.over(1024);
    try (DeviceFloats small = device.floats(1024)) {
      Runnable one = () -> kernels.saxpy(launch, 0.5f, small, small);
      printMicros("launch", stream, STEPS, one);
      printMicros(
          "launch and wait",
          stream,
          STEPS,
          () -> {
            one.run();
            stream.synchronize();
          });
      try (Graph graph = stream.capture(() -> IntStream.range(0, 100).forEach(i -> one.run()))) {
        printMicros(
            "replay 100 launches, and wait",
            stream,
            20,
            () -> {
              graph.replay();
              stream.synchronize();
            });
      }
      try (DeviceFloats result = device.floats(1024)) {
        PatternWorkloadsKernels patterns = PatternWorkloadsKernels.on(stream);
        printMicros(
            "queue a map", stream, STEPS, () -> patterns.axpyInto(result, 0.5f, small, small));
        printMicros("reduce to a value", stream, STEPS, () -> patterns.add(0f, small));
      }
      printMicros("allocate 4 MiB and close", stream, STEPS, () -> device.floats(1 << 20).close());
      printMicros(
          "allocate, launch and close",
          stream,
          STEPS,
          () -> {
            try (DeviceFloats fresh = device.floats(1024)) {
              kernels.saxpy(launch, 0.5f, small, fresh);
            }
          });
    }
  }

  private static void printMicros(String name, Stream stream, int steps, Runnable step) {
    DoubleSupplier sample =
        () -> {
          stream.synchronize();
          return 1e6 * seconds(() -> IntStream.range(0, steps).forEach(i -> step.run())) / steps;
        };
    System.out.printf(Locale.ROOT, "%-30s %.2f us%n", name, Workloads.medians(60, 41, sample)[0]);
  }

  private static void copies(Device device) {
    float[] values = Workloads.random(COPY_FLOATS, 1);
    float[] back = new float[COPY_FLOATS];
    long bytes = (long) COPY_FLOATS * Float.BYTES;
    Stream stream = device.defaultStream();
    try (DeviceFloats ours = device.floats(COPY_FLOATS);
        DeviceFloats theirs = device.floats(COPY_FLOATS);
        PinnedArray<float[]> pinned = PinnedArray.like(ours)) {
      CUdeviceptr raw = new CUdeviceptr().withByteOffset(theirs.address(stream));
      printRates(
          "to the device",
          bytes,
          () -> ours.copyFrom(values),
          () -> Baselines.check(JCudaDriver.cuMemcpyHtoD(raw, Pointer.to(values), bytes)),
          waited(stream, () -> stream.copy(pinned, theirs)));
      printRates(
          "to the host",
          bytes,
          () -> ours.copyTo(back),
          () -> Baselines.check(JCudaDriver.cuMemcpyDtoH(Pointer.to(values), raw, bytes)),
          waited(stream, () -> stream.copy(theirs, pinned)));
      if (!Arrays.equals(back, Workloads.random(COPY_FLOATS, 1))) {
        throw new IllegalStateException("The values did not come back.");
      }
    }
  }

  private static void printRates(
      String direction, long bytes, Runnable staged, Runnable plain, Runnable pinned) {
    double[] times =
        Workloads.medians(
            3, 15, () -> seconds(staged), () -> seconds(plain), () -> seconds(pinned));
    System.out.printf(
        Locale.ROOT,
        "512 MB %-14s Java array %.1f GB/s, plain JCuda %.1f GB/s, ratio %.2f; pinned %.1f GB/s%n",
        direction,
        bytes / times[0] / 1e9,
        bytes / times[1] / 1e9,
        times[1] / times[0],
        bytes / times[2] / 1e9);
  }

  private static void overlap(Device device) {
    try (Stream copying = device.newStream();
        DeviceFloats x = device.floats(COPY_FLOATS);
        DeviceFloats arriving = device.floats(COPY_FLOATS);
        PinnedArray<float[]> pinned = PinnedArray.like(arriving)) {
      WorkloadsKernels kernels = WorkloadsKernels.on(device);
      Runnable compute =
          () ->
              IntStream.range(0, 25)
                  .forEach(i -> kernels.saxpy(Launch.over(COPY_FLOATS), 0.5f, x, x));
      Runnable copy = () -> copying.copy(pinned, arriving);
      double[] times =
          Workloads.medians(
              3,
              15,
              () -> seconds(waited(device.defaultStream(), compute)),
              () -> seconds(waited(copying, copy)),
              () ->
                  seconds(
                      waited(
                          copying,
                          waited(
                              device.defaultStream(),
                              () -> {
                                copy.run();
                                compute.run();
                              }))));
      System.out.printf(
          Locale.ROOT,
          "kernels %.1f ms, a pinned copy %.1f ms, both at once %.1f ms%n",
          times[0] * 1e3,
          times[1] * 1e3,
          times[2] * 1e3);
    }
  }

  private static Runnable waited(Stream stream, Runnable work) {
    return () -> {
      work.run();
      stream.synchronize();
    };
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
