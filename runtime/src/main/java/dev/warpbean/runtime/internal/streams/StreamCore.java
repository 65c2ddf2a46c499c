package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.internal.backend.Fault;
import dev.warpbean.runtime.internal.backend.Marker;
import dev.warpbean.runtime.internal.backend.Memory;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.backend.Scratch;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@code Stream}: it gives work its tickets, and sends it to a queue. */
public final class StreamCore implements AutoCloseable {
  private static final AtomicLong IDS = new AtomicLong();

  /** Orders submissions, and guards the queue and the waits. */
  private final ReentrantLock lock = new ReentrantLock();

  final long id = IDS.incrementAndGet();
  final Queue queue;
  final Waits waits;

  private final DeviceCore device;
  private final int priority;
  private final Submission submission = new Submission(this);

  StreamCore(
      DeviceCore device, Queue queue, int priority, Function<Fault, RuntimeException> exceptions) {
    this.device = device;
    this.queue = queue;
    this.priority = priority;
    this.waits = new Waits(queue, lock, exceptions);
  }

  public DeviceCore device() {
    return device;
  }

  public int priority() {
    return priority;
  }

  public long handle() {
    device.refuseInCapture("A stream's handle");
    return locked(queue::handle);
  }

  public void synchronize() {
    submitAndWait(null);
  }

  public boolean await(Duration limit) throws InterruptedException {
    device.refuseInCapture("A wait");
    try (EventCore end = record()) {
      return end.await(limit);
    }
  }

  public CompletableFuture<@Nullable Void> whenDone() {
    device.refuseInCapture("A future");
    return waits.future();
  }

  public EventCore record() {
    device.refuseInCapture("An event");
    return device.whileOpen(
        () ->
            locked(
                () -> {
                  EventCore.Mark mark =
                      new EventCore.Mark(
                          device, queue.mark(Marker.Purpose.TIMING), new Lifetime("The event"));
                  device.adopt(mark);
                  return new EventCore(this, mark, waits.issue(0));
                }));
  }

  public void waitFor(EventCore event) {
    device.requireOwn(event.stream.device, "The event");
    device.refuseInCapture("A wait for an event");
    event.whileOpen(marker -> submit(batch -> queue.waitFor(marker)));
  }

  public GraphCore capture(Runnable steps) {
    return Recording.capture(this, steps);
  }

  void watchForStrayWork() {
    locked(
        () -> {
          queue.watchForStrayWork();
          return this;
        });
  }

  @Override
  public void close() {
    if (this == device.defaultStream()) {
      throw new IllegalStateException("The default stream closes with its device.");
    }
    device.refuseInCapture("Closing a stream");
    shutDown();
  }

  /** The device knows the stream until the end, so that it does not close beneath this. */
  void shutDown() {
    try {
      waits.close();
    } finally {
      device.owned(GraphCore.class).stream()
          .filter(graph -> graph.stream == this)
          .forEach(GraphCore::close);
      device.forget(this);
    }
  }

  public ArrayCore allocate(ElementType type, Shape shape, boolean zeroed) {
    device.refuseInCapture("Making an array");
    // An upload would have to wait for memory that the stream is still using.
    return device.allocate(type, shape, zeroed, zeroed ? queue : null);
  }

  /** An array with no values yet, which work on this stream is about to fill. */
  public ArrayCore temporary(ElementType type, Shape shape) {
    return device.allocate(type, shape, false, queue);
  }

  /** Null if there is none to be had. */
  public @Nullable Scratch borrowScratch() {
    return queue.borrowScratch();
  }

  public void submit(Work work) {
    Recording recording = device.recording();
    if (recording != null) {
      recording.add(this, work);
      return;
    }
    lock.lock();
    try {
      submission.run(work);
    } finally {
      lock.unlock();
    }
  }

  /** No other thread's wait can take this work's fault. */
  @SuppressWarnings("LockNotBeforeTry") // On success the wait unlocks.
  public void submitAndWait(@Nullable Work work) {
    device.refuseInCapture("A wait");
    lock.lock();
    try {
      if (work == null) {
        waits.issue(0);
      } else {
        submission.run(work);
      }
    } catch (RuntimeException | Error e) {
      lock.unlock();
      throw e;
    }
    waits.unlockAndAwaitAll();
  }

  /** Runs {@code action} on the open stream, between other threads' submissions. */
  <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      waits.issue(0);
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  /** Waits for the ticket, and leaves its fault for another wait. */
  void awaitQuietly(long ticket) {
    Marker marker = null;
    lock.lock();
    try {
      if (!waits.hasFinished(ticket)) {
        marker = queue.mark(Marker.Purpose.SLEEPING);
      }
    } finally {
      lock.unlock();
    }
    if (marker != null) {
      marker.awaitAndClose();
    }
  }

  void keepUntil(long ticket, Memory memory) {
    if (!waits.hasFinished(ticket)) {
      lock.lock();
      try {
        if (!waits.hasFinished(ticket)) {
          memory.keepFor(queue);
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
