package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.internal.Meeting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The threads waiting at one barrier or collective, and the values they brought. */
final class Rendezvous {
  private final String operation;
  private final Object key;
  private final @Nullable Object[] values;
  private final List<Fiber> waiting = new ArrayList<>();

  Rendezvous(String operation, Object key, int ranks) {
    this.operation = operation;
    this.key = key;
    this.values = new Object[ranks];
  }

  static Rendezvous findOrAdd(List<Rendezvous> open, String operation, Object key, int ranks) {
    for (Rendezvous rendezvous : open) {
      if (rendezvous.operation.equals(operation) && rendezvous.key.equals(key)) {
        return rendezvous;
      }
    }
    Rendezvous rendezvous = new Rendezvous(operation, key, ranks);
    open.add(rendezvous);
    return rendezvous;
  }

  Object key() {
    return key;
  }

  int size() {
    return waiting.size();
  }

  void join(Fiber fiber) {
    waiting.add(fiber);
  }

  void join(Fiber fiber, int rank, Object value) {
    values[rank] = value;
    join(fiber);
  }

  void release(Deque<Fiber> ready) {
    ready.addAll(waiting);
  }

  boolean releaseIfSize(int expected, Deque<Fiber> ready) {
    if (size() == expected) {
      release(ready);
    }
    return size() == expected;
  }

  @SuppressWarnings("unchecked") // All threads bring the type that their common call has.
  <T> Meeting<T> meeting() {
    return new Meeting<>((List<T>) Arrays.asList(values));
  }
}
