package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Grid;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Launch shapes, and the launches that are refused. */
class LaunchTest extends OnDevice {
  private final LaunchTestKernels kernels = LaunchTestKernels.on(DEVICE);

  @GpuKernel
  static void count(int[][][] cells) {
    int x = GlobalIdx.x();
    int y = GlobalIdx.y();
    int z = GlobalIdx.z();
    if (z < cells.length && y < cells[z].length && x < cells[z][y].length) {
      cells[z][y][x]++;
    }
  }

  @GpuKernel
  static void lastThread(int[] out) {
    boolean lastInBlock =
        ThreadIdx.x() == BlockDim.x() - 1
            && ThreadIdx.y() == BlockDim.y() - 1
            && ThreadIdx.z() == BlockDim.z() - 1;
    if (lastInBlock
        && BlockIdx.x() == GridDim.x() - 1
        && BlockIdx.y() == GridDim.y() - 1
        && BlockIdx.z() == GridDim.z() - 1) {
      int[] sizes = {
        GridDim.x(), GridDim.y(), GridDim.z(), BlockDim.x(), BlockDim.y(), BlockDim.z()
      };
      for (int i = 0; i < 6; i++) {
        out[i] += sizes[i];
      }
    }
  }

  @GpuKernel(block = {8, 4})
  static void declared(int[] out) {
    lastThread(out);
  }

  @GpuKernel
  static void nothing() {}

  @GpuKernel
  static void syncsGrid() {
    Grid.sync();
  }

  @GpuKernel
  static void thirtyFour(
      byte p0,
      long p1,
      short p2,
      double p3,
      int p4,
      float p5,
      byte p6,
      long p7,
      short p8,
      double p9,
      int p10,
      float p11,
      byte p12,
      long p13,
      short p14,
      double p15,
      int p16,
      float p17,
      byte p18,
      long p19,
      short p20,
      double p21,
      int p22,
      float p23,
      byte p24,
      long p25,
      short p26,
      double p27,
      int p28,
      float p29,
      byte p30,
      long p31,
      short p32,
      double[] out) {
    double[] all = {
      p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, p20,
      p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31, p32
    };
    for (int i = 0; i < all.length; i++) {
      out[i] = all[i];
    }
  }

  @Test
  void thirtyFourParametersArrive() {
    double[] out = new double[33];
    kernels.thirtyFour(
        ONE,
        (byte) 0,
        -1,
        (short) -2,
        -3,
        -4,
        -5,
        (byte) -6,
        -7,
        (short) -8,
        -9,
        -10,
        -11,
        (byte) -12,
        -13,
        (short) -14,
        -15,
        -16,
        -17,
        (byte) -18,
        -19,
        (short) -20,
        -21,
        -22,
        -23,
        (byte) -24,
        -25,
        (short) -26,
        -27,
        -28,
        -29,
        (byte) -30,
        -31,
        (short) -32,
        out);
    assertThat(out).containsExactly(IntStream.range(0, 33).mapToDouble(i -> -i).toArray());
  }

  @ParameterizedTest
  @CsvSource({"13,1,1", "1000,1,1", "33,70,1", "5,1,40", "37,9,3"})
  void overCoversEveryCellOnce(int width, int height, int depth) {
    try (DeviceInts cells = DEVICE.ints(depth, height, width)) {
      kernels.count(Launch.over(width, height, depth), cells);
      assertThat(cells.toArray()).hasSize(width * height * depth).containsOnly(1);
    }
  }

  @Test
  void gridsAndBlocksHaveTheGivenShape() {
    assertThat(shapeOf(Launch.grid(3, 2, 5).block(7, 4, 2))).containsExactly(3, 2, 5, 7, 4, 2);
    assertThat(shapeOf(Launch.grid(13).block(1))).containsExactly(13, 1, 1, 1, 1, 1);
    assertThat(shapeOf(Launch.over(100, 3).block(16, 2))).containsExactly(7, 2, 1, 16, 2, 1);
    int best = kernels.lastThreadInfo().bestBlockSize(0);
    assertThat(shapeOf(Launch.over(best + 1))).containsExactly(2, 1, 1, best, 1, 1);
    int[] out = new int[6];
    kernels.declared(Launch.over(9, 9), out);
    assertThat(out).containsExactly(2, 3, 1, 8, 4, 1);
  }

  @Test
  void emptyLaunchesDoNothing() {
    assertThat(shapeOf(Launch.over(0))).containsOnly(0);
    assertThat(shapeOf(Launch.grid(4, 0).block(8))).containsOnly(0);
    kernels.nothing(Launch.over(100));
    kernels.count(Launch.over(4), new int[0][0][0]);
    DEVICE.synchronize();
  }

  @Test
  void launchesOverALimitNameIt() {
    assertRefused(
        () -> kernels.nothing(Launch.grid(1, 70_000).block(1)),
        "70000 blocks in y is over the limit of 65535");
    assertRefused(
        () -> kernels.nothing(Launch.grid(1, 1, 70_000).block(1)),
        "in z is over the limit of 65535");
    assertRefused(
        () -> kernels.nothing(Launch.over(Long.MAX_VALUE)), "in x is over the limit of 2147483647");
    assertRefused(() -> kernels.nothing(Launch.grid(1).block(1025)), "limit of 1024 threads");
    assertRefused(
        () -> kernels.nothing(Launch.grid(1).block(65536, 65536)), "limit of 1024 threads");
    assertRefused(
        () -> kernels.nothing(Launch.grid(1).block(1, 1, 65)), "limit of 64 threads in z");
    assertRefused(
        () -> kernels.nothing(ONE.sharedBytes(1 << 20)),
        "at most " + kernels.nothingInfo().maxLaunchSharedBytes());
    assertRefused(() -> kernels.nothing(Launch.grid(1)), "names no block");
    assertRefused(
        () -> kernels.declared(Launch.grid(1).block(32), new int[6]),
        "differs from the kernel's declared block (8, 4, 1)");
    assertRefused(
        () -> kernels.count(Launch.over((1L << 31) + 256), new int[1][1][1]),
        "Use GlobalIdx.longX()");
    assertRefused(() -> kernels.syncsGrid(ONE), "needs Launch.cooperative()");
    int fits = kernels.syncsGridInfo().maxResidentBlocks(256, 0);
    assertRefused(
        () -> kernels.syncsGrid(Launch.grid(fits + 1).block(256).cooperative()),
        "at most " + fits + " blocks would fit");
    assertRefused(() -> Launch.over(-1), "negative");
    assertRefused(() -> Launch.grid(1).block(0), "at least 1 thread");
  }

  @Test
  void nullClosedAndForeignArraysAreRefused() {
    assertThatThrownBy(() -> kernels.lastThread(ONE, (DeviceInts) null))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("Argument 'out' of LaunchTest.lastThread is null.");
    assertThatThrownBy(() -> kernels.lastThread(ONE, (int[]) null))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("Argument 'out' of LaunchTest.lastThread is null.");
    DeviceInts closed = DEVICE.ints(6);
    closed.close();
    closed.close();
    assertThatThrownBy(() -> kernels.lastThread(ONE, closed))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("Argument 'out' of LaunchTest.lastThread is closed.");
    assertThatThrownBy(closed::toArray)
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("The array is closed.");
    try (Device other = open()) {
      assertRefused(() -> kernels.lastThread(ONE, other.ints(6)), "belongs to another device");
    }
  }

  @Test
  void intrinsicsWorkOnlyInKernels() {
    assertThatThrownBy(() -> lastThread(new int[6]))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("only inside a running kernel");
  }

  private int[] shapeOf(Launch launch) {
    int[] out = new int[6];
    kernels.lastThread(launch, out);
    return out;
  }

  private static void assertRefused(Runnable launch, String reason) {
    assertThatThrownBy(launch::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }
}
