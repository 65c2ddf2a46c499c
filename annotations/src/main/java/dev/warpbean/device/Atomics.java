package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/**
 * Indivisible updates of one element of a device or shared array, or of a span. Each returns the
 * element's old value. An update orders no other access: use {@code loadAcquire}, {@code
 * storeRelease} or a {@link Fence} for that.
 */
public final class Atomics extends SpanAtomics {
  private Atomics() {}

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static int add(int[] array, int index, int value) {
    return update(array, index, old -> old + value);
  }

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static long add(long[] array, int index, long value) {
    return update(array, index, old -> old + value);
  }

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static float add(float[] array, int index, float value) {
    return update(array, index, old -> old + value);
  }

  /** Adds {@code value}. */
  @CudaCode(value = "wb::atomic_add($0[$1], $2)", include = HEADER)
  public static double add(double[] array, int index, double value) {
    return update(array, index, old -> old + value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static int subtract(int[] array, int index, int value) {
    return update(array, index, old -> old - value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static long subtract(long[] array, int index, long value) {
    return update(array, index, old -> old - value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static float subtract(float[] array, int index, float value) {
    return update(array, index, old -> old - value);
  }

  /** Subtracts {@code value}. */
  @CudaCode(value = "wb::atomic_subtract($0[$1], $2)", include = HEADER)
  public static double subtract(double[] array, int index, double value) {
    return update(array, index, old -> old - value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static int exchange(int[] array, int index, int value) {
    return update(array, index, old -> value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static long exchange(long[] array, int index, long value) {
    return update(array, index, old -> value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static float exchange(float[] array, int index, float value) {
    return update(array, index, old -> value);
  }

  /** Stores {@code value}. */
  @CudaCode(value = "wb::atomic_exchange($0[$1], $2)", include = HEADER)
  public static double exchange(double[] array, int index, double value) {
    return update(array, index, old -> value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static int compareAndExchange(int[] array, int index, int expected, int value) {
    Lane.mayBeSpinning();
    return (int)
        Cells.INTS.compareAndExchange(array, Cells.checked(index, array.length), expected, value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static long compareAndExchange(long[] array, int index, long expected, long value) {
    Lane.mayBeSpinning();
    return (long)
        Cells.LONGS.compareAndExchange(array, Cells.checked(index, array.length), expected, value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static float compareAndExchange(float[] array, int index, float expected, float value) {
    Lane.mayBeSpinning();
    return (float)
        Cells.FLOATS.compareAndExchange(array, Cells.checked(index, array.length), expected, value);
  }

  /** Stores {@code value} if the element has the bits of {@code expected}. */
  @CudaCode(value = "wb::atomic_compare_and_exchange($0[$1], $2, $3)", include = HEADER)
  public static double compareAndExchange(
      double[] array, int index, double expected, double value) {
    Lane.mayBeSpinning();
    return (double)
        Cells.DOUBLES.compareAndExchange(
            array, Cells.checked(index, array.length), expected, value);
  }

  /** Keeps the smaller of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static int min(int[] array, int index, int value) {
    return update(array, index, old -> Math.min(old, value));
  }

  /** Keeps the smaller of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static long min(long[] array, int index, long value) {
    return update(array, index, old -> Math.min(old, value));
  }

  /** Keeps the smaller. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static float min(float[] array, int index, float value) {
    return update(array, index, old -> Float.isNaN(value) ? old : Math.min(old, value));
  }

  /** Keeps the smaller. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_min($0[$1], $2)", include = HEADER)
  public static double min(double[] array, int index, double value) {
    return update(array, index, old -> Double.isNaN(value) ? old : Math.min(old, value));
  }

  /**
   * Keeps the smaller. A number replaces a NaN element, and a NaN {@code value} changes nothing.
   */
  @CudaCode(value = "wb::atomic_nan_min($0[$1], $2)", include = HEADER)
  public static float nanMin(float[] array, int index, float value) {
    return update(
        array,
        index,
        old -> Float.isNaN(value) ? old : Float.isNaN(old) ? value : Math.min(old, value));
  }

  /**
   * Keeps the smaller. A number replaces a NaN element, and a NaN {@code value} changes nothing.
   */
  @CudaCode(value = "wb::atomic_nan_min($0[$1], $2)", include = HEADER)
  public static double nanMin(double[] array, int index, double value) {
    return update(
        array,
        index,
        old -> Double.isNaN(value) ? old : Double.isNaN(old) ? value : Math.min(old, value));
  }

  /** Keeps the smaller, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_min_unsigned($0[$1], $2)", include = HEADER)
  public static int minUnsigned(int[] array, int index, int value) {
    return update(array, index, old -> Integer.compareUnsigned(value, old) < 0 ? value : old);
  }

  /** Keeps the smaller, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_min_unsigned($0[$1], $2)", include = HEADER)
  public static long minUnsigned(long[] array, int index, long value) {
    return update(array, index, old -> Long.compareUnsigned(value, old) < 0 ? value : old);
  }

  /** Keeps the larger of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static int max(int[] array, int index, int value) {
    return update(array, index, old -> Math.max(old, value));
  }

  /** Keeps the larger of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static long max(long[] array, int index, long value) {
    return update(array, index, old -> Math.max(old, value));
  }

  /** Keeps the larger. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static float max(float[] array, int index, float value) {
    return update(array, index, old -> Float.isNaN(value) ? old : Math.max(old, value));
  }

  /** Keeps the larger. A NaN element stays NaN, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_max($0[$1], $2)", include = HEADER)
  public static double max(double[] array, int index, double value) {
    return update(array, index, old -> Double.isNaN(value) ? old : Math.max(old, value));
  }

  /** Keeps the larger. A number replaces a NaN element, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_nan_max($0[$1], $2)", include = HEADER)
  public static float nanMax(float[] array, int index, float value) {
    return update(
        array,
        index,
        old -> Float.isNaN(value) ? old : Float.isNaN(old) ? value : Math.max(old, value));
  }

  /** Keeps the larger. A number replaces a NaN element, and a NaN {@code value} changes nothing. */
  @CudaCode(value = "wb::atomic_nan_max($0[$1], $2)", include = HEADER)
  public static double nanMax(double[] array, int index, double value) {
    return update(
        array,
        index,
        old -> Double.isNaN(value) ? old : Double.isNaN(old) ? value : Math.max(old, value));
  }

  /** Keeps the larger, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_max_unsigned($0[$1], $2)", include = HEADER)
  public static int maxUnsigned(int[] array, int index, int value) {
    return update(array, index, old -> Integer.compareUnsigned(value, old) > 0 ? value : old);
  }

  /** Keeps the larger, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_max_unsigned($0[$1], $2)", include = HEADER)
  public static long maxUnsigned(long[] array, int index, long value) {
    return update(array, index, old -> Long.compareUnsigned(value, old) > 0 ? value : old);
  }

  /** Stores the bitwise and of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_and($0[$1], $2)", include = HEADER)
  public static int and(int[] array, int index, int value) {
    return update(array, index, old -> old & value);
  }

  /** Stores the bitwise and of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_and($0[$1], $2)", include = HEADER)
  public static long and(long[] array, int index, long value) {
    return update(array, index, old -> old & value);
  }

  /** Stores the bitwise or of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_or($0[$1], $2)", include = HEADER)
  public static int or(int[] array, int index, int value) {
    return update(array, index, old -> old | value);
  }

  /** Stores the bitwise or of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_or($0[$1], $2)", include = HEADER)
  public static long or(long[] array, int index, long value) {
    return update(array, index, old -> old | value);
  }

  /** Stores the bitwise xor of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_xor($0[$1], $2)", include = HEADER)
  public static int xor(int[] array, int index, int value) {
    return update(array, index, old -> old ^ value);
  }

  /** Stores the bitwise xor of the element and {@code value}. */
  @CudaCode(value = "wb::atomic_xor($0[$1], $2)", include = HEADER)
  public static long xor(long[] array, int index, long value) {
    return update(array, index, old -> old ^ value);
  }

  /** Stores {@code old >= limit ? 0 : old + 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_increment($0[$1], $2)", include = HEADER)
  public static int increment(int[] array, int index, int limit) {
    return update(array, index, old -> Integer.compareUnsigned(old, limit) >= 0 ? 0 : old + 1);
  }

  /** Stores {@code old >= limit ? 0 : old + 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_increment($0[$1], $2)", include = HEADER)
  public static long increment(long[] array, int index, long limit) {
    return update(array, index, old -> Long.compareUnsigned(old, limit) >= 0 ? 0 : old + 1);
  }

  /** Stores {@code old == 0 || old > limit ? limit : old - 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_decrement($0[$1], $2)", include = HEADER)
  public static int decrement(int[] array, int index, int limit) {
    return update(
        array, index, old -> old == 0 || Integer.compareUnsigned(old, limit) > 0 ? limit : old - 1);
  }

  /** Stores {@code old == 0 || old > limit ? limit : old - 1}, comparing as unsigned numbers. */
  @CudaCode(value = "wb::atomic_decrement($0[$1], $2)", include = HEADER)
  public static long decrement(long[] array, int index, long limit) {
    return update(
        array, index, old -> old == 0 || Long.compareUnsigned(old, limit) > 0 ? limit : old - 1);
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static int update(int[] array, int index, IntUnaryOperator function) {
    int old;
    do {
      old = loadAcquire(array, index);
    } while (!Cells.INTS.compareAndSet(array, index, old, function.applyAsInt(old)));
    return old;
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static long update(long[] array, int index, LongUnaryOperator function) {
    long old;
    do {
      old = loadAcquire(array, index);
    } while (!Cells.LONGS.compareAndSet(array, index, old, function.applyAsLong(old)));
    return old;
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static float update(float[] array, int index, FloatUnaryOperator function) {
    float old;
    do {
      old = loadAcquire(array, index);
    } while (!Cells.FLOATS.compareAndSet(array, index, old, function.applyAsFloat(old)));
    return old;
  }

  /** Stores {@code function} of the element. Under contention the function runs more than once. */
  @CudaCode(value = "wb::atomic_update($0[$1], $2)", include = HEADER)
  @SuppressWarnings("overloads") // The first parameter tells them apart.
  public static double update(double[] array, int index, DoubleUnaryOperator function) {
    double old;
    do {
      old = loadAcquire(array, index);
    } while (!Cells.DOUBLES.compareAndSet(array, index, old, function.applyAsDouble(old)));
    return old;
  }

  /**
   * Reads the element, and sees all that was written before the {@code storeRelease} of its value.
   */
  @CudaCode(value = "wb::load_acquire($0[$1])", include = HEADER, effect = READ)
  public static int loadAcquire(int[] array, int index) {
    Lane.mayBeSpinning();
    return (int) Cells.INTS.getAcquire(array, Cells.checked(index, array.length));
  }

  /**
   * Reads the element, and sees all that was written before the {@code storeRelease} of its value.
   */
  @CudaCode(value = "wb::load_acquire($0[$1])", include = HEADER, effect = READ)
  public static long loadAcquire(long[] array, int index) {
    Lane.mayBeSpinning();
    return (long) Cells.LONGS.getAcquire(array, Cells.checked(index, array.length));
  }

  /**
   * Reads the element, and sees all that was written before the {@code storeRelease} of its value.
   */
  @CudaCode(value = "wb::load_acquire($0[$1])", include = HEADER, effect = READ)
  public static float loadAcquire(float[] array, int index) {
    Lane.mayBeSpinning();
    return (float) Cells.FLOATS.getAcquire(array, Cells.checked(index, array.length));
  }

  /**
   * Reads the element, and sees all that was written before the {@code storeRelease} of its value.
   */
  @CudaCode(value = "wb::load_acquire($0[$1])", include = HEADER, effect = READ)
  public static double loadAcquire(double[] array, int index) {
    Lane.mayBeSpinning();
    return (double) Cells.DOUBLES.getAcquire(array, Cells.checked(index, array.length));
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(int[] array, int index, int value) {
    Cells.INTS.setRelease(array, Cells.checked(index, array.length), value);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(long[] array, int index, long value) {
    Cells.LONGS.setRelease(array, Cells.checked(index, array.length), value);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(float[] array, int index, float value) {
    Cells.FLOATS.setRelease(array, Cells.checked(index, array.length), value);
  }

  /** Writes the element after all of this thread's earlier accesses. */
  @CudaCode(value = "wb::store_release($0[$1], $2)", include = HEADER)
  public static void storeRelease(double[] array, int index, double value) {
    Cells.DOUBLES.setRelease(array, Cells.checked(index, array.length), value);
  }
}
