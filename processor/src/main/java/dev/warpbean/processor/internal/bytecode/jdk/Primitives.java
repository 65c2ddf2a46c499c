package dev.warpbean.processor.internal.bytecode.jdk;

import java.util.concurrent.atomic.AtomicLong;

/** What Java cannot say. The front end has an operation for each. */
final class Primitives {
  private Primitives() {}

  /** {@code "int"} and so on, or {@code "object array"}. */
  static native String kindOf(Object[] array);

  static native Object[] arrayLike(Object[] array, int length);

  static native void setValue(AtomicLong atomic, long value);
}
