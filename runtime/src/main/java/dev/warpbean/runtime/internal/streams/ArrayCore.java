package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.HostMemory;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.HostData;
import dev.warpbean.runtime.internal.data.NarrowFloats;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.Rows;
import dev.warpbean.runtime.internal.data.Shape;
import java.lang.ref.Reference;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What stands behind a device array or a pinned one: a view of an allocation. */
public final class ArrayCore implements AutoCloseable {
  public final ArrayView view;

  final Allocation allocation;

  /** Null for a view. */
  private final @Nullable LeakWatch leakWatch;

  /** Null for the owner. Being reachable keeps it from being taken for a leak. */
  private final @Nullable ArrayCore owner;

  private volatile boolean closed;

  ArrayCore(Allocation allocation) {
    this(allocation, allocation.whole, null);
  }

  private ArrayCore(Allocation allocation, ArrayView view, @Nullable ArrayCore owner) {
    this.allocation = allocation;
    this.view = view;
    this.owner = owner;
    this.leakWatch = owner == null ? allocation.watch(this) : null;
  }

  public DeviceCore device() {
    return allocation.device;
  }

  public long length() {
    return view.length();
  }

  /** Gives a new array its values, or closes it. */
  public ArrayCore initialisedWith(HostData values) {
    try {
      write(values);
      return this;
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  public long address(StreamCore stream) {
    requireOpen();
    device().requireOwn(stream.device(), "The stream");
    device().refuseInCapture("An array's address");
    long address = device().whileOpen(() -> device().backend.address(view));
    stream.submit(batch -> allocation.lend(stream, Waits.ALL_FUTURE_WORK, true));
    return address;
  }

  @Override
  public void close() {
    device().refuseInForeignWork();
    closed = true;
    if (leakWatch != null) {
      leakWatch.cancel();
      allocation.close();
    }
  }

  /** As users know it: the name of its public class, and its shape. */
  @Override
  public String toString() {
    if (isPinned()) {
      return "PinnedArray" + view.shape();
    }
    Optional<NarrowFloats> narrow = NarrowFloats.of(view.type().javaClass());
    if (narrow.isPresent()) {
      return narrow.get().arrayClassName + view.shape();
    }
    String element = view.type() instanceof PrimitiveType type ? type.layout() : "record";
    return "Device"
        + Character.toUpperCase(element.charAt(0))
        + element.substring(1)
        + "s"
        + view.shape();
  }

  private boolean isPinned() {
    return view.memory() instanceof HostMemory;
  }

  public boolean isView() {
    return owner != null;
  }

  public boolean isClosed() {
    return closed || allocation.isClosed();
  }

  void requireOpen() {
    if (isClosed()) {
      throw new IllegalStateException("The array is closed.");
    }
  }

  public void read(HostData target) {
    transfer(false, () -> view.memory().read(view, target));
  }

  public void write(HostData source) {
    transfer(true, () -> view.memory().write(view, source));
  }

  private void transfer(boolean writes, Runnable copy) {
    boolean recorded = FlightRecorderStatus.isOn() && !isPinned();
    whenIdle(
        writes,
        recorded
            ? () -> FlightEvents.copy(writes ? "to device" : "to host", 0, view.bytes(), copy)
            : copy);
  }

  void whenIdle(boolean writes, Runnable access) {
    requireOpen();
    try {
      allocation.whenIdle(writes, access);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  public Object toJava(Shape shape) {
    if (!shape.fitsJavaArray()) {
      throw new IllegalStateException(
          this + " has more elements than a Java array can hold. Copy it in slices.");
    }
    requireOpen();
    Object array = view.type().newArray(shape);
    read(Rows.of(array, shape.rank()));
    return array;
  }

  public ArrayCore slice(long from, long to) {
    long[] sizes = view.shape().sizes();
    if (sizes.length == 0 || from < 0 || from > to || to > sizes[0]) {
      throw new IndexOutOfBoundsException(
          "The slice [" + from + ", " + to + ") is not within " + this + ".");
    }
    sizes[0] = to - from;
    return viewOf(Shape.of(sizes), from * view.shape().lengthOf(1, sizes.length));
  }

  public ArrayCore reshape(long... sizes) {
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

  public ArrayCore reinterpret(ElementType type, Shape shape) {
    requireOpen();
    long start = view.memory().isForeign() ? device().backend.address(view) : view.firstByte();
    String problem = null;
    if (!isNumber(type)) {
      problem = "only numbers and chars have a value for any bytes";
    } else if (shape.bytes(type) != view.bytes()) {
      problem = "that takes " + shape.bytes(type) + " bytes, and it has " + view.bytes();
    } else if (start % type.bytes() != 0 || view.firstByte() % type.bytes() != 0) {
      problem = "it does not start at a multiple of " + type.bytes() + " bytes";
    }
    if (problem != null) {
      throw new IllegalArgumentException(
          this
              + " cannot be seen as "
              + type.javaClass().getSimpleName()
              + shape
              + ": "
              + problem
              + ".");
    }
    return viewOf(new ArrayView(type, shape, view.memory(), view.firstByte() / type.bytes()));
  }

  private static boolean isNumber(ElementType type) {
    return type instanceof PrimitiveType
        ? type != PrimitiveType.BOOLEAN
        : NarrowFloats.of(type.javaClass()).isPresent();
  }

  private ArrayCore viewOf(Shape shape, long offset) {
    return viewOf(new ArrayView(view.type(), shape, view.memory(), view.offset() + offset));
  }

  private ArrayCore viewOf(ArrayView part) {
    requireOpen();
    return new ArrayCore(allocation, part, owner == null ? this : owner);
  }
}
