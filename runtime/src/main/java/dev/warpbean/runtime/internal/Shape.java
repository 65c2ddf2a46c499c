package dev.warpbean.runtime.internal;

import java.util.Arrays;

/** The sizes of an array's dimensions, outermost first. */
public final class Shape {
  /** The longest array that every JVM can make. */
  public static final int MAX_JAVA_LENGTH = Integer.MAX_VALUE - 8;

  private final long[] sizes;
  private final long length;

  private Shape(long[] sizes) {
    this.sizes = sizes;
    long product = 1;
    for (long size : sizes) {
      if (size < 0) {
        throw new IllegalArgumentException("An array cannot have a negative size: " + this + ".");
      }
      if (Math.multiplyHigh(product, size) != 0 || product * size < 0) {
        throw new IllegalArgumentException(
            "An array of shape " + this + " has more than 2^63 elements.");
      }
      product *= size;
    }
    this.length = product;
  }

  public static Shape of(long... sizes) {
    return new Shape(sizes.clone());
  }

  public int rank() {
    return sizes.length;
  }

  public long size(int dimension) {
    return sizes[dimension];
  }

  public long[] sizes() {
    return sizes.clone();
  }

  public long length() {
    return length;
  }

  @Override
  public String toString() {
    return Arrays.toString(sizes);
  }
}
