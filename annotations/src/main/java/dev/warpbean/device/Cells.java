package dev.warpbean.device;

import dev.warpbean.internal.Lane;
import dev.warpbean.internal.MemoryWatcher;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Atomic access to the elements of Java arrays. */
final class Cells {
  static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
  static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
  static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
  static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

  static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);

  private Cells() {}

  /** Fails as {@code array[index]} does, which a handle does not on every JDK. */
  static int checked(int index, int length) {
    if (index < 0 || index >= length) {
      throw new ArrayIndexOutOfBoundsException(
          "Index " + index + " out of bounds for length " + length);
    }
    return index;
  }

  /** Tells the race detector, if there is one. */
  static void note(Object array, int index, MemoryWatcher.Atomic kind) {
    MemoryWatcher watcher = Lane.watcher();
    if (watcher != null) {
      watcher.atomic(array, index, kind);
    }
  }
}
