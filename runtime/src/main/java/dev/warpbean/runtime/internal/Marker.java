package dev.warpbean.runtime.internal;

import java.time.Duration;

/** A backend's side of an event. */
public interface Marker {
  boolean isDone();

  void await();

  Duration since(Marker start);

  void close();
}
