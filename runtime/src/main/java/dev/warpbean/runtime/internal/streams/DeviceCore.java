package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.MemoryUsage;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Backend;
import dev.warpbean.runtime.internal.backend.Fault;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.backend.Memory;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@code Device}: its backend, its lifetime, and all that closes with it. */
public final class DeviceCore {
  public final Backend backend;

  private final Function<Fault, RuntimeException> exceptions;
  private final Lifetime lifetime = new Lifetime("The device");
  private final Map<Class<?>, Set<AutoCloseable>> owned = new ConcurrentHashMap<>();
  private final Map<Thread, Recording> recordings = new ConcurrentHashMap<>();
  private final Set<Thread> inForeignWork = ConcurrentHashMap.newKeySet();
  private final StreamCore defaultStream;
  private @Nullable StreamCore service;

  /** {@code exceptions} makes what a wait throws for a kernel's fault. */
  public DeviceCore(Backend backend, Function<Fault, RuntimeException> exceptions) {
    this.backend = backend;
    this.exceptions = exceptions;
    try {
      this.defaultStream = newStream(0);
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
  }

  public MemoryUsage memory() {
    return whileOpen(backend::memory);
  }

  public void trim() {
    lifetime.runDuring(backend::trim);
  }

  public StreamCore defaultStream() {
    return defaultStream;
  }

  public StreamCore newStream(int priority) {
    int granted = Math.min(priority, whileOpen(backend::highestPriority));
    return own(() -> new StreamCore(this, backend.newQueue(granted), granted, exceptions));
  }

  public void synchronize() {
    lifetime.requireOpen();
    refuseInCapture("A wait");
    Attempts attempts = new Attempts();
    owned(StreamCore.class).forEach(stream -> attempts.run(stream.waits::awaitAll));
    attempts.throwFirstFailure();
  }

  public void close() {
    refuseInCapture("Closing the device");
    // The work is done unlocked, once no call is left that could add to it.
    if (lifetime.end(() -> {})) {
      LeakWatch.cancelAllOf(this);
      Attempts attempts = new Attempts();
      owned(StreamCore.class).forEach(stream -> attempts.run(stream::shutDown));
      owned(EventCore.Mark.class).forEach(mark -> attempts.run(mark::close));
      attempts.run(backend::close);
      attempts.throwFirstFailure();
    }
  }

  @Override
  public String toString() {
    return backend.info().name();
  }

  /** Call this before a launch, with no stream's lock: it may wait for the whole GPU. */
  public void prepare(LoadedKernel kernel) {
    if (kernel.needsPreparing()) {
      runWhileOpen(() -> backend.prepare(kernel));
    }
  }

  /** An array at an address that someone else owns. */
  public ArrayCore wrap(ElementType type, Shape shape, long address) {
    return newArray(type, shape, () -> backend.wrap(type, shape, address));
  }

  ArrayCore allocate(ElementType type, Shape shape, boolean zeroed, @Nullable Queue home) {
    return newArray(type, shape, () -> backend.allocate(type, shape, zeroed, home));
  }

  ArrayCore newArray(ElementType type, Shape shape, Supplier<Memory> memory) {
    return new ArrayCore(new Allocation(this, new ArrayView(type, shape, whileOpen(memory), 0)));
  }

  /** For the fills and copies that their callers wait for. No kernel ever holds it up. */
  StreamCore service() {
    return whileOpen(this::makeServiceOnce);
  }

  private synchronized StreamCore makeServiceOnce() {
    if (service == null) {
      service = newStream(0);
    }
    return service;
  }

  void record(Recording recording, Runnable steps) {
    recordings.put(Thread.currentThread(), recording);
    try {
      steps.run();
    } finally {
      recordings.remove(Thread.currentThread());
    }
  }

  void runForeign(Runnable calls) {
    inForeignWork.add(Thread.currentThread());
    try {
      calls.run();
    } finally {
      inForeignWork.remove(Thread.currentThread());
    }
  }

  /** The thread has a stream's lock there, and is half way through a submission. */
  void refuseInForeignWork() {
    if (!inForeignWork.isEmpty() && inForeignWork.contains(Thread.currentThread())) {
      throw new IllegalStateException(
          "The lambda of stream.enqueue is only for another library's calls. Use the device, its"
              + " streams and its arrays before it or after it.");
    }
  }

  /** What the calling thread is capturing, if anything. */
  @Nullable Recording recording() {
    refuseInForeignWork();
    return recordings.isEmpty() ? null : recordings.get(Thread.currentThread());
  }

  public void refuseInCapture(String subject) {
    if (recording() != null) {
      throw Recording.refusal(subject);
    }
  }

  boolean isClosed() {
    return lifetime.hasEnded();
  }

  /** Never call this with a stream's lock: a closing device would wait for it, and it for that. */
  public <T> T whileOpen(Supplier<T> use) {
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

  void requireOwn(DeviceCore owner, String subject) {
    if (owner != this) {
      throw new IllegalArgumentException(subject + " belongs to another device.");
    }
  }

  <T> List<T> owned(Class<T> kind) {
    return ofKind(kind).stream().map(kind::cast).toList();
  }
}
