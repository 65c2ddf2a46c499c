package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Commands;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The work that one thread has queued so far inside {@link StreamCore#capture}. */
final class Recording implements Work.Batch {
  private final StreamCore stream;
  private final List<Consumer<Commands>> steps = new ArrayList<>();
  private final List<Consumer<Commands>> commands = new ArrayList<>();

  /** Each is held, with whether some step may write it. */
  private final Map<Allocation, Boolean> arrays = new LinkedHashMap<>();

  private @Nullable LoadedKernel mostLocalMemory;

  private Recording(StreamCore stream) {
    this.stream = stream;
  }

  static GraphCore capture(StreamCore stream, Runnable steps) {
    Recording recording = new Recording(stream);
    try {
      recording.record(steps);
      return stream
          .device()
          .own(
              () ->
                  stream.locked(
                      () ->
                          new GraphCore(
                              stream,
                              stream.queue.prepare(recording.steps),
                              recording.steps.size(),
                              recording.arrays,
                              recording.mostLocalMemory)));
    } catch (RuntimeException | Error e) {
      recording.arrays.keySet().forEach(Allocation::release);
      throw e;
    }
  }

  private void record(Runnable userSteps) {
    stream.device().refuseInCapture("Another capture");
    stream.watchForStrayWork();
    boolean stray;
    try {
      stream.device().record(this, userSteps);
    } finally {
      stray = stream.queue.takeStrayWork();
    }
    if (stray) {
      throw new IllegalStateException(
          "Another library used the stream's handle during capture, so its work would be missing"
              + " from the graph. That work has not run. Call the library inside stream.enqueue.");
    }
  }

  void add(StreamCore target, Work work) {
    if (target != stream) {
      throw new IllegalStateException(
          "Work on another stream cannot be captured in a graph. Queue it on the one that captures;"
              + " for kernels, make the launcher with on(stream).");
    }
    commands.clear();
    work.addTo(this);
    List<Consumer<Commands>> step = List.copyOf(commands);
    steps.add(sink -> step.forEach(command -> command.accept(sink)));
  }

  static IllegalStateException refusal(String subject) {
    return new IllegalStateException(
        subject
            + " cannot be captured in a graph. A graph holds one stream's launches, copies and"
            + " fills, on arrays that already exist: use device and pinned arrays, and the Into"
            + " forms of maps and reductions.");
  }

  @Override
  public void use(ArrayCore array, boolean written) {
    try {
      if (!arrays.containsKey(array.allocation)) {
        array.allocation.hold();
      }
      arrays.merge(array.allocation, written, Boolean::logicalOr);
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  @Override
  public void launch(LoadedKernel kernel, Geometry shape, Arguments arguments) {
    if (kernel.spec().launchesChildren()) {
      // After such a graph, driver 580 can start a cooperative grid that is not all resident, which
      // hangs.
      throw new IllegalStateException(
          kernel.spec().name()
              + " cannot be captured in a graph, because it launches child grids. Launch it between"
              + " two graphs.");
    }
    arguments.refuseNulls(kernel.spec());
    if (mostLocalMemory == null
        || kernel.resources().localBytes() > mostLocalMemory.resources().localBytes()) {
      mostLocalMemory = kernel;
    }
    Geometry ownShape = shape.copy();
    Arguments ownArguments = arguments.copy();
    commands.add(sink -> sink.launch(kernel, ownShape, ownArguments));
  }

  @Override
  public void copy(ArrayView source, ArrayView target) {
    commands.add(sink -> sink.copy(source, target));
  }

  @Override
  public void fill(ArrayView target, ByteBuffer element) {
    commands.add(sink -> sink.fill(target, element));
  }

  @Override
  public void foreign(Consumer<ForeignStream> calls) {
    commands.add(sink -> sink.foreign(calls));
  }
}
