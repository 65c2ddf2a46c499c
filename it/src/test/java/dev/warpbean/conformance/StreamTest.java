package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Streams, events, threads, and closing. */
class StreamTest extends OnDevice {
  /** Long enough that work which did not wait for it would finish first. */
  private static final int SLOW = 20_000_000;

  @GpuKernel
  static void churn(int rounds, long[] from, long[] to) {
    long state = from[0];
    for (int i = 0; i < rounds; i++) {
      state = state * 6364136223846793005L + 1442695040888963407L ^ state >>> 29;
    }
    to[0] = state;
  }

  private static long churned(int rounds, long start) {
    long[] cell = {start};
    churn(rounds, cell, cell);
    return cell[0];
  }

  @Test
  void anEventOrdersTwoStreams() {
    try (Stream first = DEVICE.newStream();
        Stream second = DEVICE.newStream();
        DeviceLongs a = DEVICE.copyOf(new long[] {1});
        DeviceLongs b = DEVICE.longs(1);
        DeviceLongs c = DEVICE.longs(1);
        Event start = first.record()) {
      StreamTestKernels onSecond = StreamTestKernels.on(second);
      StreamTestKernels.on(first).churn(ONE, SLOW, a, b);
      try (Event written = first.record()) {
        second.waitFor(written);
        onSecond.churn(ONE, 1, b, c);
        second.synchronize();
        assertThat(written.isDone()).isTrue();
        assertThat(written.elapsedSince(start)).isPositive();
      }
      assertThat(c.toArray()).containsExactly(churned(SLOW + 1, 1));
    }
  }

  @Test
  void copiesAndCloseWaitForTheStreamsThatUseAnArray() {
    try (Stream stream = DEVICE.newStream();
        DeviceLongs a = DEVICE.copyOf(new long[] {1});
        DeviceLongs b = DEVICE.longs(1);
        DeviceLongs c = DEVICE.longs(1)) {
      StreamTestKernels kernels = StreamTestKernels.on(stream);
      kernels.churn(ONE, SLOW, a, b);
      assertThat(b.toArray()).containsExactly(churned(SLOW, 1));

      kernels.churn(ONE, SLOW, b, b);
      kernels.churn(ONE, 0, a, c);
      a.copyFrom(new long[] {2});
      assertThat(c.toArray()).containsExactly(1);

      DeviceLongs input = DEVICE.copyOf(new long[] {3});
      kernels.churn(ONE, SLOW, b, b);
      kernels.churn(ONE, 0, input, c);
      input.close();
      try (DeviceLongs reused = DEVICE.copyOf(new long[] {4})) {
        assertThat(List.of(c.toArray()[0], reused.toArray()[0])).containsExactly(3L, 4L);
      }
    }
  }

  @Test
  void anyThreadMayAllocateLaunchReadAndClose() throws ReflectiveOperationException {
    StreamTestKernels kernels = StreamTestKernels.on(DEVICE);
    // Virtual threads also move between the system's threads.
    Executor newThread =
        Runtime.version().feature() >= 21
            ? (Executor) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : task -> new Thread(task).start();
    List<CompletableFuture<Long>> results =
        LongStream.range(0, 16)
            .mapToObj(
                start ->
                    CompletableFuture.supplyAsync(
                            () -> DEVICE.copyOf(new long[] {start}), newThread)
                        .thenApplyAsync(
                            cell -> {
                              IntStream.range(0, 50)
                                  .forEach(i -> kernels.churn(ONE, 2, cell, cell));
                              return cell;
                            },
                            newThread)
                        .thenApplyAsync(
                            cell -> {
                              try (cell) {
                                return cell.toArray()[0];
                              }
                            },
                            newThread))
            .toList();
    assertThat(results.stream().map(CompletableFuture::join))
        .containsExactlyElementsOf(
            LongStream.range(0, 16).map(start -> churned(100, start)).boxed().toList());
  }

  @Test
  void aFaultBelongsToItsStreamAndComesOutOnce() {
    try (Stream bad = DEVICE.newStream();
        Stream good = DEVICE.newStream();
        DeviceLongs empty = DEVICE.longs(0);
        DeviceLongs cell = DEVICE.longs(1);
        DeviceLongs other = DEVICE.longs(1);
        Event before = bad.record()) {
      StreamTestKernels.on(bad).churn(ONE, 1, empty, empty);
      StreamTestKernels.on(bad).churn(ONE, 5000, other, other);
      StreamTestKernels.on(good).churn(ONE, 1, cell, cell);
      good.synchronize();
      before.synchronize();
      assertOutOfBounds(bad::synchronize, 0, 0);
      bad.synchronize();
      assertThat(List.of(cell.toArray()[0], other.toArray()[0]))
          .containsExactly(churned(1, 0), churned(5000, 0));
    }
  }

  @Test
  void manyFaultsMakeOneExceptionAndNoneIsLostAtClose() {
    Device device = open();
    DeviceLongs empty = device.longs(0);
    Stream stream = device.newStream();
    StreamTestKernels kernels = StreamTestKernels.on(stream);
    DeviceLongs unused = device.longs(1);
    kernels.churn(ONE, 1, unused, unused);
    Event beforeTheFaults = stream.record();
    IntStream.range(0, 20).forEach(i -> kernels.churn(ONE, 1, empty, empty));
    beforeTheFaults.synchronize();
    kernels.churn(Launch.over(0), 1, unused, unused);
    assertThat(unused.toArray()).containsExactly(churned(1, 0));
    assertThat(faultOf(device::synchronize).getSuppressed()).hasSize(7);
    device.synchronize();
    kernels.churn(ONE, 1, empty, empty);
    assertOutOfBounds(device::close, 0, 0);
    device.close();
    assertThatThrownBy(() -> kernels.churn(ONE, 1, empty, empty))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> device.longs(1))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("The device is closed.");
    assertThatThrownBy(empty::toArray).hasMessage("The array is closed.");
  }
}
