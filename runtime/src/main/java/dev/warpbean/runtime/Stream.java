package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Marker;
import dev.warpbean.runtime.internal.Memory;
import dev.warpbean.runtime.internal.Queue;
import dev.warpbean.runtime.internal.Shape;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue of launches, copies and fills that run in order. Different streams may run at the same
 * time. Arrays made through a stream can be used on any; making them here only lets memory that
 * this stream has not finished with be reused.
 *
 * <p>A kernel's fault and its printed text come out at the next wait for its stream, on the thread
 * that waits. Launches queued behind a failed one still run.
 */
public final class Stream extends ArrayFactory implements AutoCloseable {
  private static final AtomicLong IDS = new AtomicLong();

  /** Orders submissions, and guards the queue and the waits. */
  private final ReentrantLock lock = new ReentrantLock();

  final long id = IDS.incrementAndGet();
  final Queue queue;
  final Waits waits;
  private final Device device;
  private final int priority;
  private final Submission submission = new Submission(this);

  Stream(Device device, Queue queue, int priority) {
    this.device = device;
    this.queue = queue;
    this.priority = priority;
    this.waits = new Waits(queue, lock);
  }

  /** The device that runs this stream. */
  public Device device() {
    return device;
  }

  /** The priority that it got; see {@link Device#newStream(int)}. */
  public int priority() {
    return priority;
  }

  /**
   * The {@code CUstream}, for another CUDA library to queue work on.
   *
   * @throws UnsupportedOperationException on the JVM backend
   */
  public long handle() {
    device.refuseInCapture("A stream's handle");
    return locked(queue::handle);
  }

  /** Queues a copy between arrays of one length, which may overlap. */
  public <A> void copy(DeviceArray<A> source, DeviceArray<A> target) {
    Transfers.copy(source, target, this);
  }

  /** Queues a copy to the device. */
  public <A> void copy(PinnedArray<A> source, DeviceArray<A> target) {
    Transfers.copy(source, target, this);
  }

  /** Queues a copy from the device. */
  public <A> void copy(DeviceArray<A> source, PinnedArray<A> target) {
    Transfers.copy(source, target, this);
  }

  /**
   * Waits for all work queued so far.
   *
   * @throws KernelException if a launch failed
   */
  public void synchronize() {
    submitAndWait(null);
  }

  /**
   * Completes when all work queued so far has finished. This counts as the wait for that work: if a
   * launch fails, the future fails with its {@link KernelException}, and no other wait throws it.
   */
  public CompletableFuture<@Nullable Void> whenDone() {
    device.refuseInCapture("A future");
    return waits.future();
  }

  /** Marks the end of the work queued so far. */
  public Event record() {
    device.refuseInCapture("An event");
    return device.whileOpen(
        () ->
            locked(
                () -> {
                  Event.Mark mark =
                      new Event.Mark(
                          device, queue.mark(Marker.Purpose.TIMING), new Lifetime("The event"));
                  device.adopt(mark);
                  return new Event(this, mark, waits.issue(0));
                }));
  }

  /** Holds back all later work on this stream until {@code event} is reached. Returns at once. */
  public void waitFor(Event event) {
    device.requireOwn(event.stream.device, "The event");
    device.refuseInCapture("A wait for an event");
    event.whileOpen(marker -> submit(batch -> queue.waitFor(marker)));
  }

  /**
   * Records, without running them, the launches, copies and fills that {@code steps} queues on this
   * stream. Other threads can go on using the stream.
   *
   * @throws IllegalStateException if {@code steps} waits, makes an array or an event, or uses
   *     another stream of the device
   */
  public Graph capture(Runnable steps) {
    return Recording.capture(this, steps);
  }

  /**
   * Waits for the stream's work, and frees it and its graphs.
   *
   * @throws KernelException if a launch failed and no wait has reported it
   */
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
      device.owned(Graph.class).stream()
          .filter(graph -> graph.stream == this)
          .forEach(Graph::close);
      device.forget(this);
    }
  }

  @Override
  Allocation allocate(ElementType type, Shape shape, boolean zeroed) {
    device.refuseInCapture("Making an array");
    // An upload would have to wait for memory that the stream is still using.
    return device.allocate(type, shape, zeroed, zeroed ? queue : null);
  }

  /** An array with no values yet, which work on this stream is about to fill. */
  DeviceArray<?> temporary(ElementType type, Shape shape) {
    return DeviceArray.of(new AbstractArray.Parts(device.allocate(type, shape, false, queue)));
  }

  void submit(Work work) {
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
  void submitAndWait(@Nullable Work work) {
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
