package dev.warpbean.device;

/** The float form of {@link java.util.function.DoubleUnaryOperator}, which the JDK lacks. */
@FunctionalInterface
public interface FloatUnaryOperator {
  /** Computes the result for {@code operand}. */
  float applyAsFloat(float operand);
}
