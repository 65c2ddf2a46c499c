package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Launch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every atomic operation, for every type, in every kind of memory, under contention. */
class AtomicsTest extends OnDevice {
  private static final int BLOCKS = DEVICE.isGpu() ? 264 : 8;
  private static final int THREADS = 40;

  private final AtomicsTestKernels kernels = AtomicsTestKernels.on(DEVICE);

  enum Op {
    ADD,
    SUBTRACT,
    EXCHANGE,
    COMPARE_AND_EXCHANGE,
    MIN,
    MAX,
    UPDATE,
    NAN_MIN,
    NAN_MAX,
    MIN_UNSIGNED,
    MAX_UNSIGNED,
    AND,
    OR,
    XOR,
    INCREMENT,
    DECREMENT;

    boolean takesIntegers() {
      return this != NAN_MIN && this != NAN_MAX;
    }

    boolean takesFloats() {
      return compareTo(NAN_MAX) <= 0;
    }
  }

  enum Space {
    GLOBAL,
    ROW,
    SPAN,
    SHARED
  }

  @GpuKernel
  static void ints(
      Op op,
      Space space,
      int i,
      int first,
      int[] cells,
      int[][] rows,
      Span<Integer> span,
      int[] operands,
      int[] olds) {
    int t = GlobalIdx.x();
    int[] shared = Shared.ints(2);
    if (ThreadIdx.x() == 0) {
      shared[1] = first;
    }
    Block.sync();
    int expected = operands[operands.length - 1 - t];
    olds[t] =
        switch (space) {
          case GLOBAL -> AtomicCalls.apply(op, cells, i, operands[t], expected);
          case ROW -> AtomicCalls.apply(op, rows[1], i, operands[t], expected);
          case SPAN -> AtomicCalls.apply(op, span, i, operands[t], expected);
          case SHARED -> AtomicCalls.apply(op, shared, i, operands[t], expected);
        };
    Block.sync();
    if (space == Space.SHARED && ThreadIdx.x() == 0) {
      cells[1 + BlockIdx.x()] = shared[1];
    }
  }

  private void checkInts(Op op, Space space) {
    long[] given = integerOperands(op);
    int[] operands = new int[given.length];
    IntStream.range(0, given.length).forEach(t -> operands[t] = (int) given[t]);
    for (int first : new int[] {5, -1, 0}) {
      int[] cells = new int[BLOCKS + 1];
      int[][] rows = {{0, 0}, {0, first}};
      int[] olds = new int[given.length];
      cells[1] = first;
      kernels.ints(
          Launch.grid(BLOCKS).block(THREADS),
          op,
          space,
          1,
          first,
          cells,
          rows,
          cells,
          operands,
          olds);
      assertOneChain(
          space,
          first,
          t -> olds[t],
          t -> (int) model(op, olds[t], operands[t], operands[operands.length - 1 - t]),
          cell -> space == Space.ROW ? rows[1][1] : cells[1 + cell]);
    }
  }

  @GpuKernel
  static void longs(
      Op op,
      Space space,
      int i,
      long first,
      long[] cells,
      long[][] rows,
      Span<Long> span,
      long[] operands,
      long[] olds) {
    int t = GlobalIdx.x();
    long[] shared = Shared.longs(2);
    if (ThreadIdx.x() == 0) {
      shared[1] = first;
    }
    Block.sync();
    long expected = operands[operands.length - 1 - t];
    olds[t] =
        switch (space) {
          case GLOBAL -> AtomicCalls.apply(op, cells, i, operands[t], expected);
          case ROW -> AtomicCalls.apply(op, rows[1], i, operands[t], expected);
          case SPAN -> AtomicCalls.apply(op, span, i, operands[t], expected);
          case SHARED -> AtomicCalls.apply(op, shared, i, operands[t], expected);
        };
    Block.sync();
    if (space == Space.SHARED && ThreadIdx.x() == 0) {
      cells[1 + BlockIdx.x()] = shared[1];
    }
  }

  private void checkLongs(Op op, Space space) {
    long[] given = integerOperands(op);
    long[] operands = given;

    for (long first : new long[] {5, -1, 0}) {
      long[] cells = new long[BLOCKS + 1];
      long[][] rows = {{0, 0}, {0, first}};
      long[] olds = new long[given.length];
      cells[1] = first;
      kernels.longs(
          Launch.grid(BLOCKS).block(THREADS),
          op,
          space,
          1,
          first,
          cells,
          rows,
          cells,
          operands,
          olds);
      assertOneChain(
          space,
          first,
          t -> olds[t],
          t -> model(op, olds[t], operands[t], operands[operands.length - 1 - t]),
          cell -> space == Space.ROW ? rows[1][1] : cells[1 + cell]);
    }
  }

  @GpuKernel
  static void floats(
      Op op,
      Space space,
      int i,
      float first,
      float[] cells,
      float[][] rows,
      Span<Float> span,
      float[] operands,
      float[] olds) {
    int t = GlobalIdx.x();
    float[] shared = Shared.floats(2);
    if (ThreadIdx.x() == 0) {
      shared[1] = first;
    }
    Block.sync();
    float expected = operands[operands.length - 1 - t];
    olds[t] =
        switch (space) {
          case GLOBAL -> AtomicCalls.apply(op, cells, i, operands[t], expected);
          case ROW -> AtomicCalls.apply(op, rows[1], i, operands[t], expected);
          case SPAN -> AtomicCalls.apply(op, span, i, operands[t], expected);
          case SHARED -> AtomicCalls.apply(op, shared, i, operands[t], expected);
        };
    Block.sync();
    if (space == Space.SHARED && ThreadIdx.x() == 0) {
      cells[1 + BlockIdx.x()] = shared[1];
    }
  }

  private void checkFloats(Op op, Space space) {
    double[] given = floatingOperands(op);
    float[] operands = new float[given.length];
    IntStream.range(0, given.length).forEach(t -> operands[t] = (float) given[t]);
    for (float first : new float[] {5, Float.NaN, -0f}) {
      float[] cells = new float[BLOCKS + 1];
      float[][] rows = {{0, 0}, {0, first}};
      float[] olds = new float[given.length];
      cells[1] = first;
      kernels.floats(
          Launch.grid(BLOCKS).block(THREADS),
          op,
          space,
          1,
          first,
          cells,
          rows,
          cells,
          operands,
          olds);
      assertOneChain(
          space,
          first,
          t -> olds[t],
          t -> (float) model(op, olds[t], operands[t], operands[operands.length - 1 - t]),
          cell -> space == Space.ROW ? rows[1][1] : cells[1 + cell]);
    }
  }

  @GpuKernel
  static void doubles(
      Op op,
      Space space,
      int i,
      double first,
      double[] cells,
      double[][] rows,
      Span<Double> span,
      double[] operands,
      double[] olds) {
    int t = GlobalIdx.x();
    double[] shared = Shared.doubles(2);
    if (ThreadIdx.x() == 0) {
      shared[1] = first;
    }
    Block.sync();
    double expected = operands[operands.length - 1 - t];
    olds[t] =
        switch (space) {
          case GLOBAL -> AtomicCalls.apply(op, cells, i, operands[t], expected);
          case ROW -> AtomicCalls.apply(op, rows[1], i, operands[t], expected);
          case SPAN -> AtomicCalls.apply(op, span, i, operands[t], expected);
          case SHARED -> AtomicCalls.apply(op, shared, i, operands[t], expected);
        };
    Block.sync();
    if (space == Space.SHARED && ThreadIdx.x() == 0) {
      cells[1 + BlockIdx.x()] = shared[1];
    }
  }

  private void checkDoubles(Op op, Space space) {
    double[] given = floatingOperands(op);
    double[] operands = given;

    for (double first : new double[] {5, Double.NaN, -0f}) {
      double[] cells = new double[BLOCKS + 1];
      double[][] rows = {{0, 0}, {0, first}};
      double[] olds = new double[given.length];
      cells[1] = first;
      kernels.doubles(
          Launch.grid(BLOCKS).block(THREADS),
          op,
          space,
          1,
          first,
          cells,
          rows,
          cells,
          operands,
          olds);
      assertOneChain(
          space,
          first,
          t -> olds[t],
          t -> model(op, olds[t], operands[t], operands[operands.length - 1 - t]),
          cell -> space == Space.ROW ? rows[1][1] : cells[1 + cell]);
    }
  }

  @TestFactory
  List<DynamicTest> everyOperationTypeAndSpace() {
    List<DynamicTest> tests = new ArrayList<>();
    for (Op op : Op.values()) {
      for (Space space : Space.values()) {
        if (op.takesIntegers()) {
          tests.add(dynamicTest("int " + op + " " + space, () -> checkInts(op, space)));
          tests.add(dynamicTest("long " + op + " " + space, () -> checkLongs(op, space)));
        }
        if (op.takesFloats()) {
          tests.add(dynamicTest("float " + op + " " + space, () -> checkFloats(op, space)));
          tests.add(dynamicTest("double " + op + " " + space, () -> checkDoubles(op, space)));
        }
      }
    }
    return tests;
  }

  /** For an int the arguments are sign-extended, which keeps their unsigned order too. */
  private static long model(Op op, long old, long value, long expected) {
    return switch (op) {
      case ADD -> old + value;
      case SUBTRACT -> old - value;
      case EXCHANGE -> value;
      case COMPARE_AND_EXCHANGE -> old == expected ? value : old;
      case MIN -> Math.min(old, value);
      case MAX -> Math.max(old, value);
      case UPDATE -> value - 2 * old;
      case MIN_UNSIGNED -> Long.compareUnsigned(old, value) < 0 ? old : value;
      case MAX_UNSIGNED -> Long.compareUnsigned(old, value) > 0 ? old : value;
      case AND -> old & value;
      case OR -> old | value;
      case XOR -> old ^ value;
      case INCREMENT -> Long.compareUnsigned(old, value) >= 0 ? 0 : old + 1;
      case DECREMENT -> old == 0 || Long.compareUnsigned(old, value) > 0 ? value : old - 1;
      default -> throw new AssertionError(op);
    };
  }

  private static double model(Op op, double old, double value, double expected) {
    return switch (op) {
      case ADD -> old + value;
      case SUBTRACT -> old - value;
      case EXCHANGE -> value;
      case COMPARE_AND_EXCHANGE -> Double.compare(old, expected) == 0 ? value : old;
      case MIN, MAX ->
          Double.isNaN(old) || Double.isNaN(value)
              ? old
              : op == Op.MIN ? Math.min(old, value) : Math.max(old, value);
      case NAN_MIN, NAN_MAX ->
          Double.isNaN(old)
              ? value
              : model(op == Op.NAN_MIN ? Op.MIN : Op.MAX, old, value, expected);
      case UPDATE -> value - old;
      default -> throw new AssertionError(op);
    };
  }

  private static long[] integerOperands(Op op) {
    Random random = new Random(op.ordinal());
    boolean small = op == Op.COMPARE_AND_EXCHANGE || op == Op.INCREMENT || op == Op.DECREMENT;
    return LongStream.range(0, BLOCKS * THREADS)
        .map(
            i ->
                small
                    ? random.nextInt(9) - 2
                    : op == Op.AND
                        ? ~(1L << random.nextInt(60))
                        : op == Op.OR ? 1L << random.nextInt(60) : random.nextLong())
        .toArray();
  }

  private static double[] floatingOperands(Op op) {
    Random random = new Random(op.ordinal());
    double[] special = {Double.NaN, 0.0, -0.0, 5};
    boolean sums = op == Op.ADD || op == Op.SUBTRACT || op == Op.UPDATE;
    return IntStream.range(0, BLOCKS * THREADS)
        .mapToDouble(
            i ->
                !sums && (op == Op.COMPARE_AND_EXCHANGE || i % 3 == 0)
                    ? special[random.nextInt(4)]
                    : (float) random.nextGaussian())
        .toArray();
  }

  /**
   * The updates of a cell were indivisible if they form one chain: each value that it held, the
   * first included, was either returned to exactly one thread or is the last.
   */
  private static <T> void assertOneChain(
      Space space, T first, IntFunction<T> old, IntFunction<T> stored, IntFunction<T> lastOfCell) {
    int cells = space == Space.SHARED ? BLOCKS : 1;
    int each = BLOCKS * THREADS / cells;
    for (int cell = 0; cell < cells; cell++) {
      Map<T, Integer> balance = new HashMap<>(Map.of(first, 1));
      for (int t = cell * each; t < (cell + 1) * each; t++) {
        balance.merge(stored.apply(t), 1, Integer::sum);
        balance.merge(old.apply(t), -1, Integer::sum);
      }
      balance.values().removeIf(count -> count == 0);
      assertThat(balance).isEqualTo(Map.of(lastOfCell.apply(cell), 1));
    }
  }

  @Test
  void aNegativeIndexIsABoundsFault() {
    int[] cells = new int[2];
    for (Space space : Space.values()) {
      assertThat(
              faultOf(
                      () ->
                          kernels.ints(
                              ONE,
                              Op.MAX,
                              space,
                              -1,
                              0,
                              cells,
                              new int[2][2],
                              cells,
                              new int[1],
                              new int[1]))
                  .getCause())
          .isInstanceOf(IndexOutOfBoundsException.class)
          .hasMessage("Index -1 out of bounds for length 2");
    }
  }
}
