package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.ChildLaunch;
import dev.warpbean.device.ChildStream;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kernels that launch kernels. */
class ChildLaunchTest extends OnDevice {
  private final ChildLaunchTestKernels kernels = ChildLaunchTestKernels.on(DEVICE);

  record Padded(byte small, long wide, short middle) {}

  @GpuKernel
  static void square(int[][] cells, int row) {
    int[] reversed = Shared.dynamicInts();
    int[] base = Shared.ints(1);
    reversed[BlockDim.x() - 1 - ThreadIdx.x()] += GlobalIdx.x();
    Block.sync();
    cells[row][GlobalIdx.x()] = reversed[ThreadIdx.x()] * row + base[0] + reversed.length;
  }

  @GpuKernel
  static void eachRow(int[][] cells) {
    int row = GlobalIdx.x();
    ChildLaunch.grid(row).block(4).sharedBytes(16).run(() -> square(cells, row));
  }

  @Test
  void eachThreadLaunchesAGridOfItsOwnSize() {
    int[][] cells = new int[4][12];
    kernels.eachRow(Launch.grid(2).block(2), cells);
    for (int row = 0; row < 4; row++) {
      int factor = row;
      assertThat(cells[row])
          .containsExactly(
              IntStream.range(0, 12).map(i -> i < 4 * factor ? (i ^ 3) * factor + 4 : 0).toArray());
    }
  }

  @GpuKernel
  static void fullTile(int[] out) {
    ChildLaunch.grid(1).run(() -> out[0] += ++Shared.ints(12_288)[12_287 + out[0]]);
  }

  @Test
  void aChildMayUseAllOfItsSharedMemory() {
    int[] out = new int[1];
    kernels.fullTile(ONE, out);
    assertThat(out).containsExactly(1);
  }

  static void append(long[] log, int cell, int digit) {
    log[cell] = log[cell] * 10 + digit;
  }

  @GpuKernel
  static void streams(long[] log) {
    ChildLaunch one = ChildLaunch.grid(1);
    one.on(ChildStream.tail()).run(() -> log[3] = log[0] * 1_000_000 + log[1] * 1000 + log[2]);
    one.on(ChildStream.tail()).run(() -> append(log, 3, 9));
    ChildStream named = ChildStream.create();
    for (int i = 1; i <= 3; i++) {
      int digit = i;
      one.run(() -> append(log, 0, digit));
      one.on(named).run(() -> append(log, 1, digit + 3));
      ChildLaunch.grid(2, 1, 2)
          .block(1, 5)
          .on(ChildStream.fireAndForget())
          .run(() -> Atomics.add(log, 2, digit));
    }
    named.close();
  }

  @Test
  void streamsKeepTheirOrderAndTailsComeLast() {
    long[] log = new long[4];
    kernels.streams(ONE, log);
    assertThat(log).containsExactly(123, 456, 120, 123_456_120_9L);
  }

  @GpuKernel
  static void tree(int depth, int[] nodes) {
    Atomics.add(nodes, depth, 1);
    if (depth + 1 < nodes.length) {
      ChildLaunch.grid(1)
          .block(2)
          .on(ChildStream.fireAndForget())
          .run(() -> tree(depth + 1, nodes));
    }
  }

  @GpuKernel
  static void first(int left, long[] log) {
    append(log, 0, 1);
    ChildLaunch.grid(left > 0 ? 1 : 0).run(() -> second(left - 1, log));
  }

  @GpuKernel
  static void second(int left, long[] log) {
    append(log, 0, 2);
    ChildLaunch.grid(1).run(() -> third(left, log));
  }

  @GpuKernel
  static void third(int left, long[] log) {
    append(log, 0, 3);
    ChildLaunch.grid(1).run(() -> first(left, log));
  }

  @Test
  void kernelsLaunchThemselvesAndEachOther() {
    int[] nodes = new int[8];
    kernels.tree(ONE, 0, nodes);
    assertThat(nodes).containsExactly(1, 2, 4, 8, 16, 32, 64, 128);
    long[] log = new long[1];
    kernels.first(ONE, 3, log);
    assertThat(log).containsExactly(1231231231L);
  }

  @GpuKernel
  static void echo(short a, long b, int c, Padded d, byte e, double f, short g, long[] out) {
    long[] all = {a, b, c, d.small, d.wide, d.middle, e, (long) f, g};
    for (int i = 0; i < all.length; i++) {
      out[i] += all[i];
    }
  }

  @GpuKernel
  static void mixedWidths(short a, long b, int c, Padded d, byte e, double f, short g, long[] out) {
    ChildLaunch.grid(1).run(() -> echo(a, b, c, d, e, f, g, out));
    ChildLaunch.grid(1).run(() -> out[9] = c + g * b + e + a);
  }

  @Test
  void capturesOfMixedWidthsArriveUnchanged() {
    long[] out = new long[10];
    kernels.mixedWidths(
        ONE,
        (short) -1,
        1L << 40,
        -3,
        new Padded((byte) -4, -5L << 33, (short) 6),
        (byte) 7,
        8e10,
        (short) 9,
        out);
    assertThat(out)
        .containsExactly(-1, 1L << 40, -3, -4, -5L << 33, 6, 7, 80_000_000_000L, 9, (9L << 40) + 3);
  }

  @GpuKernel
  static void talk(int threads, int[] cells) {
    System.out.println("parent");
    ChildLaunch.grid(2)
        .block(threads)
        .run(
            () -> {
              if (GlobalIdx.x() == 2 * threads - 1) {
                System.out.println("child " + cells[GlobalIdx.x()]);
              }
            });
  }

  @Test
  void childrenPrintAndFault() {
    assertThat(printedBy(() -> kernels.talk(ONE, 2, new int[] {0, 0, 0, 42})).lines())
        .containsExactly("parent", "child 42");
    printedBy(
        () -> {
          KernelException fault = faultOf(() -> kernels.talk(ONE, 3, new int[4]));
          assertThat(List.of(fault.kernel(), fault.block(), fault.thread()))
              .containsExactly("ChildLaunchTest.talk", new Dim3(1, 0, 0), new Dim3(2, 0, 0));
          assertThat(fault.getCause()).hasMessage("Index 5 out of bounds for length 4");
          assertThat(faultOf(() -> kernels.talk(ONE, 1025, new int[4])).getCause())
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContaining("1 to 1024 threads");
        });
    assertThatThrownBy(() -> kernels.talk(ONE.cooperative(), 1, new int[4]))
        .hasMessageContaining("forbids in a cooperative launch");
  }
}
