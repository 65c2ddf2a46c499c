package dev.warpbean.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.Marker;
import dev.warpbean.runtime.internal.cuda.ContextHealth;
import dev.warpbean.runtime.internal.cuda.Driver;
import dev.warpbean.runtime.internal.cuda.DriverError;
import dev.warpbean.runtime.internal.cuda.DriverErrors;
import dev.warpbean.runtime.internal.cuda.LocalMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A driver that keeps memory in buffers, runs no kernel, and can be told to fail or to stay busy.
 */
final class FakeDriver implements Driver {
  static final long CAPACITY = 1 << 20;
  static final int RESIDENT_THREADS = 2 * 1536;
  static final int FIRST_STACK_BYTES = 16;

  final Set<Object> live =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  final List<HostBlock> launches = new ArrayList<>();

  /** The names of the calls that wait, allocate or order streams. */
  final List<String> calls = Collections.synchronizedList(new ArrayList<>());

  /** The error that each named call returns. */
  final Map<String, Integer> errors = new ConcurrentHashMap<>();

  /** The calls that fail unless half the memory is free. */
  final Set<String> needRoom = ConcurrentHashMap.newKeySet();

  /** While set, no event is reached until someone waits for it. */
  volatile boolean busy;

  volatile boolean closed;
  volatile Runnable whileWaiting = () -> {};
  volatile Runnable whileLoading = () -> {};
  volatile Runnable whileLaunching = () -> {};
  volatile String architecture = "sm_86";
  volatile int version = 12040;

  /** The local memory of every kernel. */
  volatile int frameBytes;

  /** What is past the first size takes memory, as in the real driver. */
  volatile long stackBytes = FIRST_STACK_BYTES;

  /** A larger size is clamped to this. */
  volatile long mostStackBytes = Long.MAX_VALUE;

  private final DriverErrors driverErrors;
  private final LocalMemory localMemory = new LocalMemory();
  private final TreeMap<Long, ByteBuffer> memory = new TreeMap<>();
  private final Set<Handle> awaited = ConcurrentHashMap.newKeySet();
  private volatile DeviceInfo info = describe();
  private long nextAddress = 1L << 32;

  private record Block(long address, ByteBuffer bytes) implements HostBlock {}

  FakeDriver() {
    this(new ContextHealth());
  }

  FakeDriver(ContextHealth health) {
    this.driverErrors = new DriverErrors(health);
  }

  private void call(String name) {
    call(name, error -> Optional.empty());
  }

  private void call(String name, DriverErrors.Explainer explainer) {
    driverErrors.health().requireAlive();
    if (needRoom.contains(name) && freeBytes() < CAPACITY / 2) {
      throw full(name);
    } else if (errors.containsKey(name)) {
      throw driverErrors.failure(new DriverError(name, errors.get(name), "SOME_ERROR"), explainer);
    }
  }

  private DeviceException full(String call) {
    return driverErrors.failure(
        new DriverError(call, DriverError.OUT_OF_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY"));
  }

  private void logged(String name) {
    call(name);
    calls.add(name);
  }

  private <T> T track(T resource) {
    live.add(resource);
    return resource;
  }

  private Handle newHandle(String call) {
    call(call);
    return track(new Handle() {});
  }

  private void release(Object resource) {
    assertThat(live.remove(resource)).as("freed once").isTrue();
  }

  private synchronized ByteBuffer at(long address, long bytes) {
    Map.Entry<Long, ByteBuffer> block = memory.floorEntry(address);
    return block
        .getValue()
        .slice((int) (address - block.getKey()), (int) bytes)
        .order(ByteOrder.nativeOrder());
  }

  String lastLaunched = "";

  private record Function(String symbol) implements Handle {}

  @Override
  public DriverErrors errors() {
    return driverErrors;
  }

  @Override
  public LocalMemory localMemory() {
    return localMemory;
  }

  @Override
  public long stackBytes() {
    return stackBytes;
  }

  @Override
  public void setStackBytes(long bytes) {
    logged("cuCtxSetLimit");
    whileWaiting.run();
    resizeStack("cuCtxSetLimit", Math.min(bytes, mostStackBytes));
  }

  private void fitFrame(String call) {
    if (frameBytes > stackBytes) {
      resizeStack(call, frameBytes);
    }
  }

  private void resizeStack(String call, long bytes) {
    if (bytes > stackBytes && (bytes - stackBytes) * RESIDENT_THREADS > freeBytes()) {
      throw full(call);
    }
    stackBytes = bytes;
  }

  @Override
  public DeviceInfo info() {
    if (!info.architecture().equals(architecture)) {
      info = describe();
    }
    return info;
  }

  private DeviceInfo describe() {
    return new DeviceInfo(0, "Fake GPU", architecture, "GPU-0", 2 * CAPACITY, 2, 1536, 99 << 10);
  }

  @Override
  public int attribute(Handle function, FunctionAttribute attribute) {
    return switch (attribute) {
      case MAX_BLOCK_SIZE -> ((Function) function).symbol.endsWith("_usual") ? 256 : 512;
      case REGISTERS -> 128;
      case LOCAL_BYTES -> frameBytes;
      case BINARY_VERSION -> Integer.parseInt(architecture.substring("sm_".length()));
      default -> 0;
    };
  }

  @Override
  public int version() {
    return version;
  }

  @Override
  public synchronized long freeBytes() {
    return CAPACITY
        - (stackBytes - FIRST_STACK_BYTES) * RESIDENT_THREADS
        - memory.values().stream().mapToLong(ByteBuffer::capacity).sum();
  }

  @Override
  public synchronized long allocate(long bytes) {
    logged("cuMemAlloc");
    if (bytes > freeBytes()) {
      throw full("cuMemAlloc");
    }
    byte[] junk = new byte[(int) bytes];
    Arrays.fill(junk, (byte) 0x5A);
    nextAddress += 2 * CAPACITY;
    memory.put(nextAddress, track(ByteBuffer.wrap(junk)));
    return nextAddress;
  }

  @Override
  public synchronized void free(long address) {
    calls.add("cuMemFree");
    release(memory.remove(address));
  }

  @Override
  public synchronized long bytesFrom(long address) {
    Map.Entry<Long, ByteBuffer> block = memory.floorEntry(address);
    return block == null ? 0 : Math.max(0, block.getKey() + block.getValue().capacity() - address);
  }

  @Override
  public HostBlock allocateHost(int bytes) {
    call("cuMemHostAlloc");
    return track(new Block(1L << 32, ByteBuffer.allocate(bytes).order(ByteOrder.nativeOrder())));
  }

  @Override
  public void freeHost(HostBlock block) {
    release(block);
  }

  @Override
  public HostBlock pin(ByteBuffer direct) {
    call("cuMemHostRegister");
    return track(new Block(0, direct));
  }

  @Override
  public void unpin(HostBlock block) {
    release(block);
  }

  @Override
  public void set(long address, int value, int width, long count, Handle stream) {
    call("cuMemsetAsync");
    ByteBuffer bytes = at(address, count * width);
    for (int i = 0; i < bytes.capacity(); i++) {
      bytes.put(i, (byte) (value >> i % width * Byte.SIZE));
    }
  }

  @Override
  public void copyToDevice(HostBlock source, long offset, long target, long bytes, Handle stream) {
    call("cuMemcpyHtoDAsync");
    at(target, bytes).put(0, source.bytes(), (int) offset, (int) bytes);
  }

  @Override
  public void copyToHost(long source, HostBlock target, long offset, long bytes, Handle stream) {
    call("cuMemcpyDtoHAsync");
    target.bytes().put((int) offset, at(source, bytes), 0, (int) bytes);
  }

  @Override
  public void copy(long source, long target, long bytes, Handle stream) {
    call("cuMemcpyAsync");
    at(target, bytes).put(at(source, bytes));
  }

  @Override
  public Handle loadModule(byte[] fatbin, DriverErrors.Explainer refusals) {
    call("cuModuleLoadDataEx", refusals);
    whileLoading.run();
    return track(new Handle() {});
  }

  @Override
  public void unloadModule(Handle module) {
    release(module);
  }

  @Override
  public Handle function(Handle module, String symbol, DriverErrors.Explainer refusals) {
    call("cuModuleGetFunction", refusals);
    return new Function(symbol);
  }

  @Override
  public OptionalLong variable(Handle module, String symbol) {
    throw new UnsupportedOperationException("No kernel of these tests reads a static field.");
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
    call("cuLaunchKernel");
    whileLaunching.run();
    lastLaunched = ((Function) function).symbol;
    fitFrame("cuLaunchKernel");
    if (launches.isEmpty() || launches.get(launches.size() - 1) != parameters) {
      launches.add(parameters);
    }
  }

  @Override
  public int highestPriority() {
    return 2;
  }

  @Override
  public Handle createStream(int priority) {
    return newHandle("cuStreamCreate");
  }

  @Override
  public ForeignStream lend(Handle stream) {
    return new ForeignStream(System.identityHashCode(stream), stream);
  }

  @Override
  public void beginCapture(Handle stream) {
    logged("cuStreamBeginCapture");
  }

  @Override
  public boolean discardCapture(Handle stream) {
    logged("cuStreamEndCapture");
    return false;
  }

  @Override
  public void awaitStream(Handle stream) {
    logged("cuStreamSynchronize");
    whileWaiting.run();
    assertThat(live.contains(stream)).as("the stream is still there").isTrue();
  }

  @Override
  public void destroyStream(Handle stream) {
    release(stream);
  }

  @Override
  public Handle createEvent(Marker.Purpose purpose) {
    return newHandle("cuEventCreate");
  }

  @Override
  public void record(Handle event, Handle stream) {
    call("cuEventRecord");
    awaited.remove(event);
  }

  @Override
  public void holdBack(Handle stream, Handle event) {
    logged("cuStreamWaitEvent");
  }

  @Override
  public boolean isDone(Handle event) {
    call("cuEventQuery");
    return !busy || awaited.contains(event);
  }

  @Override
  public void awaitEvent(Handle event) {
    logged("cuEventSynchronize");
    whileWaiting.run();
    awaited.add(event);
  }

  @Override
  public float elapsedMillis(Handle start, Handle end) {
    return 1;
  }

  @Override
  public void destroyEvent(Handle event) {
    release(event);
  }

  @Override
  public Handle capture(Handle stream, Runnable work) {
    work.run();
    return newHandle("cuGraphInstantiate");
  }

  @Override
  public void launchGraph(Handle graph, Handle stream) {
    call("cuGraphLaunch");
    whileLaunching.run();
    fitFrame("cuGraphLaunch");
  }

  @Override
  public void destroyGraph(Handle graph) {
    release(graph);
  }

  @Override
  public void close() {
    closed = true;
  }
}
