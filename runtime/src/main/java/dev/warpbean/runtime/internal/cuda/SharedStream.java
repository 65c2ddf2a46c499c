package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.backend.ForeignStream;
import java.util.concurrent.locks.StampedLock;

/**
 * A CUDA stream that other libraries may know. Their work shows only to a capture of the stream
 * itself, during which nothing else may touch it. Only {@link #await} and {@link #takeStrayWork}
 * are called without the stream's lock.
 */
final class SharedStream {
  private final Driver driver;
  private final Driver.Handle handle;

  /** Waits share it, and keep a capture from starting. */
  private final StampedLock waits = new StampedLock();

  private boolean lent;

  /** Whether a capture is on that is only there to catch stray work. */
  private volatile boolean watched;

  private boolean caughtWork;

  SharedStream(Driver driver, int priority) {
    this.driver = driver;
    this.handle = driver.createStream(priority);
  }

  /** For Warpbean's own work, which ends a watch. */
  Driver.Handle handle() {
    endAnyWatch();
    return handle;
  }

  void endAnyWatch() {
    if (watched) {
      endWatch();
    }
  }

  ForeignStream lend() {
    lent = true;
    return driver.lend(handle);
  }

  void await() {
    long stamp = waits.readLock();
    try {
      driver.awaitStream(handle());
    } finally {
      waits.unlockRead(stamp);
    }
  }

  Driver.Handle capture(Runnable work) {
    long stamp = waits.writeLock();
    try {
      return driver.capture(handle(), work);
    } finally {
      waits.unlockWrite(stamp);
    }
  }

  /** Does nothing if no other library can know the stream, or a thread is waiting for it. */
  void watch() {
    long stamp = lent && !watched ? waits.tryWriteLock() : 0;
    if (stamp != 0) {
      try {
        driver.beginCapture(handle);
        watched = true;
      } finally {
        waits.unlockWrite(stamp);
      }
    }
  }

  /** Ends the watch, and says whether it has kept some work from running. */
  synchronized boolean takeStrayWork() {
    endWatch();
    boolean caught = caughtWork;
    caughtWork = false;
    return caught;
  }

  private synchronized void endWatch() {
    if (watched) {
      try {
        caughtWork |= driver.discardCapture(handle);
      } finally {
        watched = false;
      }
    }
  }
}
