package dev.warpbean.algorithms;

import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import dev.warpbean.runtime.Temporaries;

/** One call of the library: its stream, and the arrays that it needs meanwhile. */
record Job(Stream stream, Temporaries room) implements AutoCloseable {
  /** Of every kernel here but the products. */
  static final int THREADS = 256;

  /** Fits a Java array, which a 16-byte access needs. */
  static final int PIECE = 1 << 30;

  Job(Stream stream) {
    this(stream, stream.temporaries());
  }

  static long toCover(long length, long step) {
    return (length + step - 1) / step;
  }

  static Launch blocks(long length, int each) {
    return Launch.grid(Math.toIntExact(toCover(length, each)));
  }

  /** In a kernel, the thread's number in the grid. */
  static long thread() {
    return (long) BlockIdx.x() * THREADS + ThreadIdx.x();
  }

  /** Any elements as a row of the widest integers that they are made of. */
  static DeviceArray<?> asWords(DeviceArray<?> array) {
    long bytes = array.length() * array.elementBytes();
    return switch (Integer.lowestOneBit(array.elementBytes() | Long.BYTES)) {
      case Long.BYTES -> array.reinterpret().longs(bytes / Long.BYTES);
      case Integer.BYTES -> array.reinterpret().ints(bytes / Integer.BYTES);
      case Short.BYTES -> array.reinterpret().shorts(bytes / Short.BYTES);
      default -> array.reinterpret().bytes(bytes);
    };
  }

  static int wordsPerElement(DeviceArray<?> array) {
    return array.elementBytes() / Integer.lowestOneBit(array.elementBytes() | Long.BYTES);
  }

  @SuppressWarnings("unchecked") // A view has its array's class.
  static <T extends DeviceArray<?>> T flat(T array) {
    return (T) array.reshape(array.length());
  }

  <T extends DeviceArray<?>> T like(T array) {
    return room.like(array, array.shape());
  }

  <T extends DeviceArray<?>> T copyOf(T array) {
    T copy = like(array);
    copy((DeviceArray<?>) array, copy);
    return copy;
  }

  @SuppressWarnings("unchecked") // The stream checks that the two hold the same type.
  <A> void copy(DeviceArray<A> source, DeviceArray<?> target) {
    stream.copy(source, (DeviceArray<A>) target);
  }

  DeviceLongs zeros(long length) {
    DeviceLongs zeros = room.longs(length);
    zeros.fill(0, stream);
    return zeros;
  }

  @Override
  public void close() {
    room.close();
  }
}
