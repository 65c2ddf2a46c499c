package dev.warpbean.runtime.internal;

import java.util.List;

/** A backend's side of a stream. Only {@link #await} is called without the stream's lock. */
public interface Queue {
  /** Keeps neither {@code shape} nor {@code arguments}, which the caller reuses. */
  void launch(LoadedKernel kernel, Geometry shape, Arguments arguments, long ticket);

  void await();

  Marker mark();

  void waitFor(Marker marker);

  /**
   * Prints the text and takes the faults of the launches up to {@code ticket}, all finished. If one
   * of them failed, this waits for the rest and takes their faults too: only a few are kept, so one
   * report has to stand for all the queued work.
   */
  List<Fault> collect(long ticket);

  /** May be called more than once. */
  void close();
}
