package dev.warpbean.runtime.internal.cuda;

import static dev.warpbean.runtime.internal.cuda.MemoryPool.withRoom;
import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.MemoryUsage;
import dev.warpbean.runtime.OutOfDeviceMemoryException;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Backend;
import dev.warpbean.runtime.internal.backend.HostMemory;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.backend.Memory;
import dev.warpbean.runtime.internal.backend.OnceMap;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.manifest.Entries;
import dev.warpbean.runtime.internal.manifest.HandWritten;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.LauncherDescriptor;
import dev.warpbean.runtime.internal.manifest.Libraries;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One GPU. */
public final class CudaBackend implements Backend {
  /** No element is larger; the processor sees to that. */
  private static final int MAX_ELEMENT_BYTES = 4096;

  private static final int WIDEST_ALIGNMENT = 16;
  private static final String REMEDY = "Close arrays sooner, or work in parts.";

  final Driver driver;
  final Staging staging;
  final Fences fences;
  final MemoryPool pool;

  /** Element 0 of every empty array. */
  final long spareElement;

  final Deque<StreamBuffers> idleBuffers = new ConcurrentLinkedDeque<>();

  private final OnceMap<Object, Driver.Handle> modules = new OnceMap<>();
  private final Set<Driver.HostBlock> pinned =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
  private final StaticFields statics = new StaticFields(this);
  private final AtomicLong pinnedBytes = new AtomicLong();

  /** Kernels report faults and prints under their key here. */
  private final Map<Integer, CudaFunction> kernels = new ConcurrentHashMap<>();

  private final AtomicInteger kernelIds = new AtomicInteger();

  public CudaBackend(Driver driver) {
    this.driver = driver;
    this.fences = new Fences(driver);
    this.pool = new MemoryPool(driver, fences);
    this.staging = new Staging(driver);
    driver.errors().explainAllBy(this::ifFull);
    try {
      this.spareElement = allocateBytes(MAX_ELEMENT_BYTES);
    } catch (RuntimeException e) {
      pool.close();
      driver.close();
      throw e;
    }
  }

  public static void loadLibrary() throws NoGpuException {
    Natives.load();
  }

  /** After {@link #loadLibrary}. */
  public static CudaBackend open(int index) throws NoGpuException {
    return new CudaBackend(new NativeDriver(index));
  }

  public static List<DeviceInfo> list() {
    try {
      Natives.load();
      int count = NativeGpus.count();
      return IntStream.range(0, count)
          .mapToObj(index -> NativeGpus.describe(index, count))
          .toList();
    } catch (NoGpuException none) {
      if (Natives.isBroken()) {
        System.getLogger("dev.warpbean")
            .log(System.Logger.Level.WARNING, "No GPU is listed. " + none.getMessage());
      }
      return List.of();
    }
  }

  @Override
  public DeviceInfo info() {
    return driver.info();
  }

  @Override
  public void requireAlive() {
    driver.errors().health().requireAlive();
  }

  @Override
  public Memory allocate(ElementType type, Shape shape, boolean zeroed, @Nullable Queue home) {
    long bytes = shape.bytes(type);
    if (bytes == 0) {
      return borrowed(type, spareElement, 0);
    }
    MemoryPool.Block block = pool.take(bytes, home).orElseThrow(() -> noRoom(bytes));
    return new CudaMemory(this, block, true, zeroed ? bytes : 0);
  }

  @Override
  public Memory wrap(ElementType type, Shape shape, long address) {
    long bytes = shape.bytes(type);
    long there = bytes == 0 ? 0 : driver.bytesFrom(address);
    int alignment = Math.min(WIDEST_ALIGNMENT, Integer.lowestOneBit(type.bytes()));
    String subject = "Address 0x" + Long.toHexString(address);
    if (bytes > there) {
      throw new IllegalArgumentException(
          subject
              + (there == 0
                  ? " is not in any device allocation."
                  : " is "
                      + there
                      + " bytes from the end of its allocation, but shape "
                      + shape
                      + " needs "
                      + bytes
                      + "."));
    } else if (address % alignment != 0) {
      throw new IllegalArgumentException(
          subject + " is not a multiple of " + alignment + ", as " + type.layout() + " needs.");
    }
    return borrowed(type, address, bytes);
  }

  Memory borrowed(ElementType type, long address, long bytes) {
    return new CudaMemory(this, new MemoryPool.Block(address, bytes, new ArrayList<>()), false, 0);
  }

  @Override
  public HostMemory pin(ElementType type, ByteBuffer direct) {
    Driver.HostBlock block = withRoom(driver, () -> driver.pin(direct));
    pinned.add(block);
    pinnedBytes.addAndGet(direct.capacity());
    return new PinnedMemory(type, block, this::unpin);
  }

  private void unpin(Driver.HostBlock block) {
    pinned.remove(block);
    pinnedBytes.addAndGet(-block.bytes().capacity());
    driver.unpin(block);
  }

  @Override
  public long address(ArrayView array) {
    array.memory().settle();
    return CudaMemory.address(array);
  }

  @Override
  public boolean reaches(Backend other) {
    return other instanceof CudaBackend;
  }

  @Override
  public MemoryUsage memory() {
    return pool.usage(pinnedBytes.get() + staging.pinnedBytes());
  }

  @Override
  public void trim() {
    pool.trim();
    staging.trim();
    driver.localMemory().trim(driver);
  }

  /** For the runtime's own use; the caller frees it through the driver. */
  long allocateBytes(long bytes) {
    return pool.allocate(bytes).orElseThrow(() -> noRoom(bytes));
  }

  private OutOfDeviceMemoryException noRoom(long bytes) {
    return new OutOfDeviceMemoryException(info().name(), bytes, memory(), REMEDY);
  }

  private Optional<DeviceException> ifFull(DriverError error) {
    // Without the figures, which these calls give, there is no more to say.
    return error.code() == DriverError.OUT_OF_MEMORY
            && !Set.of("cuCtxSetCurrent", "cuMemGetInfo", "cuCtxGetLimit").contains(error.call())
        ? Optional.of(
            new OutOfDeviceMemoryException(info().name(), 0, memory(), error + " " + REMEDY))
        : Optional.empty();
  }

  @Override
  public void prepare(LoadedKernel kernel) {
    CudaFunction function = (CudaFunction) kernel;
    if (function.statics() != null) {
      function.statics().copy();
    }
    if (function.mayLackLocalMemory()) {
      KernelStacks.reserve(function);
    }
  }

  @Override
  public int highestPriority() {
    return driver.highestPriority();
  }

  @Override
  public Queue newQueue(int priority) {
    StreamBuffers buffers =
        Objects.requireNonNullElseGet(idleBuffers.poll(), () -> new StreamBuffers(this));
    try {
      return withRoom(driver, () -> new CudaQueue(this, buffers, priority));
    } catch (RuntimeException e) {
      idleBuffers.push(buffers);
      throw e;
    }
  }

  @Override
  public List<LoadedKernel> load(LauncherDescriptor descriptor) {
    Fatbin fatbin = Fatbin.of(descriptor.manifest());
    Libraries.warnIfChanged(descriptor.manifest());
    Driver.Handle module = module(descriptor, fatbin);
    List<LoadedKernel> loaded = new ArrayList<>();
    for (KernelSpec spec : descriptor.manifest().kernels()) {
      Driver.Handle function = function(fatbin, module, spec.symbol());
      Entries second = descriptor.manifest().usualVersion(loaded.size());
      CudaFunction.Usual usual =
          second.has("symbol")
              ? new CudaFunction.Usual(
                  UsualLaunch.of(second),
                  CudaFunction.load(
                      driver,
                      fatbin,
                      function(fatbin, module, second.text("symbol")),
                      null,
                      spec,
                      -1,
                      null,
                      null))
              : null;
      List<Entries> fields = descriptor.manifest().statics(loaded.size());
      CudaFunction kernel =
          CudaFunction.load(
              driver,
              fatbin,
              function,
              descriptor,
              spec,
              kernelIds.getAndIncrement(),
              usual,
              fields.isEmpty() ? null : statics.new OfKernel(module, descriptor, fields));
      kernels.put(kernel.id(), kernel);
      loaded.add(kernel);
    }
    return loaded;
  }

  @Override
  public LoadedKernel load(HandWritten kernel, List<HandWritten.Argument> arguments) {
    Fatbin fatbin = Fatbin.of(kernel);
    Signature.require(kernel, fatbin.stamp, arguments);
    // One module for each file, so that its kernels share its __device__ variables.
    Driver.Handle module =
        module(
            List.of(Optional.ofNullable(kernel.owner().getClassLoader()), kernel.file()), fatbin);
    return CudaFunction.load(
        driver,
        fatbin,
        function(fatbin, module, kernel.name()),
        null,
        kernel.spec(arguments),
        -1,
        null,
        null);
  }

  /** This waits for running kernels, so the caller holds no lock that other work needs. */
  private Driver.Handle module(Object key, Fatbin fatbin) {
    return modules.get(key, () -> withRoom(driver, () -> fatbin.load(driver)));
  }

  private Driver.Handle function(Fatbin fatbin, Driver.Handle module, String symbol) {
    return withRoom(driver, () -> fatbin.function(driver, module, symbol));
  }

  CudaFunction kernel(int id) {
    return requireNonNull(kernels.get(id));
  }

  @Override
  public void close() {
    try {
      staging.trim();
      idleBuffers.forEach(StreamBuffers::close);
      List.copyOf(pinned).forEach(this::unpin);
      statics.close();
      pool.close();
      fences.close();
      modules.forEach(driver::unloadModule);
      driver.free(spareElement);
    } finally {
      driver.close();
    }
  }
}
