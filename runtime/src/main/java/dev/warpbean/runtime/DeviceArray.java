package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.PrimitiveType;
import dev.warpbean.runtime.internal.Shape;

/**
 * A rectangular, contiguous array of up to six dimensions in a device's memory.
 *
 * <p>Its own copies and fills are complete when they return. Those out of it first wait for the
 * streams that may write it, and those into it for all streams that use it. Either throws their
 * {@link KernelException}. A {@link Stream} has the forms that do not wait.
 *
 * @param <A> the matching one-dimensional Java array, such as {@code float[]}
 */
public abstract sealed class DeviceArray<A> extends AbstractArray<A>
    permits DeviceBooleans,
        DeviceBytes,
        DeviceChars,
        DeviceShorts,
        DeviceInts,
        DeviceLongs,
        DeviceFloats,
        DeviceDoubles,
        DeviceRecords {
  DeviceArray(Parts parts) {
    super(parts);
  }

  static DeviceArray<?> of(Parts parts) {
    if (!(parts.view().type() instanceof PrimitiveType type)) {
      return new DeviceRecords<>(parts);
    }
    return switch (type) {
      case BOOLEAN -> new DeviceBooleans(parts);
      case BYTE -> new DeviceBytes(parts);
      case CHAR -> new DeviceChars(parts);
      case SHORT -> new DeviceShorts(parts);
      case INT -> new DeviceInts(parts);
      case LONG -> new DeviceLongs(parts);
      case FLOAT -> new DeviceFloats(parts);
      case DOUBLE -> new DeviceDoubles(parts);
    };
  }

  /** A view of the elements, or rows, from {@code from} up to {@code to}. It needs no closing. */
  public abstract DeviceArray<A> slice(long from, long to);

  /** A view of the same elements in another shape. It needs no closing. */
  public abstract DeviceArray<A> reshape(long... shape);

  /** The elements of a two-dimensional array. */
  public final A[] toArray2D() {
    return toJava(shapeOfRank(2));
  }

  /** The elements of a three-dimensional array. */
  public final A[][] toArray3D() {
    return toJava(shapeOfRank(3));
  }

  /**
   * Replaces all elements by those of {@code source}, which has the same length and may be on any
   * device.
   */
  public final void copyFrom(DeviceArray<A> source) {
    Transfers.copyAndWait(source, this);
  }

  /**
   * The device address of the first element, for another CUDA library to use on {@code stream}.
   * From now on, copying or closing this array takes all work on that stream into account.
   *
   * @throws UnsupportedOperationException on the JVM backend, which has no addresses
   */
  public final long address(Stream stream) {
    requireOpen();
    device().requireOwn(stream.device(), "The stream");
    device().refuseInCapture("An array's address");
    long address = device().whileOpen(() -> device().backend.address(view));
    stream.submit(batch -> allocation.lend(stream, Waits.ALL_FUTURE_WORK, true));
    return address;
  }

  final void fillAndWait(Object value) {
    whenIdle(true, () -> {});
    device().service().submitAndWait(Transfers.fill(this, value, device()));
  }

  private Shape shapeOfRank(int rank) {
    if (view.shape().rank() != rank) {
      throw new IllegalStateException(this + " does not have " + rank + " dimensions.");
    }
    return view.shape();
  }
}
