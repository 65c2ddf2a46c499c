package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.Fence;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Acquire loads and release stores, and threads that wait for each other through them. */
class SignallingTest extends OnDevice {
  private final SignallingTestKernels kernels = SignallingTestKernels.on(DEVICE);

  /** Each thread waits for the one after it, in the array, the span and shared memory in turn. */
  @GpuKernel
  static void ints(int[][] flags, Span<Integer> span, int[][] data) {
    int[] shared = Shared.ints(41);
    int t = ThreadIdx.x();
    boolean last = t == BlockDim.x() - 1;
    while (!last && Atomics.loadAcquire(flags[1], t + 1) == 0) {
      Fence.block();
    }
    data[0][t] = data[0][t + 1] + 1;
    Atomics.storeRelease(flags[1], t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(span, t + 1) == 0) {
      Fence.block();
    }
    data[1][t] = data[1][t + 1] + 1;
    Atomics.storeRelease(span, t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(shared, t + 1) == 0) {
      Fence.block();
    }
    data[2][t] = data[2][t + 1] + 1;
    Atomics.storeRelease(shared, t, 1);
  }

  /** Each thread waits for the one after it, in the array, the span and shared memory in turn. */
  @GpuKernel
  static void longs(long[][] flags, Span<Long> span, int[][] data) {
    long[] shared = Shared.longs(41);
    int t = ThreadIdx.x();
    boolean last = t == BlockDim.x() - 1;
    while (!last && Atomics.loadAcquire(flags[1], t + 1) == 0) {
      Fence.block();
    }
    data[0][t] = data[0][t + 1] + 1;
    Atomics.storeRelease(flags[1], t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(span, t + 1) == 0) {
      Fence.block();
    }
    data[1][t] = data[1][t + 1] + 1;
    Atomics.storeRelease(span, t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(shared, t + 1) == 0) {
      Fence.block();
    }
    data[2][t] = data[2][t + 1] + 1;
    Atomics.storeRelease(shared, t, 1);
  }

  /** Each thread waits for the one after it, in the array, the span and shared memory in turn. */
  @GpuKernel
  static void floats(float[][] flags, Span<Float> span, int[][] data) {
    float[] shared = Shared.floats(41);
    int t = ThreadIdx.x();
    boolean last = t == BlockDim.x() - 1;
    while (!last && Atomics.loadAcquire(flags[1], t + 1) == 0) {
      Fence.block();
    }
    data[0][t] = data[0][t + 1] + 1;
    Atomics.storeRelease(flags[1], t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(span, t + 1) == 0) {
      Fence.block();
    }
    data[1][t] = data[1][t + 1] + 1;
    Atomics.storeRelease(span, t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(shared, t + 1) == 0) {
      Fence.block();
    }
    data[2][t] = data[2][t + 1] + 1;
    Atomics.storeRelease(shared, t, 1);
  }

  /** Each thread waits for the one after it, in the array, the span and shared memory in turn. */
  @GpuKernel
  static void doubles(double[][] flags, Span<Double> span, int[][] data) {
    double[] shared = Shared.doubles(41);
    int t = ThreadIdx.x();
    boolean last = t == BlockDim.x() - 1;
    while (!last && Atomics.loadAcquire(flags[1], t + 1) == 0) {
      Fence.block();
    }
    data[0][t] = data[0][t + 1] + 1;
    Atomics.storeRelease(flags[1], t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(span, t + 1) == 0) {
      Fence.block();
    }
    data[1][t] = data[1][t + 1] + 1;
    Atomics.storeRelease(span, t, 1);
    Block.sync();
    while (!last && Atomics.loadAcquire(shared, t + 1) == 0) {
      Fence.block();
    }
    data[2][t] = data[2][t + 1] + 1;
    Atomics.storeRelease(shared, t, 1);
  }

  @TestFactory
  List<DynamicTest> aReleasePublishesWhatCameBeforeIt() {
    Launch launch = Launch.grid(1).block(40);
    return List.of(
        chain("int", data -> kernels.ints(launch, new int[2][41], new int[41], data)),
        chain("long", data -> kernels.longs(launch, new long[2][41], new long[41], data)),
        chain("float", data -> kernels.floats(launch, new float[2][41], new float[41], data)),
        chain("double", data -> kernels.doubles(launch, new double[2][41], new double[41], data)));
  }

  private static DynamicTest chain(String type, Consumer<int[][]> launch) {
    return dynamicTest(
        type,
        () -> {
          int[][] data = new int[3][41];
          launch.accept(data);
          assertThat(Arrays.asList(data))
              .allSatisfy(
                  row ->
                      assertThat(row)
                          .containsExactly(IntStream.range(0, 41).map(t -> 40 - t).toArray()));
        });
  }

  @GpuKernel
  static void underLock(int[] lock, long[] counter) {
    while (Atomics.compareAndExchange(lock, 0, 0, 1) != 0) {
      Fence.block();
    }
    Fence.device();
    counter[0] = counter[0] + GlobalIdx.x();
    Atomics.storeRelease(lock, 0, 0);
  }

  @Test
  void aSpinLockExcludesAllOtherThreads() {
    long[] counter = new long[1];
    kernels.underLock(Launch.grid(8).block(40), new int[1], counter);
    assertThat(counter).containsExactly(319 * 320 / 2);
  }
}
