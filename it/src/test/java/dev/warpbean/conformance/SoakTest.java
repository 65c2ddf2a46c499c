package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.MemoryUsage;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Many threads, each with its own stream, doing everything at once. A GPU does a million
 * operations.
 */
class SoakTest extends OnDevice {
  private static final int THREADS = 32;
  private static final int OPERATIONS = DEVICE.isGpu() ? 1_000_000 : 80_000;
  private static final int ROUNDS = 4;
  private static final int MOST_LENGTH = 2048;

  private final AtomicLong launches = new AtomicLong();
  private final AtomicLong allocations = new AtomicLong();
  private final AtomicLong copies = new AtomicLong();
  private final AtomicLong faults = new AtomicLong();

  private record Footprint(MemoryUsage device, long heap) {}

  @Test
  void resultsAreRightFaultsStayWithTheirThreadsAndMemoryEndsFlat() {
    long start = System.nanoTime();
    try (Device device = open()) {
      List<Footprint> after =
          IntStream.rangeClosed(1, ROUNDS).mapToObj(round -> round(device, round)).toList();
      System.out.printf(
          Locale.ROOT,
          "soak: %s launches, %s allocations, %s copies, %s faults in %.1f s%n",
          launches,
          allocations,
          copies,
          faults,
          (System.nanoTime() - start) / 1e9);
      after.forEach(footprint -> System.out.println("soak: " + footprint));
      Footprint warm = after.get(0);
      Footprint last = after.get(ROUNDS - 1);
      assertThat(faults.get()).isEqualTo(launches.get() / 1000).isPositive();
      assertThat(last.device.heldBytes() + last.device.cachedBytes()).isZero();
      assertThat(last.device.pinnedBytes()).isZero();
      assertThat(last.heap).isLessThan(warm.heap + (1 << 20));
      if (device.isGpu()) {
        assertThat(last.device.freeBytes())
            .isGreaterThanOrEqualTo(warm.device.freeBytes() - (4 << 20));
      }
    }
  }

  private Footprint round(Device device, int round) {
    IntStream.range(0, THREADS)
        .mapToObj(
            thread ->
                CompletableFuture.runAsync(
                    () ->
                        new Worker(device, round * THREADS + thread)
                            .run(OPERATIONS / ROUNDS * round),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(device.memory().pinnedBytes()).isLessThanOrEqualTo(64 << 20);
    device.trim();
    System.gc();
    return new Footprint(
        device.memory(), ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  private final class Worker {
    private final Device device;
    private final int tag;
    private final Random random;
    private final Stream stream;
    private final StepsKernels kernels;
    private int unreportedFaults;

    Worker(Device device, int tag) {
      this.device = device;
      this.tag = tag;
      this.random = new Random(tag);
      this.stream = device.newStream(tag % 3);
      this.kernels = StepsKernels.on(stream);
    }

    void run(long untilOperations) {
      try (stream;
          DeviceInts model = stream.ints(MOST_LENGTH);
          PinnedArray<int[]> pinned = PinnedArray.like(model)) {
        while (launches.get() + allocations.get() + copies.get() < untilOperations) {
          chain(pinned.slice(0, 1 + random.nextInt(MOST_LENGTH)));
        }
      }
    }

    /**
     * Sends values through a few arrays, each closed while the stream still needs it, and checks
     * them.
     */
    private void chain(PinnedArray<int[]> pinned) {
      int[] expected = random.ints(pinned.length()).toArray();
      DeviceInts current =
          random.nextBoolean() ? device.copyOf(expected) : throughPinned(expected, pinned);
      allocations.incrementAndGet();
      copies.incrementAndGet();
      for (int steps = random.nextInt(8); steps >= 0; steps--) {
        DeviceInts next = step(current, expected);
        allocations.incrementAndGet();
        current.close();
        current = next;
      }
      stream.copy(current, pinned);
      copies.addAndGet(2);
      awaitOwnFaults();
      assertThat(Arrays.mismatch(pinned.toArray(), expected)).isEqualTo(-1);
      assertThat(Arrays.mismatch(current.toArray(), expected)).isEqualTo(-1);
      current.close();
    }

    private DeviceInts throughPinned(int[] values, PinnedArray<int[]> pinned) {
      DeviceInts array = stream.ints(values.length);
      pinned.copyFrom(values);
      stream.copy(pinned, array);
      return array;
    }

    private DeviceInts step(DeviceInts from, int[] expected) {
      int choice = random.nextInt(5);
      if (choice == 0) {
        DeviceInts to = device.ints(expected.length);
        stream.copy(from, to);
        copies.incrementAndGet();
        return to;
      }
      countLaunch();
      if (choice == 1) {
        Arrays.setAll(expected, i -> Steps.twice(expected[i]));
        return kernels.twice(from);
      } else if (choice == 2) {
        Arrays.setAll(expected, i -> i == 0 ? expected[0] : expected[i - 1] + expected[i]);
        return kernels.sumInclusiveScan(0, from);
      }
      DeviceInts to = (choice == 3 ? device : stream).ints(expected.length);
      kernels.add(Steps.all(to), tag, from, to);
      Arrays.setAll(expected, i -> expected[i] + tag);
      return to;
    }

    private void countLaunch() {
      if (launches.incrementAndGet() % 1000 == 0) {
        kernels.fail(Launch.over(64), tag);
        unreportedFaults++;
      }
    }

    private void awaitOwnFaults() {
      Runnable wait = random.nextInt(4) == 0 ? stream.whenDone()::join : stream::synchronize;
      Throwable thrown = catchThrowableOfType(RuntimeException.class, wait::run);
      List<Throwable> all = new ArrayList<>();
      if (thrown != null) {
        all.add(thrown instanceof CompletionException ? thrown.getCause() : thrown);
        all.addAll(List.of(all.get(0).getSuppressed()));
      }
      assertThat(all)
          .hasSize(unreportedFaults)
          .allSatisfy(
              fault ->
                  assertThat(fault)
                      .isInstanceOf(KernelException.class)
                      .hasRootCauseMessage("tag " + tag));
      faults.addAndGet(unreportedFaults);
      unreportedFaults = 0;
    }
  }
}
