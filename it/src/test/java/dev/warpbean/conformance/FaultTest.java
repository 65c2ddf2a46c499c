package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults come out as Java's own exceptions, promptly, and leave the device usable. */
class FaultTest extends OnDevice {
  private static final short[] TABLE = {1, 2, 3};

  private final FaultTestKernels kernels = FaultTestKernels.on(DEVICE);

  private static final class OutOfStock extends Exception {
    private static final long serialVersionUID = 1L;

    private OutOfStock(String item, long wanted) {
      super(item + " x" + wanted);
    }
  }

  enum Mistake {
    READ,
    WRITE,
    NEGATIVE,
    UPDATE,
    ROW,
    COLUMN,
    PLANE,
    NO_ROWS,
    EMPTY,
    LOCAL,
    LOCAL_ROW,
    EMPTY_LOCAL,
    TABLE,
    FIRST_OF_TWO,
    VALUE_BEFORE_STORE,
    DIVIDE,
    REMAINDER,
    LONG_DIVIDE,
    FLOOR_MOD,
    UNSIGNED_DIVIDE,
    ADD_EXACT,
    MULTIPLY_EXACT,
    TO_INT_EXACT,
    ABS_EXACT,
    THROW,
    THROW_OWN,
    THROW_BARE,
    INDEX_BEFORE_THROW,
    IN_HELPER,
    IN_LAMBDA,
    ATOMIC,
    ENDLESS_SCAN,
    ENDLESS_ON_BAD_VALUE
  }

  @GpuKernel
  static void make(
      Mistake mistake, int four, int zero, int[] a, int[][][] cube, int[][] noRows, int[] empty)
      throws Exception {
    int[] local = new int[2];
    int[][] square = new int[2][3];
    switch (mistake) {
      case READ -> a[0] = a[four];
      case WRITE -> a[four * 100_000_000] = 1;
      case NEGATIVE -> a[-four] = 1;
      case UPDATE -> a[four]++;
      case PLANE -> cube[four][0][0] = 1;
      case ROW -> cube[0][four][0] = 1;
      case COLUMN -> cube[1][1][four] = 1;
      case NO_ROWS -> noRows[zero][four * 1000] = 1;
      case EMPTY -> empty[zero] = 1;
      case LOCAL -> local[four] = 1;
      case LOCAL_ROW -> a[0] = square[1][four - 1];
      case EMPTY_LOCAL -> (new int[0][9])[zero][four] = 1;
      case TABLE -> a[0] = TABLE[four];
      case FIRST_OF_TWO -> a[0] = local[four] + a[four + 1];
      case VALUE_BEFORE_STORE -> a[four] = four / zero;
      case DIVIDE -> a[0] = 1 / zero;
      case REMAINDER -> a[0] %= zero;
      case LONG_DIVIDE -> a[0] = (int) (1L / zero);
      case FLOOR_MOD -> a[0] = Math.floorMod(four, zero);
      case UNSIGNED_DIVIDE -> a[0] = Integer.divideUnsigned(four, zero);
      case ADD_EXACT -> a[0] = Math.addExact(Integer.MAX_VALUE, four);
      case MULTIPLY_EXACT -> a[0] = (int) Math.multiplyExact(Long.MAX_VALUE / 3, four);
      case TO_INT_EXACT -> a[0] = Math.toIntExact((long) four << 30);
      case ABS_EXACT -> a[0] = Math.absExact(Integer.MIN_VALUE + zero);
      case THROW ->
          throw new IllegalStateException(
              "é \""
                  + four
                  + "\" "
                  + 1f / four
                  + (zero > 0)
                  + 'c'
                  + mistake
                  + new Complex(four, 0));
      case THROW_OWN -> throw new OutOfStock("beans", four);
      case THROW_BARE -> throw new UnsupportedOperationException();
      case INDEX_BEFORE_THROW -> throw new IllegalStateException("" + a[four]);
      case IN_HELPER -> a[0] = element(a, four);
      case IN_LAMBDA -> a[0] = ((IntUnaryOperator) i -> local[i]).applyAsInt(four);
      case ATOMIC -> Atomics.add(a, -four, 1);
      case ENDLESS_SCAN -> {
        for (int i = 0; ; i++) {
          a[i] = 0;
        }
      }
      case ENDLESS_ON_BAD_VALUE -> {
        long left = a[four] - 1;
        while (left != 0) {
          left = left * 3 | 1;
        }
      }
    }
  }

  private static int element(int[] array, int index) {
    return array[index];
  }

  @ParameterizedTest
  @EnumSource
  void failsAsJavaDoes(Mistake mistake) {
    try (DeviceInts a = DEVICE.ints(4);
        DeviceInts cube = DEVICE.ints(2, 3, 4);
        DeviceInts noRows = DEVICE.ints(0, 1 << 20);
        DeviceInts empty = DEVICE.ints(0)) {
      assertFailsLikeJava(
          () -> {
            kernels.make(ONE, mistake, 4, 0, a, cube, noRows, empty);
            DEVICE.synchronize();
          },
          () -> onHost(mistake));
    }
  }

  @SuppressWarnings("unchecked")
  private static <E extends Exception> void onHost(Mistake mistake) throws E {
    try {
      make(mistake, 4, 0, new int[4], new int[2][3][4], new int[0][], new int[0]);
    } catch (Exception e) {
      throw (E) e;
    }
  }

  @GpuKernel
  static void oneThreadFails(int[] out) {
    boolean chosen =
        BlockIdx.x() == 2 && BlockIdx.y() == 1 && ThreadIdx.x() == 5 && ThreadIdx.z() == 1;
    out[chosen ? out.length : 0] = 7;
  }

  @Test
  void theExceptionNamesKernelBlockAndThreadAndJavaArraysStayAsTheyWere() {
    int[] out = new int[4];
    KernelException fault =
        faultOf(() -> kernels.oneThreadFails(Launch.grid(4, 3).block(8, 1, 2), out));
    assertThat(List.of(fault.kernel(), fault.block(), fault.thread()))
        .containsExactly("FaultTest.oneThreadFails", new Dim3(2, 1, 0), new Dim3(5, 0, 1));
    assertThat(fault)
        .hasMessage(
            "Kernel FaultTest.oneThreadFails failed in block (2, 1, 0), thread (5, 0, 1):"
                + " java.lang.ArrayIndexOutOfBoundsException: Index 4 out of bounds for length 4");
    assertThat(out).containsOnly(0);
    kernels.oneThreadFails(ONE, out);
    assertThat(out).containsExactly(7, 0, 0, 0);
  }

  @GpuKernel
  static void spanAndShared(Span<Long> span, long index, int sharedIndex) {
    span.set(0, span.get(index) + Shared.longs(2, 5)[1][sharedIndex]);
  }

  @Test
  void spansAndSharedArraysAreChecked() {
    for (long index : new long[] {1L << 32, -1}) {
      assertThat(faultOf(() -> kernels.spanAndShared(ONE, new long[3], index, 0)).getCause())
          .isExactlyInstanceOf(IndexOutOfBoundsException.class)
          .hasMessage("Index %d out of bounds for length 3", index);
    }
    assertOutOfBounds(() -> kernels.spanAndShared(ONE, new long[3], 0, 5), 5, 5);
  }

  enum Wait {
    BLOCK_BARRIER,
    SHUFFLE,
    BLOCK_REDUCE,
    BARRIERS_IN_A_LOOP,
    FLAG_FROM_THE_FAILED_THREAD,
    STEP_FROM_THE_FAILED_THREAD
  }

  @GpuKernel
  static void failBefore(Wait wait, int[] cells, int[] flag, int[] out) {
    int t = ThreadIdx.x();
    int[] step = Shared.ints(1);
    int value = cells[Math.min(t, 4)];
    switch (wait) {
      case BLOCK_BARRIER -> Block.sync();
      case SHUFFLE -> value = Warp.shuffleXor(value, 4);
      case BLOCK_REDUCE -> value = Block.reduce(value, Integer::sum);
      case BARRIERS_IN_A_LOOP -> {
        for (long pass = 0; pass < Long.MAX_VALUE; pass++) {
          Block.sync();
        }
      }
      case FLAG_FROM_THE_FAILED_THREAD -> {
        Warp.sync();
        if (t == BlockDim.x() - 1) {
          Atomics.storeRelease(flag, 0, 1);
        }
        while (Atomics.loadAcquire(flag, 0) == 0) {
          value++;
        }
      }
      case STEP_FROM_THE_FAILED_THREAD -> {
        if (t == 4) {
          step[0] = 1;
        }
        Block.sync();
        for (int i = 0; i < 10; i += step[0]) {
          value += i;
        }
      }
    }
    out[t] = value;
  }

  @ParameterizedTest
  @EnumSource
  void threadsThatWaitForAFailedOneAreReleased(Wait wait) {
    for (int threads : new int[] {8, 100}) {
      assertOutOfBounds(
          () ->
              kernels.failBefore(
                  Launch.grid(3).block(threads), wait, new int[4], new int[1], new int[threads]),
          4,
          4);
    }
  }

  @GpuKernel
  static void asserting(int x, int[] out) {
    assert x != 1;
    assert x != 2 : "x is " + x;
    assert x != 3 : x;
    out[0] = x;
  }

  @GpuKernel(checks = false)
  static void unchecked(int index, int[] out) {
    out[0] = 100 / out[index];
    if (out[0] == 0) {
      throw new ArithmeticException("still thrown");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void assertionsFollowTheJvmsSetting(int x) {
    int[] out = new int[1];
    if (FaultTest.class.desiredAssertionStatus()) {
      assertFailsLikeJava(() -> kernels.asserting(ONE, x, out), () -> asserting(x, out));
    } else {
      kernels.asserting(ONE, x, out);
      assertThat(out).containsExactly(x);
    }
  }

  @Test
  void checksCanBeTurnedOffForOneKernel() {
    int[] out = {0, 20};
    kernels.unchecked(ONE, 1, out);
    assertThat(out).containsExactly(5, 20);
    assertFailsLikeJava(
        () -> kernels.unchecked(ONE, 0, new int[] {200}), () -> unchecked(0, new int[] {200}));
    String source = kernels.uncheckedInfo().cudaSource();
    assertThat(source.substring(source.indexOf("FaultTest_unchecked")))
        .contains("out[index]")
        .doesNotContain("thread.at");
  }
}
