package dev.warpbean.device;

import dev.warpbean.Unroll;
import java.util.random.RandomGenerator;

/**
 * Random numbers that have the same bits on a GPU and on the JVM, in every {@code MathMode}. Making
 * one costs nothing, so each thread or element takes its own stream:
 *
 * <pre>{@code
 * GpuRandom random = new GpuRandom(seed, GlobalIdx.x());
 * double step = random.nextGaussian();
 * }</pre>
 *
 * <p>It is Philox4x32-10 (Salmon and others, 2011). The seed is the key, the stream is the upper
 * half of the counter, and the lower half counts from 0. Each counter gives four ints.
 *
 * <p>No draw retries, so each takes a fixed number of ints: a boolean, an int or a float takes 1; a
 * long, a double, a bounded int or an exponential takes 2; and a bounded long or a Gaussian takes
 * 4. In return, the chances of two bounded values can differ, by at most one part in
 * 2<sup>32</sup>. It is not for secrets, and an object is for one thread.
 */
public final class GpuRandom implements RandomGenerator {
  private static final int ROUNDS = 10;
  private static final double LN_2 = 0x1.62e42fefa39efp-1;
  private static final long SQRT_HALF_BITS = 0x3fe6a09e667f3bcdL;

  private final long seed;
  private final long stream;
  private long counter;

  /** How many ints of the last counter are left, from {@link #first} on. */
  private int left;

  private int first;
  private int second;
  private int third;
  private int fourth;

  /** Each pair of numbers gives a sequence of its own, of 2<sup>66</sup> ints. */
  public GpuRandom(long seed, long stream) {
    this(seed, stream, 0);
  }

  /** Starts at {@code counter}, as if four times that many ints had been drawn. */
  public GpuRandom(long seed, long stream, long counter) {
    this.seed = seed;
    this.stream = stream;
    this.counter = counter;
  }

  @Override
  public int nextInt() {
    if (left == 0) {
      refill();
    }
    int next = first;
    first = second;
    second = third;
    third = fourth;
    left--;
    return next;
  }

  private void refill() {
    int a = (int) counter;
    int b = (int) (counter >>> 32);
    int c = (int) stream;
    int d = (int) (stream >>> 32);
    for (@Unroll int round = 0; round < ROUNDS; round++) {
      long ofA = Integer.toUnsignedLong(a) * 0xD2511F53L;
      long ofC = Integer.toUnsignedLong(c) * 0xCD9E8D57L;
      a = (int) (ofC >>> 32) ^ b ^ ((int) seed + round * 0x9E3779B9);
      b = (int) ofC;
      c = (int) (ofA >>> 32) ^ d ^ ((int) (seed >>> 32) + round * 0xBB67AE85);
      d = (int) ofA;
    }
    first = a;
    second = b;
    third = c;
    fourth = d;
    left = 4;
    counter++;
  }

  @Override
  public int nextInt(int bound) {
    return nextInt(0, bound);
  }

  @Override
  public int nextInt(int origin, int bound) {
    requireRange(origin < bound);
    return origin + (int) unsignedHigh(nextLong(), Integer.toUnsignedLong(bound - origin));
  }

  /** Two ints, of which the first is the lower half. */
  @Override
  public long nextLong() {
    return Integer.toUnsignedLong(nextInt()) | (long) nextInt() << 32;
  }

  @Override
  public long nextLong(long bound) {
    return nextLong(0, bound);
  }

  @Override
  public long nextLong(long origin, long bound) {
    requireRange(origin < bound);
    long range = bound - origin;
    long carried = unsignedHigh(nextLong(), range);
    long upper = nextLong();
    int carry = Long.compareUnsigned(upper * range + carried, carried) < 0 ? 1 : 0;
    return origin + unsignedHigh(upper, range) + carry;
  }

  @Override
  public boolean nextBoolean() {
    return nextInt() < 0;
  }

  @Override
  public float nextFloat() {
    return (nextInt() >>> 8) * 0x1p-24f;
  }

  @Override
  public float nextFloat(float bound) {
    return nextFloat(0, bound);
  }

  @Override
  public float nextFloat(float origin, float bound) {
    requireRange(origin < bound && Float.isFinite(origin) && Float.isFinite(bound));
    float share = nextFloat();
    // Their difference could overflow.
    float value = Math.fma(share, bound, Math.fma(-share, origin, origin));
    return Math.max(origin, Math.min(value, Math.nextDown(bound)));
  }

  @Override
  public double nextDouble() {
    return (double) (nextLong() >>> 11) * 0x1p-53;
  }

  @Override
  public double nextDouble(double bound) {
    return nextDouble(0, bound);
  }

  @Override
  public double nextDouble(double origin, double bound) {
    requireRange(origin < bound && Double.isFinite(origin) && Double.isFinite(bound));
    double share = nextDouble();
    double value = Math.fma(share, bound, Math.fma(-share, origin, origin));
    return Math.max(origin, Math.min(value, Math.nextDown(bound)));
  }

  /** With a mean of 1, by inversion. It is at most 53 ln 2, about 36.7. */
  @Override
  public double nextExponential() {
    return minusLog((double) ((nextLong() >>> 11) + 1) * 0x1p-53);
  }

  /** By Box and Muller's method. It lies within about 8.57 of 0. */
  @Override
  public double nextGaussian() {
    double radius = Math.sqrt(2 * nextExponential());
    return radius * sin((double) (nextLong() >> 11) * (Math.PI * 0x1p-53));
  }

  @Override
  public double nextGaussian(double mean, double stddev) {
    if (stddev < 0) {
      throw new IllegalArgumentException("The standard deviation must not be negative.");
    }
    return Math.fma(stddev, nextGaussian(), mean);
  }

  private static void requireRange(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException(
          "The bound must be finite, and greater than the origin or 0.");
    }
  }

  private static long unsignedHigh(long a, long b) {
    return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
  }

  // Math's own functions differ between devices. Here each product that is added to is in an fma,
  // so no MathMode can round it otherwise.

  /** For a normal, positive x, from the series of 2 artanh. */
  private static double minusLog(double x) {
    long bits = Double.doubleToRawLongBits(x);
    long exponent = (bits - SQRT_HALF_BITS) >> 52;
    double near1 = Double.longBitsToDouble(bits - (exponent << 52));
    double ratio = (1 - near1) / (1 + near1);
    double square = ratio * ratio;
    double sum = 0;
    for (@Unroll int power = 21; power > 0; power -= 2) {
      sum = Math.fma(sum, square, 2.0 / power);
    }
    return Math.fma(ratio, sum, (double) -exponent * LN_2);
  }

  /** For an x within a quarter turn of 0, from its series. */
  private static double sin(double x) {
    double square = x * x;
    double sum = 1;
    for (@Unroll int power = 21; power > 1; power -= 2) {
      sum = Math.fma(sum * square, -1.0 / (power * (power - 1)), 1);
    }
    return x * sum;
  }
}
