package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** Times copies of 512 MB between the host and the device. */
final class CopyCases {
  private static final int LENGTH = 128_000_000;
  private static final long BYTES = (long) LENGTH * Float.BYTES;

  private CopyCases() {}

  static void run(Contest contest) {
    Stream stream = contest.stream();
    float[] values = Samples.random(LENGTH, 1);
    float[] back = new float[LENGTH];
    try (DeviceFloats ours = stream.floats(LENGTH);
        DeviceFloats theirs = stream.floats(LENGTH);
        PinnedArray<float[]> pinned = PinnedArray.like(ours)) {
      CUdeviceptr raw = new CUdeviceptr().withByteOffset(theirs.address(stream));
      compare(
          contest,
          "to the device",
          () -> ours.copyFrom(values),
          () -> stream.copy(pinned, theirs),
          () -> Baselines.check(JCudaDriver.cuMemcpyHtoD(raw, Pointer.to(values), BYTES)));
      compare(
          contest,
          "to the host",
          () -> ours.copyTo(back),
          () -> stream.copy(theirs, pinned),
          () -> Baselines.check(JCudaDriver.cuMemcpyDtoH(Pointer.to(values), raw, BYTES)));
      if (!Arrays.equals(back, Samples.random(LENGTH, 1))) {
        throw new IllegalStateException("The values did not come back.");
      }
      overlap(contest, ours, theirs, pinned);
    }
  }

  private static void compare(
      Contest contest, String direction, Runnable staged, Runnable pinned, Runnable plain) {
    Stream stream = contest.stream();
    double[] millis =
        Samples.medians(
            3,
            15,
            () -> Samples.millis(staged),
            () -> millis(pinned, stream),
            () -> Samples.millis(plain));
    contest
        .results()
        .add(
            Results.Group.COPIES,
            "Java array " + direction,
            millis[0],
            "plain JCuda",
            millis[2],
            "ms");
    contest
        .results()
        .add(
            Results.Group.COPIES,
            "pinned array " + direction,
            millis[1],
            "plain JCuda",
            millis[2],
            "ms");
  }

  private static void overlap(
      Contest contest, DeviceFloats x, DeviceFloats arriving, PinnedArray<float[]> pinned) {
    Stream stream = contest.stream();
    MemoryBoundKernels kernels = MemoryBoundKernels.on(stream);
    Runnable compute =
        () -> IntStream.range(0, 25).forEach(i -> kernels.saxpy(Launch.over(LENGTH), 0.5f, x, x));
    try (Stream copying = stream.device().newStream()) {
      Function<Stream, DoubleSupplier> copyOn =
          other ->
              () ->
                  millis(
                      () -> {
                        other.copy(pinned, arriving);
                        compute.run();
                      },
                      other,
                      stream);
      double[] millis = Samples.medians(3, 15, copyOn.apply(copying), copyOn.apply(stream));
      contest
          .results()
          .add(
              Results.Group.COPIES,
              "a copy beside kernels, on two streams",
              millis[0],
              "on one",
              millis[1],
              "ms");
    }
  }

  private static double millis(Runnable queue, Stream... streams) {
    return Samples.millis(
        () -> {
          queue.run();
          List.of(streams).forEach(Stream::synchronize);
        });
  }
}
