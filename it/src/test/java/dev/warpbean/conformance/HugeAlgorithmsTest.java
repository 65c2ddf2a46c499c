package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.device.GpuRandom;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceShorts;
import dev.warpbean.runtime.Temporaries;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** More elements than an int can count, which only a large GPU has the memory and the speed for. */
class HugeAlgorithmsTest extends OnDevice {
  private static final long LENGTH = (1L << 31) + 4099;

  private final Algorithms gpu = Algorithms.on(DEVICE);
  private final Temporaries room = DEVICE.defaultStream().temporaries();

  @AfterEach
  void closeArrays() {
    room.close();
  }

  @GpuReduce(grouped = true)
  static long add(long a, long b) {
    return a + b;
  }

  @GpuMap(reducedBy = "add")
  static long descent(@GpuMap.Index long index, int key, Span<Integer> keys) {
    return index > 0 && keys.get(index - 1) > key ? 1 : 0;
  }

  @GpuMap(reducedBy = "add")
  static long one(int unused) {
    return 1;
  }

  @GpuMap
  static short lowBits(int key) {
    return (short) key;
  }

  @GpuMap(reducedBy = "add")
  static long mismatch(int key, short lowBits) {
    return (short) key == lowBits ? 0 : 1;
  }

  @GpuMap
  static boolean isPositive(int key) {
    return key > 0;
  }

  @Test
  void theyAgreeWithEachOther() {
    assumeTrue(
        DEVICE.isGpu() && DEVICE.info().memoryBytes() > 75L << 30, "It needs a GPU with 75 GiB.");
    HugeAlgorithmsTestKernels kernels = HugeAlgorithmsTestKernels.on(DEVICE);
    DeviceInts keys = room.ints(LENGTH);
    gpu.fillUniform(keys, 0, 1_000_000, 1, 1);
    int late = gpu.nth(keys, LENGTH - 5000);
    long zeros;
    try (DeviceLongs counts = gpu.histogram(keys, 1_000_000);
        DeviceLongs sums = kernels.addOfOneByGroup(1_000_000, keys, 0, keys)) {
      assertThat(sums.toArray()).isEqualTo(counts.toArray());
      assertThat(kernels.add(0, counts)).isEqualTo(LENGTH);
      zeros = counts.toArray()[0];
    }
    try (DeviceBooleans mask = kernels.isPositive(keys);
        DeviceInts kept = gpu.filter(keys, mask)) {
      assertThat(kept.length()).isEqualTo(LENGTH - zeros);
      assertThat(kept.slice(kept.length() - 9, kept.length()).toArray())
          .isEqualTo(keys.slice(LENGTH - 9, LENGTH).toArray());
    }
    try (DeviceShorts values = kernels.lowBits(keys)) {
      gpu.sort(keys, values);
      assertThat(kernels.addOfMismatch(0, keys, values)).isZero();
    }
    assertThat(kernels.addOfDescent(0, keys, keys)).isZero();
    assertThat(keys.slice(LENGTH - 5000, LENGTH - 4999).toArray()).containsExactly(late);
    DeviceFloats floats = keys.reinterpret().floats(LENGTH);
    gpu.fillUniform(floats, 1, 2);
    assertThat(floats.slice(LENGTH - 3, LENGTH - 2).toArray())
        .containsExactly(new GpuRandom(1, 2, LENGTH / 4).nextFloat());
  }
}
