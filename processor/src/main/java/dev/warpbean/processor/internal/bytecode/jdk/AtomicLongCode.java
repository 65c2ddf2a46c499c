package dev.warpbean.processor.internal.bytecode.jdk;

import java.util.concurrent.atomic.AtomicLong;

/** For the {@code AtomicLong} in a {@code Random}. An object never leaves its thread. */
final class AtomicLongCode {
  private AtomicLongCode() {}

  static void set(AtomicLong self, long value) {
    Primitives.setValue(self, value);
  }

  static boolean compareAndSet(AtomicLong self, long expected, long value) {
    boolean same = self.get() == expected;
    if (same) {
      Primitives.setValue(self, value);
    }
    return same;
  }
}
