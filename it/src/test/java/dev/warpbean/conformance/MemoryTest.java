package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.ArrayFactory;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.DeviceShorts;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.OutOfDeviceMemoryException;
import dev.warpbean.runtime.Stream;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Views, fills, closing, leaks and running out. */
class MemoryTest extends OnDevice {
  private static final StepsKernels STEPS = StepsKernels.on(DEVICE);

  record Odd(byte a, byte b, byte c) {}

  @GpuKernel
  static void fillRows(int[][] rows, Span<Integer> same, Odd unused) {
    rows[GlobalIdx.x()][0] += 100;
    same.set(GlobalIdx.x() * (long) rows[0].length + 1, rows[GlobalIdx.x()][0]);
  }

  @GpuKernel
  static void increment(int[] cell) {
    Atomics.add(cell, 0, 1);
  }

  @Test
  void viewsShareTheirArraysElements() {
    try (DeviceInts x = DEVICE.copyOf(Steps.counting(12))) {
      DeviceInts rows = x.reshape(4, 3).slice(1, 3);
      assertThat(rows.toArray2D()).isDeepEqualTo(new int[][] {{3, 4, 5}, {6, 7, 8}});
      MemoryTestKernels.on(DEVICE)
          .fillRows(Launch.grid(1).block(2), rows, rows, new Odd((byte) 0, (byte) 0, (byte) 0));
      STEPS.add(Launch.over(2), 1000, x.slice(0, 2), x.slice(10, 12));
      x.slice(1, 3).copyFrom(new int[] {-1, -2});
      assertThat(x.toArray()).containsExactly(0, -1, -2, 103, 103, 5, 106, 106, 8, 9, 1000, 1001);
      assertThat(x.reshape(1, 2, 1, 3, 2, 1).slice(0, 1).toArray()).isEqualTo(x.toArray());

      STEPS.add(Launch.over(3), 1, x.slice(0, 2), x.slice(4, 7));
      assertOutOfBounds(DEVICE::synchronize, 2, 2);
      STEPS.add(Launch.over(1), 1, x.slice(12, 12), x.slice(0, 1));
      assertOutOfBounds(DEVICE::synchronize, 0, 0);
    }
  }

  @Test
  void twoStreamsCanUpdateOneSliceAtomically() {
    try (DeviceInts cells = DEVICE.ints(3);
        Stream other = DEVICE.newStream()) {
      for (int i = 0; i < 200; i++) {
        MemoryTestKernels.on(other).increment(Launch.grid(2).block(32), cells.slice(1, 2));
        MemoryTestKernels.on(DEVICE).increment(Launch.grid(2).block(32), cells.slice(1, 3));
      }
      assertThat(cells.toArray()).containsExactly(0, 2 * 200 * 64, 0);
    }
  }

  @GpuKernel
  static void slowlyWriteFirst(int rounds, long[][] rows) {
    Steps.delay(rounds, rows[0]);
  }

  @Test
  void aKernelOnAViewUndoesNoFillOfOtherElements() {
    try (DeviceLongs x = DEVICE.longs(4);
        DeviceLongs state = DEVICE.longs(1);
        Stream other = DEVICE.newStream()) {
      MemoryTestKernels.on(DEVICE).slowlyWriteFirst(ONE, Steps.SLOW, x.reshape(2, 2));
      StepsKernels.on(other).delay(ONE, Steps.SLOW / 10, state);
      x.slice(2, 4).fill(7, other);
      assertThat(x.toArray()).endsWith(0, 7, 7);
    }
  }

  @Test
  void aLoopFarAheadOfItsStreamNeedsLittleMemory() {
    // More than the JVM's heap in all.
    int length = 10_000_000;
    try (DeviceLongs state = DEVICE.longs(1)) {
      STEPS.delay(ONE, 10 * Steps.SLOW, state);
      DeviceInts x = DEVICE.ints(length);
      for (int i = 0; i < 120; i++) {
        try (DeviceInts before = x) {
          x = DEVICE.ints(length);
          STEPS.add(ONE, 1, before, x);
        }
      }
      assertThat(x.slice(0, 1).toArray()).containsExactly(120);
      x.close();
    }
  }

  @Test
  void sizesAreChecked() {
    try (DeviceInts x = DEVICE.ints(4, 3);
        DeviceInts flat = DEVICE.ints(10)) {
      assertThatThrownBy(() -> x.slice(2, 5))
          .isInstanceOf(IndexOutOfBoundsException.class)
          .hasMessage("The slice [2, 5) is not within DeviceInts[4, 3].");
      assertThatThrownBy(() -> x.slice(3, 2)).isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> x.slice(-1, 1L << 32)).isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> x.reshape(5, 2))
          .hasMessage("Shape [5, 2] has 10 elements, but DeviceInts[4, 3] has 12.");
      assertThatThrownBy(() -> x.reshape(1, 1, 1, 1, 1, 1, 12))
          .hasMessageContaining("at most 6 dimensions");
      assertThatThrownBy(() -> x.copyFrom(flat))
          .hasMessageContainingAll("has 10 elements", "has 12");
      assertThatThrownBy(() -> x.slice(0, 1).copyTo(new int[4]))
          .hasMessageContainingAll("has 4 elements", "has 3");
      assertThatThrownBy(() -> STEPS.add(ONE, 1, flat.slice(0, 5), flat.slice(4, 9)))
          .hasMessageContainingAll("'to'", "another view of elements of argument 'from'");
    }
  }

  @Test
  void anyTypeCanBeFilled() {
    Odd odd = new Odd((byte) 1, (byte) -2, (byte) 3);
    try (DeviceDoubles doubles = DEVICE.doubles(1003);
        DeviceShorts shorts = DEVICE.shorts(7, 3);
        DeviceBooleans flags = DEVICE.booleans(3);
        DeviceRecords<Odd> records = DEVICE.records(MemoryTestKernels.ODD, 1000)) {
      doubles.slice(1, 1002).fill(Math.PI);
      shorts.fill((short) -300, DEVICE.defaultStream());
      flags.slice(1, 3).fill(true);
      records.slice(1, 1000).fill(odd);
      records.slice(0, 0).fill(odd);
      assertThat(doubles.toArray())
          .isEqualTo(
              IntStream.range(0, 1003).mapToDouble(i -> i % 1002 == 0 ? 0 : Math.PI).toArray());
      assertThat(shorts.toArray()).hasSize(21).containsOnly(-300);
      assertThat(flags.toArray()).containsExactly(false, true, true);
      assertThat(records.toArray())
          .startsWith(new Odd((byte) 0, (byte) 0, (byte) 0))
          .filteredOn(odd::equals)
          .hasSize(999);
      assertThatThrownBy(() -> records.fill(null)).hasMessage("The value is null.");
    }
  }

  @Test
  void closingEndsAnArrayAndItsViewsButAViewEndsOnlyItself() {
    DeviceInts x = DEVICE.ints(4);
    DeviceInts kept = x.slice(0, 2);
    DeviceInts closed = x.slice(2, 4);
    closed.close();
    assertThatThrownBy(closed::toArray)
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("The array is closed.");
    assertThat(x.toArray()).containsOnly(0);
    x.close();
    x.close();
    for (Runnable use :
        List.<Runnable>of(
            kept::toArray,
            () -> x.slice(0, 1),
            () -> x.fill(1),
            () -> STEPS.add(ONE, 1, kept, kept),
            () -> STEPS.twice(kept),
            () -> DEVICE.defaultStream().copy(x, x))) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageEndingWith("is closed.");
    }
  }

  @Test
  void memoryThatAStreamStillUsesGoesToNoOneTooEarly() {
    int length = 100_000;
    try (Stream slow = DEVICE.newStream();
        Stream fast = DEVICE.newStream();
        DeviceLongs state = DEVICE.longs(1);
        DeviceInts result = DEVICE.ints(length)) {
      StepsKernels onSlow = StepsKernels.on(slow);
      DeviceInts input = DEVICE.copyOf(Steps.counting(length));
      onSlow.delay(ONE, Steps.SLOW, state);
      onSlow.add(Steps.all(result), 0, input, result);
      input.close();
      // One made on the slow stream may have that very memory, and is used on the fast one all the
      // same.
      for (ArrayFactory factory : List.of(fast, DEVICE, slow)) {
        try (DeviceInts next = factory.ints(length)) {
          StepsKernels.on(fast).add(Steps.all(next), -7, next, next);
          assertThat(next.toArray()).containsOnly(-7);
        }
      }
      assertThat(result.toArray()).isEqualTo(Steps.counting(length));
    }
  }

  @Test
  void aLoopOfAllocationsReusesItsMemoryAndAlwaysGetsZeros() {
    try (Device device = open();
        DeviceInts total = device.ints(1000)) {
      StepsKernels kernels = StepsKernels.on(device);
      for (int i = 0; i < 500; i++) {
        try (DeviceInts fresh = device.ints(1000)) {
          kernels.add(Steps.all(fresh), i, fresh, fresh);
          kernels.add(Steps.all(fresh), 0, fresh, total);
        }
      }
      assertThat(total.toArray()).containsOnly(499);
      assertThat(device.memory().heldBytes() + device.memory().cachedBytes())
          .isBetween(4000L, 3 * 4096L);
      device.trim();
      assertThat(device.memory().cachedBytes()).isZero();
    }
  }

  @Test
  void aLeakedArrayIsReclaimedAndLoggedButNotWhileAViewOfItLives() throws InterruptedException {
    List<String> messages = new CopyOnWriteArrayList<>();
    Handler handler =
        new Handler() {
          @Override
          public void publish(LogRecord entry) {
            messages.add(entry.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    Logger logger = Logger.getLogger("dev.warpbean");
    logger.addHandler(handler);
    try (Device device = open()) {
      DeviceInts view = device.copyOf(Steps.counting(128)).slice(5, 6);
      long held = device.memory().heldBytes();
      assertThat(device.chars(12_345).length()).isEqualTo(12_345);
      while (messages.stream().noneMatch(message -> message.contains("char[12345]"))) {
        System.gc();
        Thread.sleep(10);
      }
      assertThat(messages)
          .anyMatch(message -> message.contains("never closed") && message.contains("24690 bytes"));
      assertThat(device.memory().heldBytes()).isEqualTo(held);
      assertThat(view.toArray()).containsExactly(5);
    } finally {
      logger.removeHandler(handler);
    }
  }

  @Test
  void runningOutSaysHowMuchAndDoesNoHarm() {
    try (Device device = open();
        DeviceInts held = device.ints(1024)) {
      long asked = device.info().memoryBytes() - 1;
      OutOfDeviceMemoryException full =
          catchThrowableOfType(
              OutOfDeviceMemoryException.class,
              () -> device.bytes(device.isGpu() ? asked : asked + 2));
      assertThat(full.usage().heldBytes()).isEqualTo(4096);
      assertThat(full)
          .hasMessageContainingAll(
              "asked for " + full.askedBytes(), "4096 held", full.usage().freeBytes() + " free");
      assertThatThrownBy(() -> device.longs(Long.MAX_VALUE / 2))
          .isInstanceOf(OutOfDeviceMemoryException.class);
      held.fill(3);
      assertThat(StepsKernels.on(device).sum(0, held)).isEqualTo(3072);
    }
  }

  @Test
  void theCacheGivesWayToALargerArray() {
    assumeTrue(DEVICE.isGpu(), "only a GPU has a cache");
    try (Device first = open();
        Device second = open()) {
      long most = first.memory().freeBytes() * 6 / 10;
      first.bytes(most).close();
      assertThat(first.memory().cachedBytes()).isGreaterThanOrEqualTo(most);
      second.bytes(most + (64 << 20)).close();
      assertThat(first.memory().cachedBytes()).isZero();
    }
  }

  @Test
  void offsetsPastFourGibibytesAreExact() {
    assumeTrue(DEVICE.isGpu(), "the JVM's heap is too small; MapTest passes 2^31 elements there");
    long length = (1L << 31) + 10;
    try (DeviceLongs big = DEVICE.longs(length);
        DeviceLongs copy = DEVICE.longs(length)) {
      big.fill(0x1_0000_0002L);
      big.slice(length - 2, length).copyFrom(new long[] {7, 8});
      copy.copyFrom(big);
      assertThat(copy.slice(length - 3, length).toArray()).containsExactly(0x1_0000_0002L, 7, 8);
      assertThatThrownBy(copy::toArray).hasMessageContaining("Copy it in slices");
    }
  }
}
