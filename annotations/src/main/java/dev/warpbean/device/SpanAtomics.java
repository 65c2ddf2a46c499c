package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;
import static dev.warpbean.internal.ChunkedSpan.chunk;
import static dev.warpbean.internal.ChunkedSpan.offset;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;
import java.lang.invoke.VarHandle;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** The span forms of {@link Atomics}. */
abstract sealed class SpanAtomics permits Atomics {
  static final String HEADER = "warpbean/atomics.cuh";

  SpanAtomics() {}

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static int add(Span<Integer> span, long index, int value) {
    return Atomics.add((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static long add(Span<Long> span, long index, long value) {
    return Atomics.add((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static float add(Span<Float> span, long index, float value) {
    return Atomics.add((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static double add(Span<Double> span, long index, double value) {
    return Atomics.add((double[]) chunk(span, index), offset(span, index), value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static int subtract(Span<Integer> span, long index, int value) {
    return Atomics.subtract((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static long subtract(Span<Long> span, long index, long value) {
    return Atomics.subtract((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static float subtract(Span<Float> span, long index, float value) {
    return Atomics.subtract((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static double subtract(Span<Double> span, long index, double value) {
    return Atomics.subtract((double[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static int exchange(Span<Integer> span, long index, int value) {
    return Atomics.exchange((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static long exchange(Span<Long> span, long index, long value) {
    return Atomics.exchange((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static float exchange(Span<Float> span, long index, float value) {
    return Atomics.exchange((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static double exchange(Span<Double> span, long index, double value) {
    return Atomics.exchange((double[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static int compareAndExchange(Span<Integer> span, long index, int expected, int value) {
    return Atomics.compareAndExchange(
        (int[]) chunk(span, index), offset(span, index), expected, value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static long compareAndExchange(Span<Long> span, long index, long expected, long value) {
    return Atomics.compareAndExchange(
        (long[]) chunk(span, index), offset(span, index), expected, value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static float compareAndExchange(
      Span<Float> span, long index, float expected, float value) {
    return Atomics.compareAndExchange(
        (float[]) chunk(span, index), offset(span, index), expected, value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static double compareAndExchange(
      Span<Double> span, long index, double expected, double value) {
    return Atomics.compareAndExchange(
        (double[]) chunk(span, index), offset(span, index), expected, value);
  }

  /** Keeps the smaller of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static int min(Span<Integer> span, long index, int value) {
    return Atomics.min((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the smaller of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static long min(Span<Long> span, long index, long value) {
    return Atomics.min((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the smaller. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static float min(Span<Float> span, long index, float value) {
    return Atomics.min((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the smaller. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static double min(Span<Double> span, long index, double value) {
    return Atomics.min((double[]) chunk(span, index), offset(span, index), value);
  }

  /**
   * Keeps the smaller. A number replaces a NaN element, and a NaN {@code value} changes nothing.
   */
  @CudaCode(value = "wb::atomic_nan_min($0[$1], $2)", include = HEADER)
  public static float nanMin(Span<Float> span, long index, float value) {
    return Atomics.nanMin((float[]) chunk(span, index), offset(span, index), value);
  }

  /**
   * Keeps the smaller. A number replaces a NaN element, and a NaN {@code value} changes nothing.
   */
  @CudaCode(value = "wb::atomic_nan_min($0[$1], $2)", include = HEADER)
  public static double nanMin(Span<Double> span, long index, double value) {
    return Atomics.nanMin((double[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the smaller, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_min_unsigned($0[$1], $2)", include = HEADER)
  public static int minUnsigned(Span<Integer> span, long index, int value) {
    return Atomics.minUnsigned((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the smaller, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_min_unsigned($0[$1], $2)", include = HEADER)
  public static long minUnsigned(Span<Long> span, long index, long value) {
    return Atomics.minUnsigned((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static int max(Span<Integer> span, long index, int value) {
    return Atomics.max((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static long max(Span<Long> span, long index, long value) {
    return Atomics.max((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static float max(Span<Float> span, long index, float value) {
    return Atomics.max((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static double max(Span<Double> span, long index, double value) {
    return Atomics.max((double[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger. A number replaces a NaN element, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_nan_max($0[$1], $2)", include = HEADER)
  public static float nanMax(Span<Float> span, long index, float value) {
    return Atomics.nanMax((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger. A number replaces a NaN element, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_nan_max($0[$1], $2)", include = HEADER)
  public static double nanMax(Span<Double> span, long index, double value) {
    return Atomics.nanMax((double[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_max_unsigned($0[$1], $2)", include = HEADER)
  public static int maxUnsigned(Span<Integer> span, long index, int value) {
    return Atomics.maxUnsigned((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Keeps the larger, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_max_unsigned($0[$1], $2)", include = HEADER)
  public static long maxUnsigned(Span<Long> span, long index, long value) {
    return Atomics.maxUnsigned((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores the bitwise and of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_and($0[$1], $2)", include = HEADER)
  public static int and(Span<Integer> span, long index, int value) {
    return Atomics.and((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores the bitwise and of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_and($0[$1], $2)", include = HEADER)
  public static long and(Span<Long> span, long index, long value) {
    return Atomics.and((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores the bitwise or of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_or($0[$1], $2)", include = HEADER)
  public static int or(Span<Integer> span, long index, int value) {
    return Atomics.or((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores the bitwise or of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_or($0[$1], $2)", include = HEADER)
  public static long or(Span<Long> span, long index, long value) {
    return Atomics.or((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores the bitwise xor of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_xor($0[$1], $2)", include = HEADER)
  public static int xor(Span<Integer> span, long index, int value) {
    return Atomics.xor((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores the bitwise xor of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_xor($0[$1], $2)", include = HEADER)
  public static long xor(Span<Long> span, long index, long value) {
    return Atomics.xor((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Stores {@code old >= limit ? 0 : old + 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_increment($0[$1], $2)", include = HEADER)
  public static int increment(Span<Integer> span, long index, int limit) {
    return Atomics.increment((int[]) chunk(span, index), offset(span, index), limit);
  }

  /** Stores {@code old >= limit ? 0 : old + 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_increment($0[$1], $2)", include = HEADER)
  public static long increment(Span<Long> span, long index, long limit) {
    return Atomics.increment((long[]) chunk(span, index), offset(span, index), limit);
  }

  /** Stores {@code old == 0 || old > limit ? limit : old - 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_decrement($0[$1], $2)", include = HEADER)
  public static int decrement(Span<Integer> span, long index, int limit) {
    return Atomics.decrement((int[]) chunk(span, index), offset(span, index), limit);
  }

  /** Stores {@code old == 0 || old > limit ? limit : old - 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_decrement($0[$1], $2)", include = HEADER)
  public static long decrement(Span<Long> span, long index, long limit) {
    return Atomics.decrement((long[]) chunk(span, index), offset(span, index), limit);
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static int update(Span<Integer> span, long index, IntUnaryOperator function) {
    return Atomics.update((int[]) chunk(span, index), offset(span, index), function);
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static long update(Span<Long> span, long index, LongUnaryOperator function) {
    return Atomics.update((long[]) chunk(span, index), offset(span, index), function);
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static float update(Span<Float> span, long index, FloatUnaryOperator function) {
    return Atomics.update((float[]) chunk(span, index), offset(span, index), function);
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static double update(Span<Double> span, long index, DoubleUnaryOperator function) {
    return Atomics.update((double[]) chunk(span, index), offset(span, index), function);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(Span<Integer> span, long index, int value) {
    Atomics.storeRelease((int[]) chunk(span, index), offset(span, index), value);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(Span<Long> span, long index, long value) {
    Atomics.storeRelease((long[]) chunk(span, index), offset(span, index), value);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(Span<Float> span, long index, float value) {
    Atomics.storeRelease((float[]) chunk(span, index), offset(span, index), value);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(Span<Double> span, long index, double value) {
    Atomics.storeRelease((double[]) chunk(span, index), offset(span, index), value);
  }

  /**
   * Reads the element, and sees all that was written before the {@code storeRelease} of its value.
   */
  @CudaCode(value = "wb::load_acquire($0[$1])", include = HEADER, effect = READ)
  public static <T extends Number> T loadAcquire(Span<T> span, long index) {
    Lane.mayBeSpinning();
    T value = span.get(index);
    VarHandle.acquireFence();
    return value;
  }
}
