package dev.warpbean.runtime.internal.jvm;

import static dev.warpbean.runtime.internal.data.Sizes.toCover;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUPS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUP_COUNT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.IDENTITY;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.LENGTH;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.PRESENT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RESULT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RUN;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.STARTS;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.manifest.GroupWindows;
import dev.warpbean.runtime.internal.manifest.PatternParameter;
import java.lang.reflect.Array;
import java.util.Objects;

/** The kernels of {@code groups.cuh} on the JVM, which bracket the values in the same way. */
final class JvmGroups {
  private static final int BATCH = 32;
  private static final int GROUPS_PER_PART = 256;

  private final JvmKernel kernel;
  private final Object[] values;
  private final ArrayView result;
  private final ArrayView present;
  private final ReductionTree tree;
  private final long run;

  JvmGroups(JvmKernel kernel, Object[] values) {
    this.kernel = kernel;
    this.values = values;
    this.result = (ArrayView) value(RESULT);
    this.present = (ArrayView) value(PRESENT);
    this.tree = new ReductionTree(kernel, result.type());
    this.run = (Long) value(RUN);
  }

  /** A copy of some elements, as a Java array. */
  static Object read(ArrayView view, long first, int count) {
    Object array = view.type().newArray(Shape.of(count));
    JvmMemory.rowsOf(view).copyOut(view.offset() + first, count, array, 0);
    return array;
  }

  static void write(ArrayView view, long first, Object array) {
    JvmMemory.rowsOf(view).copyIn(array, 0, view.offset() + first, Array.getLength(array));
  }

  /** {@code groups} are those of the elements from {@code first} on. */
  static void requireInRange(int[] groups, long first, int groupCount)
      throws ElementReader.MapFailure {
    for (int i = 0; i < groups.length; i++) {
      try {
        Objects.checkIndex(groups[i], groupCount);
      } catch (IndexOutOfBoundsException e) {
        throw new ElementReader.MapFailure(first + i, e);
      }
    }
  }

  JvmPatterns.Parts tables() {
    ArrayView groups = (ArrayView) value(GROUPS);
    GroupWindows windows = GroupWindows.of((Integer) value(GROUP_COUNT), result.type().bytes());
    long[] starts = starts(groups.length());
    return new JvmPatterns.Parts(
        groups.length() / run + windows.count(),
        slot -> {
          int window = windowOf(slot, starts);
          fillTable(
              slot,
              windows,
              Math.max(starts[window], (slot - window) * run),
              Math.min(starts[window + 1], (slot - window + 1) * run));
        });
  }

  private void fillTable(long slot, GroupWindows windows, long first, long end) throws Throwable {
    Object table = newArray(windows.size());
    boolean[] seen = new boolean[windows.size()];
    Object batch = newArray(BATCH);
    Object peers = newArray(BATCH);
    ElementReader reader = new ElementReader(kernel, values, batch, BATCH);
    for (long start = first; start < end; start += BATCH) {
      int[] groups =
          (int[]) read((ArrayView) value(GROUPS), start, (int) Math.min(BATCH, end - start));
      reader.read(start, 1, groups.length);
      requireInRange(groups, start, windows.groupCount());
      for (int left = -1 >>> (BATCH - groups.length); left != 0; ) {
        int group = groups[Integer.numberOfTrailingZeros(left)];
        int count = 0;
        for (int i = Integer.numberOfTrailingZeros(left); i < groups.length; i++) {
          if (groups[i] == group) {
            System.arraycopy(batch, i, peers, count++, 1);
            left &= ~(1 << i);
          }
        }
        int place = group % windows.size();
        Object total = tree.total(peers, count);
        Array.set(table, place, seen[place] ? tree.combine(Array.get(table, place), total) : total);
        seen[place] = true;
      }
    }
    write(result, slot * windows.size(), table);
    write(present, slot * windows.size(), seen);
  }

  JvmPatterns.Parts totals() {
    GroupWindows windows = GroupWindows.of((int) result.length(), result.type().bytes());
    long[] starts = starts((Long) value(LENGTH));
    return new JvmPatterns.Parts(
        toCover(result.length(), GROUPS_PER_PART),
        part -> {
          int first = (int) part * GROUPS_PER_PART;
          int count = Math.min(GROUPS_PER_PART, windows.groupCount() - first);
          Object totals = newArray(count);
          for (int i = 0; i < count; i++) {
            Array.set(totals, i, total(first + i, windows, starts));
          }
          write(result, first, totals);
        });
  }

  private Object total(int group, GroupWindows windows, long[] starts) throws Throwable {
    ArrayView tables = (ArrayView) values[kernel.spec().role().firstInput()];
    int window = group >> windows.bits();
    long end = firstSlot(window + 1, starts);
    long each = toCover(end - firstSlot(window, starts), windows.slices());
    Object slices = newArray(windows.slices());
    int count = 0;
    for (long first = firstSlot(window, starts); first < end; first += each) {
      boolean any = false;
      for (long slot = first; slot < Math.min(end, first + each); slot++) {
        long at = slot * windows.size() + group % windows.size();
        if (((boolean[]) read(present, at, 1))[0]) {
          Object next = Array.get(read(tables, at, 1), 0);
          Array.set(slices, count, any ? tree.combine(Array.get(slices, count), next) : next);
          any = true;
        }
      }
      count += any ? 1 : 0;
    }
    return count == 0 ? value(IDENTITY) : tree.combine(value(IDENTITY), tree.total(slices, count));
  }

  private long[] starts(long length) {
    ArrayView starts = (ArrayView) value(STARTS);
    return starts.length() == 0
        ? new long[] {0, length}
        : (long[]) read(starts, 0, (int) starts.length());
  }

  private long firstSlot(int window, long[] starts) {
    return starts[window] / run + window;
  }

  private int windowOf(long slot, long[] starts) {
    int low = 0;
    for (int high = starts.length - 2; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (firstSlot(middle, starts) <= slot) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private Object newArray(int length) {
    return result.type().newArray(Shape.of(length));
  }

  private Object value(PatternParameter parameter) {
    return JvmPatterns.value(kernel, values, parameter);
  }
}
