package dev.warpbean.runtime.internal.backend;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A backend's side of a stream. Only {@link #await}, {@link #borrowScratch}, {@link
 * #requireForeignWork} and {@link #takeStrayWork} are called without the stream's lock.
 */
public interface Queue extends Commands {
  /** Recorded steps, ready to run on the queue that prepared them. */
  interface Replay {
    /** The steps take the tickets after {@code lastTicket}, one each. */
    void run(long lastTicket);

    void close();
  }

  /** The commands that follow report their first fault under {@code ticket}. */
  void begin(long ticket);

  Replay prepare(List<Consumer<Commands>> steps);

  void await();

  Marker mark(Marker.Purpose purpose);

  void waitFor(Marker marker);

  /** Whether launches on both sides of the ticket print, so that {@link #collect} has to wait. */
  default boolean printsAround(long ticket) {
    return false;
  }

  /**
   * Prints the text of the launches up to {@code ticket}, all finished, and hands over the faults
   * so far.
   */
  void collect(long ticket, FaultLog log);

  /** Null if it has none, or another thread has it. */
  default @Nullable Scratch borrowScratch() {
    return null;
  }

  long handle();

  /** Throws if the backend takes no {@link #foreign} work. */
  default void requireForeignWork() {}

  /** Keeps what other libraries queue from running, until this queue is next used. */
  default void watchForStrayWork() {}

  /** Ends the watch, and says whether it has caught any. */
  default boolean takeStrayWork() {
    return false;
  }

  /** May be called more than once. */
  void close();
}
