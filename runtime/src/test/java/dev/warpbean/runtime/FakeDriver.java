package dev.warpbean.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.cuda.Driver;
import dev.warpbean.runtime.internal.cuda.DriverException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** A driver that keeps memory in buffers, runs nothing, and can be told to fail. */
final class FakeDriver implements Driver {
  final Set<Object> live = Collections.newSetFromMap(new IdentityHashMap<>());
  final List<HostBlock> launches = new ArrayList<>();
  int loadError;
  long freeBytes = 1 << 20;
  volatile boolean closed;
  volatile Runnable whileWaiting = () -> {};

  private record Block(long address, ByteBuffer bytes) implements DeviceBlock, HostBlock {}

  private <T> T track(T resource) {
    live.add(resource);
    return resource;
  }

  private void release(Object resource) {
    assertThat(live.remove(resource)).as("freed once").isTrue();
  }

  private Block block(int bytes) {
    return track(new Block(1L << 32, ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder())));
  }

  @Override
  public String deviceName() {
    return "Fake GPU";
  }

  @Override
  public int attribute(DeviceAttribute attribute) {
    return switch (attribute) {
      case MULTIPROCESSORS -> 2;
      case THREADS_PER_MULTIPROCESSOR -> 1536;
      case SHARED_BYTES_PER_BLOCK -> 99 << 10;
      case CAPABILITY_MAJOR -> 8;
      case CAPABILITY_MINOR -> 6;
    };
  }

  @Override
  public int attribute(Handle function, FunctionAttribute attribute) {
    return attribute == FunctionAttribute.MAX_BLOCK_SIZE
        ? 512
        : attribute == FunctionAttribute.REGISTERS ? 128 : 0;
  }

  @Override
  public int version() {
    return 12040;
  }

  @Override
  public long freeBytes() {
    return freeBytes;
  }

  @Override
  public DeviceBlock allocate(long bytes) {
    if (bytes > freeBytes) {
      throw new DriverException(
          "cuMemAlloc", DriverException.OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY");
    }
    return block((int) bytes);
  }

  @Override
  public void free(DeviceBlock block) {
    release(block);
  }

  @Override
  public HostBlock allocateHost(int bytes) {
    return block(bytes);
  }

  @Override
  public void freeHost(HostBlock block) {
    release(block);
  }

  @Override
  public void zero(DeviceBlock block, long offset, long bytes, Handle stream) {
    ((Block) block).bytes.put((int) offset, new byte[(int) bytes]);
  }

  @Override
  public void copyToDevice(
      HostBlock source, DeviceBlock target, long offset, int bytes, Handle stream) {
    ((Block) target).bytes.put((int) offset, source.bytes(), 0, bytes);
  }

  @Override
  public void copyToHost(
      DeviceBlock source, long offset, HostBlock target, int bytes, Handle stream) {
    target.bytes().put(0, ((Block) source).bytes, (int) offset, bytes);
  }

  @Override
  public Handle loadModule(byte[] fatbin) {
    if (loadError != 0) {
      throw new DriverException("cuModuleLoadData", loadError, "SOME_ERROR");
    }
    return track(new Handle() {});
  }

  @Override
  public void unloadModule(Handle module) {
    release(module);
  }

  @Override
  public Handle function(Handle module, String symbol) {
    return module;
  }

  @Override
  public void allowSharedBytes(Handle function, int bytes) {}

  @Override
  public int blocksPerMultiprocessor(Handle function, int blockSize, int sharedBytes) {
    return blockSize == 128 ? 3 : 256 / blockSize;
  }

  @Override
  public void launch(
      Handle function, Geometry shape, int sharedBytes, Handle stream, HostBlock parameters) {
    if (!launches.contains(parameters)) {
      launches.add(parameters);
    }
  }

  @Override
  public Handle createStream() {
    return track(new Handle() {});
  }

  @Override
  public void awaitStream(Handle stream) {
    whileWaiting.run();
    assertThat(live).as("the stream is still there").contains(stream);
  }

  @Override
  public void destroyStream(Handle stream) {
    release(stream);
  }

  @Override
  public Handle recordEvent(Handle stream) {
    return track(new Handle() {});
  }

  @Override
  public void holdBack(Handle stream, Handle event) {}

  @Override
  public boolean isDone(Handle event) {
    return true;
  }

  @Override
  public void awaitEvent(Handle event) {}

  @Override
  public float elapsedMillis(Handle start, Handle end) {
    return 1;
  }

  @Override
  public void destroyEvent(Handle event) {
    release(event);
  }

  @Override
  public void close() {
    closed = true;
  }
}
