package dev.warpbean.runtime;

import dev.warpbean.device.BFloat16;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import dev.warpbean.runtime.internal.streams.Transfers;
import org.jspecify.annotations.Nullable;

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
        NarrowFloatArray,
        DeviceRecords {
  DeviceArray(Parts parts) {
    super(parts);
  }

  static DeviceArray<?> of(Device device, ArrayCore core) {
    Parts parts = new Parts(device, core);
    if (!(core.view.type() instanceof PrimitiveType type)) {
      Class<?> element = core.view.type().javaClass();
      return element == Half.class
          ? new DeviceHalves(parts)
          : element == BFloat16.class ? new DeviceBFloat16s(parts) : new DeviceRecords<>(parts);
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

  /** The same arguments, with its core in the place of each device array. */
  static @Nullable Object[] withCores(@Nullable Object[] arguments) {
    @Nullable Object[] inner = new Object[arguments.length];
    for (int i = 0; i < inner.length; i++) {
      inner[i] = arguments[i] instanceof DeviceArray<?> array ? array.core : arguments[i];
    }
    return inner;
  }

  /** A view of the elements, or rows, from {@code from} up to {@code to}. It needs no closing. */
  public abstract DeviceArray<A> slice(long from, long to);

  /** A view of the same elements in another shape. It needs no closing. */
  public abstract DeviceArray<A> reshape(long... shape);

  /**
   * Makes views of these bytes as numbers of another type, in the host's byte order: {@code
   * bytes.reinterpret().halves(rows, columns)}. A view keeps the values that are there, and needs
   * no closing. It must take all the bytes, and they must start at a multiple of its element's
   * size.
   *
   * <p>Booleans, and the elements of a {@link DeviceRecords}, can be seen as numbers too, for code
   * that moves any values. Write only bytes that such values have had.
   */
  public final ArrayFactory reinterpret() {
    return new OtherElements(this);
  }

  /** Whether the two share any memory, as an array and its views can. */
  public final boolean overlaps(DeviceArray<?> other) {
    return core.view.overlaps(other.core.view);
  }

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
    Transfers.copyAndWait(coreOf(source), core);
  }

  /**
   * The device address of the first element, for another CUDA library to use on {@code stream}.
   * From now on, copying or closing this array takes all work on that stream into account.
   *
   * @throws UnsupportedOperationException on the JVM backend, which has no addresses
   */
  public final long address(Stream stream) {
    return core.address(stream.core);
  }

  final void fillAndWait(@Nullable Object value) {
    Transfers.fillAndWait(core, value);
  }

  final void queueFill(@Nullable Object value, Stream stream) {
    stream.core.submit(Transfers.fill(core, value, stream.core.device()));
  }

  private Shape shapeOfRank(int rank) {
    if (core.view.shape().rank() != rank) {
      throw new IllegalStateException(this + " does not have " + rank + " dimensions.");
    }
    return core.view.shape();
  }
}
