package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.Geometry;
import java.nio.ByteBuffer;

/**
 * All that the runtime asks of CUDA, for one device's primary context. Any thread may call any
 * method. A call that the driver refuses throws {@link DriverException}.
 */
public interface Driver {
  /** A module, function, stream or event. */
  interface Handle {}

  interface DeviceBlock {
    long address();
  }

  /** Page-locked memory, which kernels reach at the same address. */
  interface HostBlock {
    long address();

    ByteBuffer bytes();
  }

  enum DeviceAttribute {
    MULTIPROCESSORS,
    THREADS_PER_MULTIPROCESSOR,
    SHARED_BYTES_PER_BLOCK,
    CAPABILITY_MAJOR,
    CAPABILITY_MINOR
  }

  enum FunctionAttribute {
    MAX_BLOCK_SIZE,
    SHARED_BYTES,
    CONSTANT_BYTES,
    LOCAL_BYTES,
    REGISTERS,
    BINARY_VERSION
  }

  String deviceName();

  int attribute(DeviceAttribute attribute);

  /** The newest CUDA that the driver supports, as 13000 for 13.0. */
  int version();

  long freeBytes();

  DeviceBlock allocate(long bytes);

  void free(DeviceBlock block);

  HostBlock allocateHost(int bytes);

  void freeHost(HostBlock block);

  void zero(DeviceBlock block, long offset, long bytes, Handle stream);

  void copyToDevice(HostBlock source, DeviceBlock target, long offset, int bytes, Handle stream);

  void copyToHost(DeviceBlock source, long offset, HostBlock target, int bytes, Handle stream);

  Handle loadModule(byte[] fatbin);

  void unloadModule(Handle module);

  Handle function(Handle module, String symbol);

  int attribute(Handle function, FunctionAttribute attribute);

  void allowSharedBytes(Handle function, int bytes);

  int blocksPerMultiprocessor(Handle function, int blockSize, int sharedBytes);

  /** {@code parameters} starts with the address of each parameter's value. */
  void launch(
      Handle function, Geometry shape, int sharedBytes, Handle stream, HostBlock parameters);

  Handle createStream();

  void awaitStream(Handle stream);

  void destroyStream(Handle stream);

  Handle recordEvent(Handle stream);

  void holdBack(Handle stream, Handle event);

  boolean isDone(Handle event);

  void awaitEvent(Handle event);

  float elapsedMillis(Handle start, Handle end);

  void destroyEvent(Handle event);

  /** Lets go of the context. */
  void close();
}
