package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.FlightEvents;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.HostMemory;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Recorder;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** Passes work on to a stream's queue, under the stream's lock. */
final class Submission implements Work.Batch {
  private final Stream stream;
  private long ticket;

  Submission(Stream stream) {
    this.stream = stream;
  }

  void run(Work work) {
    ticket = stream.waits.issue(1) + 1;
    stream.device().backend.requireAlive();
    stream.queue.begin(ticket);
    work.addTo(this);
  }

  @Override
  public void use(AbstractArray<?> array, boolean written) {
    try {
      array.allocation.lend(stream, ticket, written);
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  @Override
  public void launch(LoadedKernel kernel, Geometry shape, Arguments arguments) {
    stream.queue.launch(kernel, shape, arguments);
    if (Recorder.isOn()) {
      FlightEvents.launch(kernel.spec().name(), stream.id, shape);
    }
  }

  @Override
  public void copy(ArrayView source, ArrayView target) {
    if (Recorder.isOn()) {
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
}
