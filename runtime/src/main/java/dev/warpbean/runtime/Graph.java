package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.FlightEvents;
import dev.warpbean.runtime.internal.Queue;
import dev.warpbean.runtime.internal.Recorder;
import java.util.Map;

/**
 * Launches, copies and fills that {@link Stream#capture} recorded once, to be queued again at a
 * fraction of their cost. Scalar arguments are fixed; arrays are read anew on each replay, and stay
 * alive until the graph is closed, even if they are closed first.
 */
public final class Graph implements AutoCloseable {
  final Stream stream;
  private final Queue.Replay replay;
  private final int steps;
  private final Map<Allocation, Boolean> arrays;
  private final Lifetime lifetime = new Lifetime("The graph");
  private final Runnable submit = this::submit;

  Graph(Stream stream, Queue.Replay replay, int steps, Map<Allocation, Boolean> arrays) {
    this.stream = stream;
    this.replay = replay;
    this.steps = steps;
    this.arrays = arrays;
  }

  /** Queues all of it on the stream that recorded it, and returns at once. */
  public void replay() {
    stream.device().refuseInCapture("A replay");
    lifetime.runDuring(submit);
    if (Recorder.isOn()) {
      FlightEvents.replay(stream.id, steps);
    }
  }

  private void submit() {
    stream.submit(
        batch -> {
          long before = stream.waits.issue(steps);
          arrays.forEach((array, written) -> array.lend(stream, before + steps, written));
          replay.run(before);
        });
  }

  /** Lets go of the arrays. Replays that are already queued still run. */
  @Override
  public void close() {
    if (lifetime.end(replay::close)) {
      arrays.keySet().forEach(Allocation::release);
      stream.device().forget(this);
    }
  }
}
