package dev.warpbean.conformance;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;
import java.util.stream.IntStream;

/** Small kernels for the tests of the runtime itself. */
final class Steps {
  /** Long enough that work which did not wait for it would finish first. */
  static final int SLOW = 20_000_000;

  private Steps() {}

  @GpuKernel
  static void add(int amount, int[] from, int[] to) {
    int i = GlobalIdx.x();
    if (i < to.length) {
      to[i] = from[i] + amount;
    }
  }

  /** Fails with its tag in the message. */
  @GpuKernel
  static void fail(int tag) {
    throw new IllegalStateException("tag " + tag);
  }

  @GpuKernel
  static void delay(int rounds, long[] state) {
    long value = state[0];
    for (int i = 0; i < rounds; i++) {
      value = value * 6364136223846793005L + 1442695040888963407L ^ value >>> 29;
    }
    state[0] = value;
  }

  @GpuMap
  static int twice(int value) {
    return 2 * value;
  }

  @GpuReduce
  static int sum(int a, int b) {
    return a + b;
  }

  static Launch all(DeviceInts array) {
    return Launch.over(array.length());
  }

  static int[] counting(int length) {
    return IntStream.range(0, length).toArray();
  }
}
