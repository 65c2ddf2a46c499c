package dev.warpbean.conformance;

import dev.warpbean.conformance.AtomicsTest.Op;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Span;

/** Reaches every overload in {@link Atomics} by the name of its operation. */
final class AtomicCalls {
  private AtomicCalls() {}

  static int apply(Op op, int[] cells, int i, int value, int expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - 2 * old);
      case MIN_UNSIGNED -> Atomics.minUnsigned(cells, i, value);
      case MAX_UNSIGNED -> Atomics.maxUnsigned(cells, i, value);
      case AND -> Atomics.and(cells, i, value);
      case OR -> Atomics.or(cells, i, value);
      case XOR -> Atomics.xor(cells, i, value);
      case INCREMENT -> Atomics.increment(cells, i, value);
      case DECREMENT -> Atomics.decrement(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static int apply(Op op, Span<Integer> cells, int i, int value, int expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - 2 * old);
      case MIN_UNSIGNED -> Atomics.minUnsigned(cells, i, value);
      case MAX_UNSIGNED -> Atomics.maxUnsigned(cells, i, value);
      case AND -> Atomics.and(cells, i, value);
      case OR -> Atomics.or(cells, i, value);
      case XOR -> Atomics.xor(cells, i, value);
      case INCREMENT -> Atomics.increment(cells, i, value);
      case DECREMENT -> Atomics.decrement(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static long apply(Op op, long[] cells, int i, long value, long expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - 2 * old);
      case MIN_UNSIGNED -> Atomics.minUnsigned(cells, i, value);
      case MAX_UNSIGNED -> Atomics.maxUnsigned(cells, i, value);
      case AND -> Atomics.and(cells, i, value);
      case OR -> Atomics.or(cells, i, value);
      case XOR -> Atomics.xor(cells, i, value);
      case INCREMENT -> Atomics.increment(cells, i, value);
      case DECREMENT -> Atomics.decrement(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static long apply(Op op, Span<Long> cells, int i, long value, long expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - 2 * old);
      case MIN_UNSIGNED -> Atomics.minUnsigned(cells, i, value);
      case MAX_UNSIGNED -> Atomics.maxUnsigned(cells, i, value);
      case AND -> Atomics.and(cells, i, value);
      case OR -> Atomics.or(cells, i, value);
      case XOR -> Atomics.xor(cells, i, value);
      case INCREMENT -> Atomics.increment(cells, i, value);
      case DECREMENT -> Atomics.decrement(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static float apply(Op op, float[] cells, int i, float value, float expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - old);
      case NAN_MIN -> Atomics.nanMin(cells, i, value);
      case NAN_MAX -> Atomics.nanMax(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static float apply(Op op, Span<Float> cells, int i, float value, float expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - old);
      case NAN_MIN -> Atomics.nanMin(cells, i, value);
      case NAN_MAX -> Atomics.nanMax(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static double apply(Op op, double[] cells, int i, double value, double expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - old);
      case NAN_MIN -> Atomics.nanMin(cells, i, value);
      case NAN_MAX -> Atomics.nanMax(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }

  static double apply(Op op, Span<Double> cells, int i, double value, double expected) {
    return switch (op) {
      case ADD -> Atomics.add(cells, i, value);
      case SUBTRACT -> Atomics.subtract(cells, i, value);
      case EXCHANGE -> Atomics.exchange(cells, i, value);
      case COMPARE_AND_EXCHANGE -> Atomics.compareAndExchange(cells, i, expected, value);
      case MIN -> Atomics.min(cells, i, value);
      case MAX -> Atomics.max(cells, i, value);
      case UPDATE -> Atomics.update(cells, i, old -> value - old);
      case NAN_MIN -> Atomics.nanMin(cells, i, value);
      case NAN_MAX -> Atomics.nanMax(cells, i, value);
      default -> throw new IllegalArgumentException("no " + op);
    };
  }
}
