package dev.warpbean.runtime.internal.cuda;

import static dev.warpbean.runtime.internal.cuda.MemoryPool.withRoom;

import dev.warpbean.runtime.internal.backend.Marker;
import dev.warpbean.runtime.internal.backend.Queue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events that say when a stream is done with some memory. They are reused, since making one is
 * slow.
 */
final class Fences {
  private final Driver driver;
  private final Deque<Driver.Handle> idle = new ArrayDeque<>();
  private final List<Driver.Handle> all = new ArrayList<>();

  record Fence(CudaQueue queue, Driver.Handle event) {}

  Fences(Driver driver) {
    this.driver = driver;
  }

  Fence after(CudaQueue queue) {
    Driver.Handle event = take();
    driver.record(event, queue.stream.handle());
    return new Fence(queue, event);
  }

  /** Makes one outside the monitor, since making room for it waits for the GPU. */
  private Driver.Handle take() {
    synchronized (this) {
      if (!idle.isEmpty()) {
        return idle.pop();
      }
    }
    Driver.Handle event = withRoom(driver, () -> driver.createEvent(Marker.Purpose.ORDERING));
    synchronized (this) {
      all.add(event);
    }
    return event;
  }

  /**
   * Drops those that have been reached, except on {@code home}. Returns whether only those on it
   * are left.
   */
  boolean prune(List<Fence> fences, @Nullable Queue home) {
    for (int i = fences.size() - 1; i >= 0; i--) {
      if (fences.get(i).queue != home) {
        if (!driver.isDone(fences.get(i).event)) {
          return false;
        }
        recycle(fences.remove(i));
      }
    }
    return true;
  }

  void awaitAll(List<Fence> fences) {
    while (!fences.isEmpty()) {
      driver.awaitEvent(fences.get(fences.size() - 1).event);
      recycle(fences.remove(fences.size() - 1));
    }
  }

  /** Adds one at the end of {@code queue}, in place of that queue's earlier one. */
  void renew(List<Fence> fences, CudaQueue queue) {
    for (Fence fence : fences) {
      if (fence.queue == queue) {
        driver.record(fence.event, queue.stream.handle());
        return;
      }
    }
    fences.add(after(queue));
  }

  private synchronized void recycle(Fence fence) {
    idle.push(fence.event);
  }

  synchronized void close() {
    all.forEach(driver::destroyEvent);
  }
}
