package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.Fault;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Queue;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A queue of launches that run in order. Different streams may run at the same time.
 *
 * <p>A kernel's fault and its printed text come out at the next wait for its stream, on the thread
 * that waits. Launches queued behind a failed one still run.
 */
public final class Stream implements AutoCloseable {
  private final Device device;
  private final Queue queue;

  /** Orders submissions, and guards the fields below. */
  final ReentrantLock lock = new ReentrantLock();

  private final Condition waiterLeft = lock.newCondition();

  /** Launches are numbered from 1; these are the last submitted and the last reported. */
  private long submitted;

  private volatile long reported;
  private int waiters;
  private boolean closed;

  Stream(Device device, Queue queue) {
    this.device = device;
    this.queue = queue;
  }

  /** The device that runs this stream. */
  public Device device() {
    return device;
  }

  /**
   * Waits for all work queued so far.
   *
   * @throws KernelException if a launch failed
   */
  public void synchronize() {
    lock.lock();
    try {
      requireOpen();
    } finally {
      lock.unlock();
    }
    report(finish());
  }

  /** Marks the end of the work queued so far. */
  public Event record() {
    return device.own(
        () -> {
          lock.lock();
          try {
            requireOpen();
            return new Event(this, queue.mark(), submitted);
          } finally {
            lock.unlock();
          }
        });
  }

  /** Holds back all later work on this stream until {@code event} is reached. Returns at once. */
  public void waitFor(Event event) {
    device.requireOwn(event.stream.device, "The event");
    lock.lock();
    try {
      requireOpen();
      event.holdBack(queue);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Waits for the stream's work and frees it.
   *
   * @throws KernelException if a launch failed and no wait has reported it
   */
  @Override
  public void close() {
    if (this == device.defaultStream()) {
      throw new IllegalStateException("The default stream closes with its device.");
    }
    shutDown();
  }

  void shutDown() {
    lock.lock();
    try {
      report(finish());
    } finally {
      try {
        closeQueue();
      } finally {
        lock.unlock();
      }
    }
  }

  /** The device knows the stream until the end, so that it does not close beneath this. */
  private void closeQueue() {
    closed = true;
    reported = submitted;
    while (waiters > 0) {
      waiterLeft.awaitUninterruptibly();
    }
    queue.close();
    device.forget(this);
  }

  /** The number for the next launch. The caller holds the lock until it has called submit. */
  long nextTicket() {
    requireOpen();
    return submitted + 1;
  }

  void submit(LoadedKernel kernel, Geometry shape, Arguments arguments) {
    queue.launch(kernel, shape, arguments, submitted + 1);
    submitted++;
  }

  boolean hasReported(long ticket) {
    return reported >= ticket;
  }

  /** Waits for the queued work, leaving faults for a later report. Returns the last ticket. */
  long finish() {
    long ticket;
    lock.lock();
    try {
      ticket = submitted;
      if (closed) {
        return ticket;
      }
      waiters++;
    } finally {
      lock.unlock();
    }
    // Unlocked, so that other threads can go on launching.
    try {
      queue.await();
    } finally {
      lock.lock();
      try {
        waiters--;
        waiterLeft.signalAll();
      } finally {
        lock.unlock();
      }
    }
    return ticket;
  }

  /** Prints the text, and throws the faults, of finished launches up to {@code ticket}. */
  void report(long ticket) {
    lock.lock();
    try {
      if (hasReported(ticket)) {
        return;
      }
      List<Fault> faults = queue.collect(ticket);
      reported = ticket;
      if (!faults.isEmpty()) {
        KernelException first = new KernelException(faults.get(0));
        faults.stream().skip(1).map(KernelException::new).forEach(first::addSuppressed);
        throw first;
      }
    } finally {
      lock.unlock();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The stream, or its device, is closed.");
    }
  }
}
