package dev.warpbean;

/** How closely a kernel's floating-point arithmetic follows Java. The JVM is always strict. */
public enum MathMode {
  /** Every operation is rounded as Java rounds it. */
  STRICT,
  /** A multiplication and an addition may become one operation, with one rounding. */
  FUSED,
  /** As {@link #FUSED}, with the hardware's approximate float division and functions. */
  FAST
}
