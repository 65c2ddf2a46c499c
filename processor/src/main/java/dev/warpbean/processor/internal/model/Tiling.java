package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import java.util.stream.LongStream;

/**
 * How a pattern's kernel shares out its elements.
 *
 * @param vector the neighbouring elements that a thread takes at once
 * @param rows how many such packs it takes
 */
public record Tiling(int block, int vector, int rows) {
  private static final int WIDEST_ACCESS = 16;
  private static final int MOST_PACK_BYTES = 64;

  /** Of each operand, which is enough loads in flight to keep the memory busy. */
  private static final int THREAD_BYTES = 128;

  private static final int MOST_STAGED_BYTES = 32 << 10;
  private static final int MOST_ROWS = 8;
  private static final int MOST_ELEMENTS = 32;

  /** Of each operand, where a thread loads single elements. */
  private static final int LINE_BYTES = 64;

  private static final int MOST_LINE_ELEMENTS = 16;

  static final Tiling GROUP_TOTALS = new Tiling(256, 1, 1);

  /** A thread for each value of an 8-bit digit. */
  static final Tiling GROUP_SORT = new Tiling(256, 16, 1);

  /** Two warps, whose tables may take most of the shared memory that a block gets unasked. */
  static Tiling ofTables(List<Type> arrays) {
    return new Tiling(64, Math.min(MOST_ROWS, depth(arrays)), 1);
  }

  static Tiling ofMap(List<Type> arrays) {
    return new Tiling(256, vector(arrays), 1);
  }

  /**
   * The first of {@code arrays} is the result's type, of which each row leaves one in shared
   * memory.
   */
  static Tiling ofReduction(List<Type> arrays) {
    int block = 512;
    return inRows(block, arrays, MOST_STAGED_BYTES / block / Layout.of(arrays.get(0)).bytes());
  }

  static Tiling ofColumns(List<Type> arrays) {
    return new Tiling(stagingBlock(arrays), 4, Math.max(4, depth(arrays)));
  }

  static Tiling ofRows(List<Type> arrays) {
    return new Tiling(stagingBlock(arrays), depth(arrays), 1);
  }

  /** Each thread leaves at least one value of the first type in shared memory. */
  private static int stagingBlock(List<Type> arrays) {
    long mostThreads = MOST_STAGED_BYTES / Layout.of(arrays.get(0)).bytes();
    return (int) Math.min(256, Long.highestOneBit(mostThreads));
  }

  private static int depth(List<Type> arrays) {
    long elements = Math.min(MOST_LINE_ELEMENTS, LINE_BYTES / widest(arrays));
    return (int) Math.max(1, Long.highestOneBit(elements));
  }

  static Tiling ofScan(Type value) {
    return inRows(256, List.of(value), MOST_ROWS);
  }

  private static Tiling inRows(int block, List<Type> arrays, long mostRows) {
    int vector = vector(arrays);
    long rows =
        LongStream.of(
                mostRows,
                MOST_ROWS,
                MOST_ELEMENTS / vector,
                THREAD_BYTES / (vector * widest(arrays)))
            .min()
            .orElseThrow();
    return new Tiling(block, vector, (int) Math.max(1, Long.highestOneBit(rows)));
  }

  /**
   * The fewest elements that are whole 16-byte words in every array, unless that is too many in
   * one.
   */
  private static int vector(List<Type> arrays) {
    int vector =
        WIDEST_ACCESS
            / arrays.stream().mapToInt(type -> Layout.of(type).alignment()).min().orElseThrow();
    while (vector > 1 && vector * widest(arrays) > MOST_PACK_BYTES) {
      vector /= 2;
    }
    return vector;
  }

  private static long widest(List<Type> arrays) {
    return arrays.stream().mapToLong(type -> Layout.of(type).bytes()).max().orElseThrow();
  }
}
