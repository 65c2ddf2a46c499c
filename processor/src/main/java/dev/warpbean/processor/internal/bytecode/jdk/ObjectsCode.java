package dev.warpbean.processor.internal.bytecode.jdk;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** For {@code Objects}, whose own messages come from code that the host cannot call. */
final class ObjectsCode {
  private ObjectsCode() {}

  static long checkIndex(long index, long length) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    }
    return index;
  }

  static long checkFromToIndex(long from, long to, long length) {
    if (from < 0 || from > to || to > length) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + length);
    }
    return from;
  }

  static long checkFromIndexSize(long from, long size, long length) {
    if ((length | from | size) < 0 || size > length - from) {
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + from + " + " + size + ") out of bounds for length " + length);
    }
    return from;
  }

  static int checkIndex(int index, int length) {
    return (int) checkIndex((long) index, length);
  }

  static int checkFromToIndex(int from, int to, int length) {
    return (int) checkFromToIndex((long) from, to, length);
  }

  static int checkFromIndexSize(int from, int size, int length) {
    return (int) checkFromIndexSize((long) from, size, length);
  }

  /** The JDK's own skips the comparator for one and the same object, which a value cannot tell. */
  static int compare(
      @Nullable Object one, @Nullable Object other, Comparator<@Nullable Object> order) {
    return one == null && other == null ? 0 : order.compare(one, other);
  }
}
