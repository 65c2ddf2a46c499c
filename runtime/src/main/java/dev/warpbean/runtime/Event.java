package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.Marker;
import java.time.Duration;
import java.util.function.Consumer;

/** A point in a stream's work, from {@link Stream#record}. */
public final class Event implements AutoCloseable {
  final Stream stream;
  private final Marker marker;
  private final long ticket;
  private final Lifetime lifetime = new Lifetime("The event");

  Event(Stream stream, Marker marker, long ticket) {
    this.stream = stream;
    this.marker = marker;
    this.ticket = ticket;
  }

  /** Whether the stream has got this far. Never waits, and reports no fault. */
  public boolean isDone() {
    return lifetime.during(marker::isDone);
  }

  /**
   * Waits until the stream has got this far.
   *
   * @throws KernelException if a launch before the event failed, and no other wait reported it
   */
  public void synchronize() {
    stream.device().refuseInCapture("A wait");
    lifetime.runDuring(() -> stream.waits.await(marker, ticket));
  }

  /** The device's time from {@code start} to this event. Waits for both. */
  public Duration elapsedSince(Event start) {
    stream.device().requireOwn(start.stream.device(), "The start event");
    start.synchronize();
    synchronize();
    return lifetime.during(() -> start.lifetime.during(() -> marker.since(start.marker)));
  }

  void whileOpen(Consumer<Marker> use) {
    lifetime.runDuring(() -> use.accept(marker));
  }

  /** Frees the event. Streams that already wait for it still do. */
  @Override
  public void close() {
    lifetime.end(marker::close);
    stream.device().forget(this);
  }
}
