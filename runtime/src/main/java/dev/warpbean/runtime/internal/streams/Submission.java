package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.HostMemory;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Sends work to a stream's queue, under the stream's lock. */
final class Submission implements Work.Batch {
  private final StreamCore stream;
  private long ticket;

  Submission(StreamCore stream) {
    this.stream = stream;
  }

  void run(Work work) {
    ticket = stream.waits.issue(1) + 1;
    stream.device().backend.requireAlive();
    stream.queue.begin(ticket);
    work.addTo(this);
  }

  @Override
  public void use(ArrayCore array, boolean written) {
    try {
      array.allocation.lend(stream, ticket, written);
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  @Override
  public void launch(LoadedKernel kernel, Geometry shape, Arguments arguments) {
    stream.queue.launch(kernel, shape, arguments);
    if (FlightRecorderStatus.isOn()) {
      FlightEvents.launch(kernel.spec().name(), stream.id, shape);
    }
  }

  @Override
  public void copy(ArrayView source, ArrayView target) {
    if (FlightRecorderStatus.isOn()) {
      String direction =
          source.memory() instanceof HostMemory
              ? "to device"
              : target.memory() instanceof HostMemory ? "to host" : "on device";
      FlightEvents.copy(
          direction, stream.id, source.bytes(), () -> stream.queue.copy(source, target));
    } else {
      stream.queue.copy(source, target);
    }
  }

  @Override
  public void fill(ArrayView target, ByteBuffer element) {
    stream.queue.fill(target, element);
  }

  @Override
  public void foreign(Consumer<ForeignStream> calls) {
    stream.queue.foreign(calls);
  }
}
