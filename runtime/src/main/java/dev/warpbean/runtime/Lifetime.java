package dev.warpbean.runtime;

import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/** Keeps a native resource from being released while another thread is using it. */
final class Lifetime {
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final String subject;
  private volatile boolean ended;

  Lifetime(String subject) {
    this.subject = subject;
  }

  void requireOpen() {
    if (ended) {
      throw new IllegalStateException(subject + " is closed.");
    }
  }

  <T> T during(Supplier<T> use) {
    lock.readLock().lock();
    try {
      requireOpen();
      return use.get();
    } finally {
      lock.readLock().unlock();
    }
  }

  void runDuring(Runnable use) {
    during(
        () -> {
          use.run();
          return true;
        });
  }

  /** Runs {@code release} once, after current uses, and refuses later ones. */
  void end(Runnable release) {
    lock.writeLock().lock();
    try {
      if (!ended) {
        ended = true;
        release.run();
      }
    } finally {
      lock.writeLock().unlock();
    }
  }
}
