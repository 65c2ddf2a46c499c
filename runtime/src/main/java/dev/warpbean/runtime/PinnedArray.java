package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.HostMemory;
import dev.warpbean.runtime.internal.Shape;
import java.nio.ByteBuffer;

/**
 * Elements in page-locked host memory, which a {@link Stream} copies to and from its device while
 * kernels run on other streams. Making one is slow, so keep it. Its own copies wait for streams as
 * those of a {@link DeviceArray} do, and so does {@link #close}.
 *
 * @param <A> the matching one-dimensional Java array, such as {@code float[]}
 */
public final class PinnedArray<A> extends AbstractArray<A> {
  private static final int PAGE_BYTES = 4096;
  private static final long MOST_BYTES = (1L << 31) - 2 * PAGE_BYTES;

  private PinnedArray(Parts parts) {
    super(parts);
  }

  /** Zeros, with the device, element type and shape of {@code array}. */
  public static <A> PinnedArray<A> like(DeviceArray<A> array) {
    return like(array, array.shape());
  }

  /**
   * Zeros in another shape, of less than 2 GiB, with the device and element type of {@code array}.
   */
  public static <A> PinnedArray<A> like(DeviceArray<A> array, long... shape) {
    Device device = array.device();
    ElementType type = array.view.type();
    Shape sizes = Shape.of(shape);
    if (sizes.bytes(type) > MOST_BYTES) {
      throw new IllegalArgumentException(
          "A pinned array holds at most "
              + MOST_BYTES
              + " bytes, and shape "
              + sizes
              + " needs "
              + sizes.bytes(type)
              + ". Use several.");
    }
    device.refuseInCapture("Making an array");
    ByteBuffer pages = wholePages((int) sizes.bytes(type));
    return new PinnedArray<>(
        new Parts(
            new Allocation(
                device,
                new ArrayView(
                    type, sizes, device.whileOpen(() -> device.backend.pin(type, pages)), 0))));
  }

  /** The driver locks whole pages, and refuses one that another array has locked. */
  private static ByteBuffer wholePages(int bytes) {
    int rounded = Math.max(PAGE_BYTES, (bytes + PAGE_BYTES - 1) & -PAGE_BYTES);
    try {
      return ByteBuffer.allocateDirect(rounded + PAGE_BYTES - 1).alignedSlice(PAGE_BYTES);
    } catch (OutOfMemoryError e) {
      throw new DeviceException(
          "No room for " + bytes + " bytes of pinned memory. Raise -XX:MaxDirectMemorySize.", e);
    }
  }

  /** A view of the elements, or rows, from {@code from} up to {@code to}. It needs no closing. */
  public PinnedArray<A> slice(long from, long to) {
    return new PinnedArray<>(sliced(from, to));
  }

  /**
   * The elements themselves, in native order, to read or fill with no copy. This does not wait: use
   * it only while no stream is copying them.
   */
  public ByteBuffer buffer() {
    requireOpen();
    return ((HostMemory) view.memory()).bytes(view.offset(), length());
  }
}
