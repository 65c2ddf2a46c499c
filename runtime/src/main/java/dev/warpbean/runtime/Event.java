package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.Marker;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A point in a stream's work, from {@link Stream#record}. One that is not closed is freed when it
 * is garbage.
 */
public final class Event implements AutoCloseable {
  final Stream stream;
  private final Mark mark;
  private final long ticket;
  private final Cleaner.Cleanable cleanable;

  /** What the device owns, so that the event itself can become garbage. */
  record Mark(Device device, Marker marker, Lifetime lifetime) implements AutoCloseable {
    @Override
    public void close() {
      lifetime.end(marker::close);
      device.forget(this);
    }
  }

  Event(Stream stream, Mark mark, long ticket) {
    this.stream = stream;
    this.mark = mark;
    this.ticket = ticket;
    this.cleanable = Allocation.LEAKS.register(this, mark::close);
  }

  /** Whether the stream has got this far. Never waits, and reports no fault. */
  public boolean isDone() {
    return during(Marker::isDone);
  }

  /**
   * Waits until the stream has got this far.
   *
   * @throws KernelException if a launch before the event failed, and no other wait reported it
   */
  public void synchronize() {
    stream.device().refuseInCapture("A wait");
    whileOpen(marker -> stream.waits.await(marker, ticket));
  }

  /** The device's time from {@code start} to this event. Waits for both. */
  public Duration elapsedSince(Event start) {
    stream.device().requireOwn(start.stream.device(), "The start event");
    start.synchronize();
    synchronize();
    return during(end -> start.during(end::since));
  }

  void whileOpen(Consumer<Marker> use) {
    during(
        marker -> {
          use.accept(marker);
          return true;
        });
  }

  private <T> T during(Function<Marker, T> use) {
    try {
      return mark.lifetime.during(() -> use.apply(mark.marker));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Frees the event. Streams that already wait for it still do. */
  @Override
  public void close() {
    cleanable.clean();
  }
}
