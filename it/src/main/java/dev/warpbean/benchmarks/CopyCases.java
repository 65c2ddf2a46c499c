package dev.warpbean.benchmarks;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntSupplier;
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
    Stream stream = contest.stream;
    float[] values = Samples.random(LENGTH, 1);
    float[] back = new float[LENGTH];
    Pointer locked = new Pointer();
    try (DeviceFloats ours = stream.floats(LENGTH);
        DeviceFloats theirs = stream.floats(LENGTH);
        PinnedArray<float[]> pinned = PinnedArray.like(ours)) {
      CUdeviceptr raw = new CUdeviceptr().withByteOffset(theirs.address(stream));
      compare(
          contest,
          "Java array to the device",
          () -> ours.copyFrom(values),
          "plain JCuda",
          () -> JCudaDriver.cuMemcpyHtoD(raw, Pointer.to(values), BYTES));
      Baselines.check(JCudaDriver.cuMemAllocHost(locked, BYTES));
      compare(
          contest,
          "pinned array to the host",
          () -> stream.copy(ours, pinned),
          "pinned JCuda",
          () -> JCudaDriver.cuMemcpyDtoH(locked, raw, BYTES));
      ours.fill(0);
      compare(
          contest,
          "pinned array to the device",
          () -> stream.copy(pinned, ours),
          "pinned JCuda",
          () -> JCudaDriver.cuMemcpyHtoD(raw, locked, BYTES));
      Baselines.check(JCudaDriver.cuMemFreeHost(locked));
      compare(
          contest,
          "Java array to the host",
          () -> ours.copyTo(back),
          "plain JCuda",
          () -> JCudaDriver.cuMemcpyDtoH(Pointer.to(values), raw, BYTES));
      if (!Arrays.equals(back, Samples.random(LENGTH, 1)) || !Arrays.equals(back, values)) {
        throw new IllegalStateException("The values did not come back.");
      }
      files(contest, ours, values);
      overlap(contest, ours, theirs, pinned);
    }
  }

  /** The file has just been written, so the system has it in memory. */
  private static void files(Contest contest, DeviceFloats array, float[] values) {
    try (FileChannel file =
        FileChannel.open(Files.createTempFile("warpbean", null), READ, WRITE, DELETE_ON_CLOSE)) {
      array.copyTo(file, 0);
      array.fill(0);
      Runnable read =
          () -> {
            try {
              array.copyFrom(file, 0);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      read.run();
      if (!Arrays.equals(array.toArray(), values)) {
        throw new IllegalStateException("The values did not come back from the file.");
      }
      report(
          contest,
          "file to the device",
          () -> Samples.millis(read),
          "a Java array",
          () -> Samples.millis(() -> array.copyFrom(values)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void compare(
      Contest contest, String name, Runnable ours, String rivalName, IntSupplier rival) {
    report(
        contest,
        name,
        () -> millis(ours, contest.stream),
        rivalName,
        () -> Samples.millis(() -> Baselines.check(rival.getAsInt())));
  }

  private static void report(
      Contest contest, String name, DoubleSupplier ours, String rivalName, DoubleSupplier rival) {
    double[] millis = Samples.medians(3, 15, ours, rival);
    contest.results.add(
        Group.COPIES, new Label(name, LENGTH + " floats"), millis[0], rivalName, millis[1], "ms");
  }

  private static void overlap(
      Contest contest, DeviceFloats x, DeviceFloats arriving, PinnedArray<float[]> pinned) {
    Stream stream = contest.stream;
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
      report(
          contest,
          "a copy beside kernels, on two streams",
          copyOn.apply(copying),
          "on one",
          copyOn.apply(stream));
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
