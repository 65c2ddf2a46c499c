package dev.warpbean.runtime.internal;

import dev.warpbean.runtime.Dim3;

/** The first failure of one launch. */
public record Fault(long ticket, String kernel, Dim3 block, Dim3 thread, Throwable cause) {
  /** A stream keeps this many faults for its next wait; one is enough to say that it failed. */
  public static final int MOST_KEPT = 8;
}
