package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;
import java.util.function.BinaryOperator;

/**
 * A built-in operator for a {@link Range}, with its identity. Minimum and maximum are those of
 * {@link Math}.
 *
 * @param <T> the boxed type of the values
 */
@CudaCode(value = "wb::Reducer", include = Team.HEADER)
public final class Reducer<T> {
  final T identity;
  final BinaryOperator<T> operator;

  private Reducer(T identity, BinaryOperator<T> operator) {
    this.identity = identity;
    this.operator = operator;
  }

  /** Adds ints. */
  @CudaCode(value = "wb::Reducer::SUM", include = Team.HEADER, effect = NONE)
  public static Reducer<Integer> sumOfInts() {
    return new Reducer<>(0, Integer::sum);
  }

  /** Multiplies ints. */
  @CudaCode(value = "wb::Reducer::PRODUCT", include = Team.HEADER, effect = NONE)
  public static Reducer<Integer> productOfInts() {
    return new Reducer<>(1, (a, b) -> a * b);
  }

  /** Keeps the least of ints. */
  @CudaCode(value = "wb::Reducer::MIN", include = Team.HEADER, effect = NONE)
  public static Reducer<Integer> minOfInts() {
    return new Reducer<>(Integer.MAX_VALUE, Math::min);
  }

  /** Keeps the greatest of ints. */
  @CudaCode(value = "wb::Reducer::MAX", include = Team.HEADER, effect = NONE)
  public static Reducer<Integer> maxOfInts() {
    return new Reducer<>(Integer.MIN_VALUE, Math::max);
  }

  /** Adds longs. */
  @CudaCode(value = "wb::Reducer::SUM", include = Team.HEADER, effect = NONE)
  public static Reducer<Long> sumOfLongs() {
    return new Reducer<>(0L, Long::sum);
  }

  /** Multiplies longs. */
  @CudaCode(value = "wb::Reducer::PRODUCT", include = Team.HEADER, effect = NONE)
  public static Reducer<Long> productOfLongs() {
    return new Reducer<>(1L, (a, b) -> a * b);
  }

  /** Keeps the least of longs. */
  @CudaCode(value = "wb::Reducer::MIN", include = Team.HEADER, effect = NONE)
  public static Reducer<Long> minOfLongs() {
    return new Reducer<>(Long.MAX_VALUE, Math::min);
  }

  /** Keeps the greatest of longs. */
  @CudaCode(value = "wb::Reducer::MAX", include = Team.HEADER, effect = NONE)
  public static Reducer<Long> maxOfLongs() {
    return new Reducer<>(Long.MIN_VALUE, Math::max);
  }

  /** Adds floats. */
  @CudaCode(value = "wb::Reducer::SUM", include = Team.HEADER, effect = NONE)
  public static Reducer<Float> sumOfFloats() {
    return new Reducer<>(0f, Float::sum);
  }

  /** Multiplies floats. */
  @CudaCode(value = "wb::Reducer::PRODUCT", include = Team.HEADER, effect = NONE)
  public static Reducer<Float> productOfFloats() {
    return new Reducer<>(1f, (a, b) -> a * b);
  }

  /** Keeps the least of floats. */
  @CudaCode(value = "wb::Reducer::MIN", include = Team.HEADER, effect = NONE)
  public static Reducer<Float> minOfFloats() {
    return new Reducer<>(Float.POSITIVE_INFINITY, Math::min);
  }

  /** Keeps the greatest of floats. */
  @CudaCode(value = "wb::Reducer::MAX", include = Team.HEADER, effect = NONE)
  public static Reducer<Float> maxOfFloats() {
    return new Reducer<>(Float.NEGATIVE_INFINITY, Math::max);
  }

  /** Adds doubles. */
  @CudaCode(value = "wb::Reducer::SUM", include = Team.HEADER, effect = NONE)
  public static Reducer<Double> sumOfDoubles() {
    return new Reducer<>(0d, Double::sum);
  }

  /** Multiplies doubles. */
  @CudaCode(value = "wb::Reducer::PRODUCT", include = Team.HEADER, effect = NONE)
  public static Reducer<Double> productOfDoubles() {
    return new Reducer<>(1d, (a, b) -> a * b);
  }

  /** Keeps the least of doubles. */
  @CudaCode(value = "wb::Reducer::MIN", include = Team.HEADER, effect = NONE)
  public static Reducer<Double> minOfDoubles() {
    return new Reducer<>(Double.POSITIVE_INFINITY, Math::min);
  }

  /** Keeps the greatest of doubles. */
  @CudaCode(value = "wb::Reducer::MAX", include = Team.HEADER, effect = NONE)
  public static Reducer<Double> maxOfDoubles() {
    return new Reducer<>(Double.NEGATIVE_INFINITY, Math::max);
  }
}
