package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.BufferData;
import dev.warpbean.runtime.internal.FlightEvents;
import dev.warpbean.runtime.internal.HostData;
import dev.warpbean.runtime.internal.Recorder;
import dev.warpbean.runtime.internal.Rows;
import dev.warpbean.runtime.internal.Shape;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * What device arrays and pinned arrays have in common: a shape, copies to and from the host, and
 * closing.
 *
 * @param <A> the matching one-dimensional Java array, such as {@code float[]}
 */
public abstract sealed class AbstractArray<A> implements AutoCloseable
    permits DeviceArray, PinnedArray {
  final Allocation allocation;
  final ArrayView view;

  /** Null for a view. */
  private final Cleaner.@Nullable Cleanable leakWatch;

  /** Null for the owner. Being reachable keeps it from being taken for a leak. */
  private final @Nullable AbstractArray<?> owner;

  private volatile boolean closed;

  /** A new array, or with an owner a view of its elements. */
  record Parts(Allocation allocation, ArrayView view, @Nullable AbstractArray<?> owner) {
    Parts(Allocation allocation) {
      this(allocation, allocation.whole, null);
    }
  }

  AbstractArray(Parts parts) {
    this.allocation = parts.allocation;
    this.view = parts.view;
    this.owner = parts.owner;
    this.leakWatch = owner == null ? allocation.watch(this) : null;
  }

  /** The device that the array belongs to. */
  public final Device device() {
    return allocation.device;
  }

  /** The number of elements in all. */
  public final long length() {
    return view.length();
  }

  /** The size of each dimension, outermost first. */
  public final long[] shape() {
    return view.shape().sizes();
  }

  /** The elements as a new Java array, row after row. */
  public final A toArray() {
    return toJava(Shape.of(length()));
  }

  /** Copies all elements into {@code target}, which has the same length. */
  public final void copyTo(A target) {
    read(ofSameLength(Rows.of(target, 1), "Java array"));
  }

  /**
   * Copies all elements between the position and the limit of {@code target}, and changes neither.
   *
   * @param target a buffer of the element type, or a {@link java.nio.ByteBuffer}, whose byte order
   *     is kept
   */
  public final void copyTo(Buffer target) {
    if (target.isReadOnly()) {
      throw new IllegalArgumentException("The buffer is read-only.");
    }
    read(ofSameLength(BufferData.of(target, view.type()), "buffer"));
  }

  /** Replaces all elements by those of {@code source}, which has the same length. */
  public final void copyFrom(A source) {
    write(ofSameLength(Rows.of(source, 1), "Java array"));
  }

  /** The reverse of {@link #copyTo(Buffer)}. */
  public final void copyFrom(Buffer source) {
    write(ofSameLength(BufferData.of(source, view.type()), "buffer"));
  }

  /**
   * Ends the array and its views. Work that is already queued still has the memory. Closing a view
   * ends that view alone, and closing again does nothing.
   */
  @Override
  public final void close() {
    closed = true;
    if (leakWatch != null) {
      allocation.close();
      leakWatch.clean();
    }
  }

  @Override
  public final String toString() {
    return getClass().getSimpleName() + view.shape();
  }

  final boolean isView() {
    return owner != null;
  }

  final boolean isClosed() {
    return closed || allocation.isClosed();
  }

  final void requireOpen() {
    if (isClosed()) {
      throw new IllegalStateException("The array is closed.");
    }
  }

  final void read(HostData target) {
    transfer(false, () -> view.memory().read(view.offset(), target));
  }

  final void write(HostData source) {
    transfer(true, () -> view.memory().write(view.offset(), source));
  }

  private void transfer(boolean writes, Runnable copy) {
    boolean recorded = Recorder.isOn() && this instanceof DeviceArray<?>;
    whenIdle(
        writes,
        recorded
            ? () -> FlightEvents.copy(writes ? "to device" : "to host", 0, view.bytes(), copy)
            : copy);
  }

  final void whenIdle(boolean writes, Runnable access) {
    requireOpen();
    try {
      allocation.whenIdle(writes, access);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Callers match T to the rank.
  final <T> T toJava(Shape shape) {
    if (!shape.fitsJavaArray()) {
      throw new IllegalStateException(
          this + " has more elements than a Java array can hold. Copy it in slices.");
    }
    requireOpen();
    Object array = view.type().newArray(shape);
    read(Rows.of(array, shape.rank()));
    return (T) array;
  }

  final Parts sliced(long from, long to) {
    long[] sizes = shape();
    if (sizes.length == 0 || from < 0 || from > to || to > sizes[0]) {
      throw new IndexOutOfBoundsException(
          "The slice [" + from + ", " + to + ") is not within " + this + ".");
    }
    sizes[0] = to - from;
    return viewOf(Shape.of(sizes), from * view.shape().lengthOf(1, sizes.length));
  }

  final Parts reshaped(long... sizes) {
    Shape shape = Shape.of(sizes);
    if (shape.length() != length()) {
      throw new IllegalArgumentException(
          "Shape "
              + shape
              + " has "
              + shape.length()
              + " elements, but "
              + this
              + " has "
              + length()
              + ".");
    }
    return viewOf(shape, 0);
  }

  private Parts viewOf(Shape shape, long offset) {
    requireOpen();
    return new Parts(
        allocation,
        new ArrayView(view.type(), shape, view.memory(), view.offset() + offset),
        owner == null ? this : owner);
  }

  private HostData ofSameLength(HostData data, String kind) {
    if (data.length() != length()) {
      throw new IllegalArgumentException(
          "The "
              + kind
              + " has "
              + data.length()
              + " elements, but "
              + this
              + " has "
              + length()
              + ".");
    }
    return data;
  }
}
