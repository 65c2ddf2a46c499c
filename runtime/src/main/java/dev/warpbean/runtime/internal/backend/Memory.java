package dev.warpbean.runtime.internal.backend;

import dev.warpbean.runtime.internal.data.HostData;

/** The storage of one array. Copies are complete when they return. */
public interface Memory {
  /** Makes it ready for the work that is queued on {@code queue} from now on. */
  default void admit(Queue queue) {}

  /** Makes it ready for the host, and for any queue. It must come before a copy here. */
  default void settle() {}

  /** Whether it belongs to another library. */
  default boolean isForeign() {
    return false;
  }

  void write(ArrayView view, HostData source);

  void read(ArrayView view, HostData target);

  /** Keeps {@link #free} from taking effect before the work now on {@code queue} has finished. */
  void keepFor(Queue queue);

  void free();
}
