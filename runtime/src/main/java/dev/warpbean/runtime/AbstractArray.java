package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.data.BufferData;
import dev.warpbean.runtime.internal.data.HostData;
import dev.warpbean.runtime.internal.data.Rows;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import dev.warpbean.runtime.internal.streams.FileCopies;
import java.io.IOException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * What device arrays and pinned arrays have in common: a shape, copies to and from the host, and
 * closing.
 *
 * @param <A> the matching one-dimensional Java array, such as {@code float[]}
 */
public abstract sealed class AbstractArray<A> implements AutoCloseable
    permits DeviceArray, PinnedArray {
  final ArrayCore core;

  private final Device device;

  record Parts(Device device, ArrayCore core) {}

  AbstractArray(Parts parts) {
    this.device = parts.device;
    this.core = parts.core;
  }

  /** A null is left for the core to refuse, with the argument's name. */
  static @Nullable ArrayCore coreOf(@Nullable AbstractArray<?> array) {
    return array == null ? null : array.core;
  }

  /** The device that the array belongs to. */
  public final Device device() {
    return device;
  }

  /** The number of elements in all. */
  public final long length() {
    return core.length();
  }

  /** The size of each dimension, outermost first. */
  public final long[] shape() {
    return core.view.shape().sizes();
  }

  /** The bytes that one element takes on a GPU. */
  public final int elementBytes() {
    return core.view.type().bytes();
  }

  /** The elements as a new Java array, row after row. */
  public final A toArray() {
    return toJava(Shape.of(length()));
  }

  /** Copies all elements into {@code target}, which has the same length. */
  public final void copyTo(A target) {
    core.read(ofSameLength(Rows.of(target, 1), "Java array"));
  }

  /**
   * Copies all elements between the position and the limit of {@code target}, and changes neither.
   *
   * @param target a buffer of the element type, or a {@link ByteBuffer}, whose byte order is kept.
   *     Halves and bfloat16s take shorts as their bits, and floats as their values
   */
  public final void copyTo(Buffer target) {
    if (target.isReadOnly()) {
      throw new IllegalArgumentException("The buffer is read-only.");
    }
    core.read(ofSameLength(BufferData.of(target, core.view.type()), "buffer"));
  }

  /** Replaces all elements by those of {@code source}, which has the same length. */
  public final void copyFrom(A source) {
    core.write(ofSameLength(Rows.of(source, 1), "Java array"));
  }

  /**
   * The reverse of {@link #copyTo(Buffer)}.
   *
   * <p><b>A {@code ByteBuffer}'s {@link ByteBuffer#order() order} is believed.</b> {@code
   * FileChannel.map}, Arrow's {@code nioBuffer()} and {@code slice()} call every buffer big-endian,
   * whatever is in it. If it holds little-endian numbers, as it nearly always does, this method
   * swaps their bytes and reports nothing. Use {@link #copyFromLittleEndian} for those.
   */
  public final void copyFrom(Buffer source) {
    core.write(ofSameLength(BufferData.of(source, core.view.type()), "buffer"));
  }

  /**
   * As {@link #copyFrom(Buffer)}, but the bytes are little-endian whatever the buffer's order says.
   */
  public final void copyFromLittleEndian(ByteBuffer source) {
    copyFrom(source.duplicate().order(ByteOrder.LITTLE_ENDIAN));
  }

  /** The reverse of {@link #copyFromLittleEndian}. */
  public final void copyToLittleEndian(ByteBuffer target) {
    copyTo(target.duplicate().order(ByteOrder.LITTLE_ENDIAN));
  }

  /**
   * Replaces all elements by the file's little-endian bytes from {@code position} on. The channel's
   * own position does not change.
   *
   * @throws java.io.EOFException if the file is too short; the array is then unchanged
   */
  public final void copyFrom(FileChannel source, long position) throws IOException {
    FileCopies.read(source, position, core);
  }

  /** The reverse of {@link #copyFrom(FileChannel, long)}. The file grows if it must. */
  public final void copyTo(FileChannel target, long position) throws IOException {
    FileCopies.write(core, target, position);
  }

  /**
   * Ends the array and its views. Work that is already queued still has the memory. Closing a view
   * ends that view alone, and closing again does nothing.
   */
  @Override
  public final void close() {
    core.close();
  }

  @Override
  public final String toString() {
    return core.toString();
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Callers match T to the rank.
  final <T> T toJava(Shape shape) {
    return (T) core.toJava(shape);
  }

  final Parts sliced(long from, long to) {
    return new Parts(device, core.slice(from, to));
  }

  final Parts reshaped(long... sizes) {
    return new Parts(device, core.reshape(sizes));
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
