package dev.warpbean.processor.internal.bytecode.jdk;

/** For {@code System}, with HotSpot's messages. */
final class SystemCode {
  private SystemCode() {}

  static void arraycopy(Object[] source, int from, Object[] target, int to, int count) {
    int sourceLength = source.length;
    int targetLength = target.length;
    if (from < 0) {
      throw outside("source index ", from, Primitives.kindOf(source), sourceLength);
    } else if (to < 0) {
      throw outside("destination index ", to, Primitives.kindOf(target), targetLength);
    } else if (count < 0) {
      throw new ArrayIndexOutOfBoundsException("arraycopy: length " + count + " is negative");
    } else if (count > sourceLength - from) {
      throw outside(
          "last source index ", (long) from + count, Primitives.kindOf(source), sourceLength);
    } else if (count > targetLength - to) {
      throw outside(
          "last destination index ", (long) to + count, Primitives.kindOf(target), targetLength);
    }
    // The two may be one array.
    if (from < to) {
      for (int i = count - 1; i >= 0; i--) {
        target[to + i] = source[from + i];
      }
    } else {
      for (int i = 0; i < count; i++) {
        target[to + i] = source[from + i];
      }
    }
  }

  private static RuntimeException outside(String what, long index, String kind, int length) {
    return new ArrayIndexOutOfBoundsException(
        "arraycopy: " + what + index + " out of bounds for " + kind + "[" + length + "]");
  }
}
