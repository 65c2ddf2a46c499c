package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.Backend;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.HandWritten;
import dev.warpbean.runtime.internal.KernelClass;
import dev.warpbean.runtime.internal.Queue;
import dev.warpbean.runtime.internal.Shape;
import dev.warpbean.runtime.internal.cuda.CudaBackend;
import dev.warpbean.runtime.internal.jvm.JvmBackend;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A GPU, or the JVM standing in for one. Closing it closes all its arrays, streams, events and
 * graphs.
 *
 * <pre>{@code
 * try (Device device = Device.open(); DeviceFloats x = device.copyOf(xs)) {
 *   BlasKernels.on(device).scale(Launch.over(xs.length), 2f, x);
 *   float[] result = x.toArray();
 * }
 * }</pre>
 */
public final class Device extends ArrayFactory implements AutoCloseable {
  final Backend backend;
  private final Lifetime lifetime = new Lifetime("The device");
  private final Map<Class<?>, Set<AutoCloseable>> owned = new ConcurrentHashMap<>();
  private final Map<KernelClass, KernelInfo[]> loaded = new ConcurrentHashMap<>();
  private final Map<List<Object>, KernelInfo> handWritten = new ConcurrentHashMap<>();
  private final Map<Thread, Recording> recordings = new ConcurrentHashMap<>();
  private final Stream defaultStream;
  private @Nullable Stream service;

  Device(Backend backend) {
    this.backend = backend;
    try {
      this.defaultStream = newStream();
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
  }

  /**
   * The device that {@code -Dwarpbean.device=cuda|cuda:N|jvm} names. If that is unset: GPU 0, or
   * where there is none the JVM, with one logged line that says why.
   */
  public static Device open() {
    return DeviceChoice.open();
  }

  /** The GPUs that {@link #cuda} can open, without opening them. Empty where there is no driver. */
  public static List<DeviceInfo> list() {
    return CudaBackend.list();
  }

  /**
   * The GPU with this index, counted from 0. Each call gives a device of its own, with its own
   * arrays and streams, in the GPU's primary context.
   *
   * @throws DeviceException if there is no such GPU, or no driver
   */
  public static Device cuda(int index) {
    CudaBackend.loadLibrary();
    Rehearsal.startOnce();
    return new Device(CudaBackend.open(index));
  }

  /**
   * Runs the kernels' own bytecode on threads. Needs no GPU, driver or toolkit. With {@code
   * -Dwarpbean.jvm.seed=N} it is {@link #jvm(long)}.
   */
  public static Device jvm() {
    return new Device(new JvmBackend(DeviceChoice.seed()));
  }

  /**
   * As {@link #jvm()}, but a launch runs one thread at a time, in an order that {@code seed}
   * chooses. A missing barrier then fails in the same way on every run.
   */
  public static Device jvm(long seed) {
    return new Device(new JvmBackend(OptionalLong.of(seed)));
  }

  /** The card's name, or {@code JVM}. */
  public String name() {
    return info().name();
  }

  /** False for the JVM backend. */
  public boolean isGpu() {
    return backend instanceof CudaBackend;
  }

  /** The device's properties. */
  public DeviceInfo info() {
    return backend.info();
  }

  /** How its memory is used at this moment. */
  public MemoryUsage memory() {
    return whileOpen(backend::memory);
  }

  /**
   * Gives cached device and pinned memory back to the driver, for other libraries to use. This may
   * wait for the GPU.
   */
  public void trim() {
    lifetime.runDuring(backend::trim);
  }

  /**
   * Makes arrays that lie at a device address from another CUDA library, as in {@code
   * device.at(address).floats(n)}. They keep the values that are there. Closing one waits for the
   * work that uses it, and frees nothing; a graph that uses it can no longer be replayed.
   */
  public ArrayFactory at(long address) {
    return new ForeignMemory(this, address);
  }

  /** The stream of launchers made with {@code on(device)}. */
  public Stream defaultStream() {
    return defaultStream;
  }

  /** A stream that is independent of all others, the default one included. */
  public Stream newStream() {
    return newStream(0);
  }

  /**
   * A stream whose blocks a GPU starts before those of lower priority. Past the device's highest,
   * which is 5 on Hopper and on the JVM, it gets that one. A priority changes no result.
   */
  public Stream newStream(int priority) {
    if (priority < 0) {
      throw new IllegalArgumentException(
          "A stream's priority is 0 or higher, not " + priority + ".");
    }
    int granted = Math.min(priority, whileOpen(backend::highestPriority));
    return own(() -> new Stream(this, backend.newQueue(granted), granted));
  }

  /**
   * Waits for all work queued so far on every stream.
   *
   * @throws KernelException if a launch failed
   */
  public void synchronize() {
    lifetime.requireOpen();
    refuseInCapture("A wait");
    Attempts attempts = new Attempts();
    owned(Stream.class).forEach(stream -> attempts.run(stream.waits::awaitAll));
    attempts.throwFirstFailure();
  }

  /**
   * Waits for all work and frees everything. Closing again does nothing.
   *
   * @throws KernelException if a launch failed and no wait has reported it
   * @throws DeviceLostException if the context has ended; everything is released all the same
   */
  @Override
  public void close() {
    refuseInCapture("Closing the device");
    // The work is done unlocked, once no call is left that could add to it.
    if (lifetime.end(() -> {})) {
      Attempts attempts = new Attempts();
      owned(Stream.class).forEach(stream -> attempts.run(stream::shutDown));
      owned(Event.Mark.class).forEach(mark -> attempts.run(mark::close));
      attempts.run(backend::close);
      attempts.throwFirstFailure();
    }
  }

  @Override
  public String toString() {
    return name();
  }

  @Override
  Allocation allocate(ElementType type, Shape shape, boolean zeroed) {
    return defaultStream.allocate(type, shape, zeroed);
  }

  Allocation allocate(ElementType type, Shape shape, boolean zeroed, @Nullable Queue home) {
    return new Allocation(
        this,
        new ArrayView(
            type, shape, whileOpen(() -> backend.allocate(type, shape, zeroed, home)), 0));
  }

  /** For the fills and copies that their callers wait for. No kernel ever holds it up. */
  Stream service() {
    return whileOpen(this::makeServiceOnce);
  }

  private synchronized Stream makeServiceOnce() {
    if (service == null) {
      service = newStream();
    }
    return service;
  }

  KernelInfo[] load(KernelClass kernels) {
    return whileOpen(() -> loaded.computeIfAbsent(kernels, this::loadAll));
  }

  KernelInfo load(HandWritten kernel, List<HandWritten.Argument> arguments) {
    return whileOpen(
        () ->
            handWritten.computeIfAbsent(
                List.of(kernel, arguments),
                absent -> new KernelInfo(kernel.output(), backend.load(kernel, arguments), this)));
  }

  private KernelInfo[] loadAll(KernelClass kernels) {
    return backend.load(kernels).stream()
        .map(kernel -> new KernelInfo(kernels.manifest().output(), kernel, this))
        .toArray(KernelInfo[]::new);
  }

  void record(Recording recording, Runnable steps) {
    refuseInCapture("Another capture");
    recordings.put(Thread.currentThread(), recording);
    try {
      steps.run();
    } finally {
      recordings.remove(Thread.currentThread());
    }
  }

  /** What the calling thread is capturing, if anything. */
  @Nullable Recording recording() {
    return recordings.isEmpty() ? null : recordings.get(Thread.currentThread());
  }

  void refuseInCapture(String subject) {
    if (recording() != null) {
      throw Recording.refusal(subject);
    }
  }

  boolean isClosed() {
    return lifetime.hasEnded();
  }

  /** Never call this with a stream's lock: a closing device would wait for it, and it for that. */
  <T> T whileOpen(Supplier<T> use) {
    backend.requireAlive();
    return lifetime.during(use);
  }

  void runWhileOpen(Runnable use) {
    backend.requireAlive();
    lifetime.runDuring(use);
  }

  void unlessClosed(Runnable use) {
    lifetime.tryDuring(use);
  }

  <T extends AutoCloseable> T own(Supplier<T> create) {
    return whileOpen(
        () -> {
          T resource = create.get();
          adopt(resource);
          return resource;
        });
  }

  /** Only while the device is held open. */
  void adopt(AutoCloseable resource) {
    ofKind(resource.getClass()).add(resource);
  }

  void forget(AutoCloseable resource) {
    ofKind(resource.getClass()).remove(resource);
  }

  private Set<AutoCloseable> ofKind(Class<?> kind) {
    return owned.computeIfAbsent(kind, first -> ConcurrentHashMap.newKeySet());
  }

  void requireOwn(Device owner, String subject) {
    if (owner != this) {
      throw new IllegalArgumentException(subject + " belongs to another device.");
    }
  }

  <T> List<T> owned(Class<T> kind) {
    return ofKind(kind).stream().map(kind::cast).toList();
  }
}
