package dev.warpbean.examples;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.Random;

/**
 * Counts bytes with atomics: each block in its shared memory first, where they contend far less.
 */
public final class Histogram {
  private static final int BINS = 256;

  private Histogram() {}

  @GpuKernel(block = BINS)
  static void count(byte[] data, int[] counts) {
    int[] own = Shared.ints(BINS);
    for (long i = GlobalIdx.x(); i < data.length; i += (long) GridDim.x() * BINS) {
      Atomics.add(own, data[(int) i] & 0xFF, 1);
    }
    Block.sync();
    Atomics.add(counts, ThreadIdx.x(), own[ThreadIdx.x()]);
  }

  /** Counts on the device and in plain Java, and compares. */
  public static void main(String[] args) {
    Random random = new Random(1);
    byte[] data = new byte[1 << 20];
    int[] expected = new int[BINS];
    for (int i = 0; i < data.length; i++) {
      data[i] = (byte) random.nextGaussian(128, 20);
      expected[data[i] & 0xFF]++;
    }
    try (Device device = Devices.open(Histogram.class)) {
      int[] counts = new int[BINS];
      HistogramKernels.on(device).count(Launch.grid(device.info().multiprocessors()), data, counts);
      if (!Arrays.equals(counts, expected)) {
        throw new IllegalStateException("The kernel's counts differ from plain Java's.");
      }
      System.out.printf(
          "%s: %d of %d bytes are 128, as in plain Java.%n",
          device.name(), counts[128], data.length);
    }
  }
}
