package dev.warpbean.processor.internal.ir;

/** The options that a kernel passes on to all it calls. */
public record Mode(boolean checks, Arithmetic arithmetic) {
  public static final Mode DEFAULT = new Mode(true, Arithmetic.STRICT);

  /** Mirrors {@code MathMode}. */
  public enum Arithmetic {
    STRICT,
    FUSED,
    FAST
  }
}
