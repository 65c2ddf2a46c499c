package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.runtime.LauncherSupport;

/** The indices for a launcher's loop over arrays, which plays no GPU thread. */
record IndexRange(int first, int end) implements LauncherSupport.Threads {
  @Override
  public void enter(int x) {
    // A pattern's method cannot ask which thread it is.
  }
}
