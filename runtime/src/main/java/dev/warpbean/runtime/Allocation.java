package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.Rows;
import java.util.ArrayList;
import java.util.List;

/** The memory of a device array, and the streams that may still be using it. */
final class Allocation implements AutoCloseable {
  final Device device;
  final ArrayView view;
  private final Lifetime lifetime = new Lifetime("The array");
  private final List<Use> uses = new ArrayList<>();
  private boolean closed;

  /** The last launches on one stream that were given the array, and that may write it. */
  private static final class Use {
    final Stream stream;
    volatile long lastTicket;
    volatile long lastWriteTicket;

    Use(Stream stream) {
      this.stream = stream;
    }
  }

  Allocation(Device device, ArrayView view) {
    this.device = device;
    this.view = view;
  }

  /** Notes a launch that is about to be submitted; false if the array is closed. */
  synchronized boolean lend(Stream stream, long ticket, boolean written) {
    if (closed) {
      return false;
    }
    Use use = useBy(stream);
    use.lastTicket = ticket;
    if (written) {
      use.lastWriteTicket = ticket;
    }
    return true;
  }

  synchronized boolean isClosed() {
    return closed;
  }

  private Use useBy(Stream stream) {
    for (int i = 0; i < uses.size(); i++) {
      if (uses.get(i).stream == stream) {
        return uses.get(i);
      }
    }
    uses.removeIf(use -> use.stream.hasReported(use.lastTicket));
    Use use = new Use(stream);
    uses.add(use);
    return use;
  }

  private synchronized List<Use> uses() {
    return List.copyOf(uses);
  }

  void read(Rows target) {
    lifetime.requireOpen();
    for (Use use : uses()) {
      awaitAndReport(use.stream, use.lastWriteTicket);
    }
    lifetime.runDuring(() -> view.memory().read(target));
  }

  void write(Rows source) {
    lifetime.requireOpen();
    for (Use use : uses()) {
      awaitAndReport(use.stream, use.lastTicket);
    }
    lifetime.runDuring(() -> view.memory().write(source));
  }

  private static void awaitAndReport(Stream stream, long ticket) {
    if (!stream.hasReported(ticket)) {
      stream.report(stream.finish());
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    for (Use use : uses()) {
      if (!use.stream.hasReported(use.lastTicket)) {
        use.stream.finish();
      }
    }
    lifetime.end(view.memory()::free);
    device.forget(this);
  }
}
