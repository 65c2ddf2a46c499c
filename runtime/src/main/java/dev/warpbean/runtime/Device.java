package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.Backend;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.KernelClass;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Manifest;
import dev.warpbean.runtime.internal.Shape;
import dev.warpbean.runtime.internal.cuda.CudaBackend;
import dev.warpbean.runtime.internal.jvm.JvmBackend;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A GPU, or the JVM standing in for one. Closing it closes all its arrays, streams and events.
 *
 * <pre>{@code
 * try (Device device = Device.open(); DeviceFloats x = device.copyOf(xs)) {
 *   BlasKernels.on(device).scale(Launch.over(xs.length), 2f, x);
 *   float[] result = x.toArray();
 * }
 * }</pre>
 */
public final class Device extends ArrayFactory implements AutoCloseable {
  private final Backend backend;
  private final Lifetime lifetime = new Lifetime("The device");
  private final Set<AutoCloseable> owned = ConcurrentHashMap.newKeySet();
  private final Map<KernelClass, KernelInfo[]> loaded = new ConcurrentHashMap<>();
  private final Stream defaultStream;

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

  /**
   * The GPU with this index, counted from 0.
   *
   * @throws DeviceException if there is no such GPU, or no driver
   */
  public static Device cuda(int index) {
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
    return backend.name();
  }

  /** False for the JVM backend. */
  public boolean isGpu() {
    return backend instanceof CudaBackend;
  }

  /** The number of multiprocessors; the JVM backend acts as a small GPU. */
  public int multiprocessors() {
    return backend.limits().multiprocessors();
  }

  /** The stream of launchers made with {@code on(device)}. */
  public Stream defaultStream() {
    return defaultStream;
  }

  /** A stream that is independent of all others, the default one included. */
  public Stream newStream() {
    return own(() -> new Stream(this, backend.newQueue()));
  }

  /**
   * Waits for all work queued so far on every stream.
   *
   * @throws KernelException if a launch failed
   */
  public void synchronize() {
    lifetime.requireOpen();
    Attempts attempts = new Attempts();
    owned(Stream.class).forEach(stream -> attempts.run(() -> stream.report(stream.finish())));
    attempts.throwFirstFailure();
  }

  /**
   * Waits for all work and frees everything. Closing again does nothing.
   *
   * @throws KernelException if a launch failed and no wait has reported it
   */
  @Override
  public void close() {
    Attempts attempts = new Attempts();
    // The work is done unlocked: a launch that holds its stream may be waiting to allocate.
    List<Runnable> steps = new ArrayList<>();
    lifetime.end(
        () -> {
          owned(Stream.class).forEach(stream -> steps.add(stream::shutDown));
          owned(Event.class).forEach(event -> steps.add(event::close));
          owned(Allocation.class).forEach(allocation -> steps.add(allocation::close));
          steps.add(backend::close);
        });
    steps.forEach(attempts::run);
    attempts.throwFirstFailure();
  }

  @Override
  public String toString() {
    return name();
  }

  @Override
  Allocation allocate(ElementType type, Shape shape, boolean zeroed) {
    return own(
        () ->
            new Allocation(
                this, new ArrayView(type, shape, backend.allocate(type, shape, zeroed))));
  }

  KernelInfo[] load(KernelClass kernels) {
    return lifetime.during(() -> loaded.computeIfAbsent(kernels, this::loadAll));
  }

  private KernelInfo[] loadAll(KernelClass kernels) {
    Manifest manifest = kernels.manifest();
    List<LoadedKernel> code = backend.load(kernels);
    KernelInfo[] infos = new KernelInfo[code.size()];
    Arrays.setAll(
        infos,
        i ->
            new KernelInfo(
                manifest, manifest.kernels().get(i), code.get(i), backend.limits(), lifetime));
    return infos;
  }

  <T extends AutoCloseable> T own(Supplier<T> create) {
    return lifetime.during(
        () -> {
          T resource = create.get();
          owned.add(resource);
          return resource;
        });
  }

  void forget(AutoCloseable resource) {
    owned.remove(resource);
  }

  void requireOwn(Device owner, String subject) {
    if (owner != this) {
      throw new IllegalArgumentException(subject + " belongs to another device.");
    }
  }

  private <T> List<T> owned(Class<T> kind) {
    return owned.stream().filter(kind::isInstance).map(kind::cast).toList();
  }
}
