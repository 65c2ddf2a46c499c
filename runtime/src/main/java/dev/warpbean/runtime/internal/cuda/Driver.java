package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.Marker;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * All that the runtime asks of CUDA, for one device's primary context. Any thread may call any
 * method. A call that the driver refuses throws what {@link #errors} makes of the error. Methods
 * that only release something do nothing once the context is lost.
 */
public interface Driver {
  /** A module, function, stream, event or graph. */
  interface Handle {}

  /** Page-locked memory. */
  interface HostBlock {
    /** Where kernels reach it; only for a block from {@link #allocateHost}. */
    long address();

    ByteBuffer bytes();
  }

  enum FunctionAttribute {
    MAX_BLOCK_SIZE,
    SHARED_BYTES,
    CONSTANT_BYTES,
    LOCAL_BYTES,
    REGISTERS,
    BINARY_VERSION
  }

  DriverErrors errors();

  /** The same for every device that is opened on this GPU. */
  LocalMemory localMemory();

  DeviceInfo info();

  /** The newest CUDA that the driver supports, as 13000 for 13.0. */
  int version();

  long freeBytes();

  /** The local memory that the context reserves for each thread. */
  long stackBytes();

  /** Waits for the GPU. */
  void setStackBytes(long bytes);

  long allocate(long bytes);

  void free(long address);

  /** The bytes from {@code address} to the end of its allocation; 0 if it is in none. */
  long bytesFrom(long address);

  HostBlock allocateHost(int bytes);

  void freeHost(HostBlock block);

  HostBlock pin(ByteBuffer direct);

  void unpin(HostBlock block);

  /**
   * Stores the low {@code width} bytes of {@code value}, which is 1, 2 or 4, {@code count} times.
   */
  void set(long address, int value, int width, long count, Handle stream);

  void copyToDevice(HostBlock source, long offset, long target, long bytes, Handle stream);

  void copyToHost(long source, HostBlock target, long offset, long bytes, Handle stream);

  /** The source may be on another GPU. */
  void copy(long source, long target, long bytes, Handle stream);

  /** Waits for the GPU, as {@link #function} may. */
  Handle loadModule(byte[] fatbin, DriverErrors.Explainer refusals);

  void unloadModule(Handle module);

  Handle function(Handle module, String symbol, DriverErrors.Explainer refusals);

  /** The address of a module's variable, if it has one of that name. */
  OptionalLong variable(Handle module, String symbol);

  int attribute(Handle function, FunctionAttribute attribute);

  void allowSharedBytes(Handle function, int bytes);

  int blocksPerMultiprocessor(Handle function, int blockSize, int sharedBytes);

  /** {@code parameters} starts with the address of each parameter's value. */
  void launch(
      Handle function, Geometry shape, int sharedBytes, Handle stream, HostBlock parameters);

  int highestPriority();

  /** Higher priorities run first. */
  Handle createStream(int priority);

  /** Also makes the context the calling thread's, as other libraries expect. */
  ForeignStream lend(Handle stream);

  void awaitStream(Handle stream);

  void destroyStream(Handle stream);

  Handle createEvent(Marker.Purpose purpose);

  void record(Handle event, Handle stream);

  void holdBack(Handle stream, Handle event);

  boolean isDone(Handle event);

  void awaitEvent(Handle event);

  float elapsedMillis(Handle start, Handle end);

  void destroyEvent(Handle event);

  /** A graph of what {@code work} queues on the stream, which does not run. */
  Handle capture(Handle stream, Runnable work);

  void beginCapture(Handle stream);

  /** Ends a capture, and says whether anything was queued on the stream, or waited for it. */
  boolean discardCapture(Handle stream);

  void launchGraph(Handle graph, Handle stream);

  void destroyGraph(Handle graph);

  /** Lets go of the context. */
  void close();
}
