package dev.warpbean.runtime.internal.manifest;

/**
 * How a grouped reduction cuts up its groups; {@code groups.cuh} explains it, and has the same
 * numbers.
 *
 * @param bits the low bits of a group's number, which give its place in its window
 */
public record GroupWindows(int groupCount, int bits) {
  private static final int TABLE_BYTES = 20 << 10;

  /** The steps of the kernel that sorts elements by their windows, in their order. */
  public static final int COUNT = 0;

  public static final int SCAN = 1;
  public static final int MOVE = 2;
  public static final int FIND_STARTS = 3;

  /** A table has a flag beside each value. */
  public static GroupWindows of(int groupCount, int valueBytes) {
    return new GroupWindows(
        groupCount,
        Integer.SIZE - 1 - Integer.numberOfLeadingZeros(TABLE_BYTES / (valueBytes + 1)));
  }

  public int count() {
    return (Math.max(0, groupCount - 1) >> bits) + 1;
  }

  /** The groups in a table. */
  public int size() {
    return Math.min(groupCount, 1 << bits);
  }

  /** Into how many the slots of a window are cut, to be combined side by side. */
  public int slices() {
    return count() == 1 ? 32 : 4;
  }
}
