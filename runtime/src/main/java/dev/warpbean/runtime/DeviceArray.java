package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.Rows;
import dev.warpbean.runtime.internal.Shape;
import java.lang.reflect.Array;

/**
 * A rectangular, contiguous array of one to three dimensions in a device's memory.
 *
 * <p>Copies out of it first wait for the streams whose kernels may write it, and copies into it for
 * all streams that use it. Either throws their {@link KernelException}.
 *
 * @param <A> the matching one-dimensional Java array, such as {@code float[]}
 */
public abstract sealed class DeviceArray<A> implements AutoCloseable
    permits DeviceBooleans,
        DeviceBytes,
        DeviceChars,
        DeviceShorts,
        DeviceInts,
        DeviceLongs,
        DeviceFloats,
        DeviceDoubles,
        DeviceRecords {
  final Allocation allocation;

  DeviceArray(Allocation allocation) {
    this.allocation = allocation;
  }

  /** The device that holds the array. */
  public final Device device() {
    return allocation.device;
  }

  /** The number of elements in all. */
  public final long length() {
    return allocation.view.shape().length();
  }

  /** The size of each dimension, outermost first. */
  public final long[] shape() {
    return allocation.view.shape().sizes();
  }

  /** The elements as a new Java array, row after row. */
  public final A toArray() {
    if (length() > Shape.MAX_JAVA_LENGTH) {
      throw new IllegalStateException(this + " has more elements than a Java array can hold.");
    }
    return read(Shape.of(length()));
  }

  /** The elements of a two-dimensional array. */
  public final A[] toArray2D() {
    return read(shapeOfRank(2));
  }

  /** The elements of a three-dimensional array. */
  public final A[][] toArray3D() {
    return read(shapeOfRank(3));
  }

  /** Copies all elements into {@code target}, which has the same length. */
  public final void copyTo(A target) {
    allocation.read(ofSameLength(target));
  }

  /** Replaces all elements by those of {@code source}, which has the same length. */
  public final void copyFrom(A source) {
    allocation.write(ofSameLength(source));
  }

  /** Frees the memory, after the launches that use it. Closing again does nothing. */
  @Override
  public final void close() {
    allocation.close();
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName() + allocation.view.shape();
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Callers match T to the rank.
  private <T> T read(Shape shape) {
    Object array = allocation.view.type().newArray(shape);
    allocation.read(Rows.of(array, shape.rank()));
    return (T) array;
  }

  private Shape shapeOfRank(int rank) {
    Shape shape = allocation.view.shape();
    if (shape.rank() != rank) {
      throw new IllegalStateException(this + " does not have " + rank + " dimensions.");
    }
    return shape;
  }

  private Rows ofSameLength(A array) {
    int length = Array.getLength(requireNonNull(array, "The Java array is null."));
    if (length != length()) {
      throw new IllegalArgumentException(
          "The Java array has " + length + " elements, but " + this + " has " + length() + ".");
    }
    return Rows.of(array, 1);
  }
}
