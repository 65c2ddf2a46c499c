package dev.warpbean.runtime.internal.jvm;

import static dev.warpbean.runtime.internal.manifest.PatternParameter.BITS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUPS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUP_COUNT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RESULT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SHIFT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SORTED;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.STEP;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.TOTALS;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.data.Rows;
import dev.warpbean.runtime.internal.manifest.GroupWindows;
import dev.warpbean.runtime.internal.manifest.PatternParameter;
import java.util.Arrays;

/** The steps of {@code group_sort.cuh} on the JVM, where one thread takes all elements. */
final class JvmGroupSort {
  private static final int PIECE = 4096;

  private final JvmKernel kernel;
  private final Object[] values;
  private final ArrayView groups;
  private final ArrayView counts;
  private final int shift;
  private final int digits;

  JvmGroupSort(JvmKernel kernel, Object[] values) {
    this.kernel = kernel;
    this.values = values;
    this.groups = (ArrayView) value(GROUPS);
    this.counts = (ArrayView) value(TOTALS);
    this.shift = (Integer) value(SHIFT);
    this.digits = 1 << (Integer) value(BITS);
  }

  JvmPatterns.Parts step() {
    return new JvmPatterns.Parts(
        1,
        only -> {
          switch ((Integer) value(STEP)) {
            case GroupWindows.COUNT -> count();
            case GroupWindows.SCAN -> scan((long[]) JvmGroups.read(counts, 0, digits));
            case GroupWindows.MOVE -> move();
            default -> findStarts();
          }
        });
  }

  private void count() throws ElementReader.MapFailure {
    long[] found = new long[digits];
    for (long first = 0; first < groups.length(); first += PIECE) {
      int[] piece = piece(first);
      JvmGroups.requireInRange(piece, first, (Integer) value(GROUP_COUNT));
      for (int group : piece) {
        found[(group >> shift) & (digits - 1)]++;
      }
    }
    JvmGroups.write(counts, 0, found);
  }

  /** Stores for each count the sum of those before it. */
  private void scan(long[] found) {
    long[] starts = new long[found.length];
    System.arraycopy(found, 0, starts, 1, found.length - 1);
    Arrays.parallelPrefix(starts, Long::sum);
    JvmGroups.write(counts, 0, starts);
  }

  private void move() {
    long[] next = (long[]) JvmGroups.read(counts, 0, digits);
    ArrayView result = (ArrayView) value(RESULT);
    ArrayView sorted = (ArrayView) value(SORTED);
    Rows movedValues = JvmMemory.rowsOf(result);
    Rows movedGroups = JvmMemory.rowsOf(sorted);
    for (long first = 0; first < groups.length(); first += PIECE) {
      int[] piece = piece(first);
      Object own =
          JvmGroups.read(
              (ArrayView) values[kernel.spec().role().firstInput()], first, piece.length);
      for (int i = 0; i < piece.length; i++) {
        long place = next[(piece[i] >> shift) & (digits - 1)]++;
        movedValues.copyIn(own, i, result.offset() + place, 1);
        movedGroups.copyIn(piece, i, sorted.offset() + place, 1);
      }
    }
  }

  private void findStarts() {
    long[] found = new long[(int) counts.length()];
    for (long first = 0; first < groups.length(); first += PIECE) {
      for (int group : piece(first)) {
        found[group >> shift]++;
      }
    }
    scan(found);
  }

  private int[] piece(long first) {
    return (int[]) JvmGroups.read(groups, first, (int) Math.min(PIECE, groups.length() - first));
  }

  private Object value(PatternParameter parameter) {
    return JvmPatterns.value(kernel, values, parameter);
  }
}
