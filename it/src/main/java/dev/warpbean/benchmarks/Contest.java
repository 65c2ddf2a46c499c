package dev.warpbean.benchmarks;

import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Stream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/** Compares what several ways of queueing the same work compute, and then times them. */
final class Contest implements AutoCloseable {
  private static final int WARM_UPS = 3;
  private static final int RUNS = 21;
  private static final int MOST_CALLS = 10;
  private static final double SAMPLE_MILLIS = 2;

  /** In the interpreter, queueing a pattern takes about as long as running it. */
  private static final int CALLS_FOR_THE_JIT = 600;

  final Stream stream;
  final Results results;
  final Inputs inputs;
  private final List<DeviceArray<?>> kept = new ArrayList<>();

  Contest(Stream stream, Results results) {
    this.stream = stream;
    this.results = results;
    this.inputs = new Inputs(stream, false);
  }

  /** Keeps an array open until the contest ends. */
  <A extends DeviceArray<?>> A keep(A array) {
    kept.add(array);
    return array;
  }

  Case setUp(Function<Inputs, Case> recipe) {
    Case made = recipe.apply(inputs);
    made.arrays().forEach(this::keep);
    return made;
  }

  static Runnable warmedUp(Runnable pattern) {
    for (int i = 0; i < CALLS_FOR_THE_JIT; i++) {
      pattern.run();
    }
    return pattern;
  }

  void kernel(
      KernelSet set,
      Label label,
      Outcome outcome,
      Runnable checked,
      Runnable unchecked,
      Runnable twin) {
    outcome.requireSame(label.name(), twin, checked, unchecked);
    double[] millis = time(checked, unchecked, twin);
    results.add(set.checked, label, millis[0], "CUDA C++", millis[2], "ms");
    results.add(set.unchecked, label, millis[1], "CUDA C++", millis[2], "ms");
  }

  void pair(
      Group group, Label label, Outcome outcome, Runnable ours, String rivalName, Runnable rival) {
    outcome.requireSame(label.name(), rival, ours);
    timeOnly(group, label, ours, rivalName, rival);
  }

  /** For a rival that computes something else. The caller checks the result. */
  void timeOnly(Group group, Label label, Runnable ours, String rivalName, Runnable rival) {
    double[] millis = time(ours, rival);
    results.add(group, label, millis[0], rivalName, millis[1], "ms");
  }

  /** For work that changes its input, which {@code restore} sets back before each timed call. */
  void timeAfter(
      Group group, Label label, Runnable restore, Runnable ours, String rivalName, Runnable rival) {
    double[] millis =
        Samples.medians(
            WARM_UPS, RUNS, () -> sample(restore, ours, 1), () -> sample(restore, rival, 1));
    restore.run();
    ours.run();
    results.add(group, label, millis[0], rivalName, millis[1], "ms");
  }

  /** For a rival in another process, which gives its own milliseconds. */
  void timeAgainst(
      Group group, Label label, Runnable ours, String rivalName, DoubleSupplier rival) {
    double[] millis = Samples.medians(WARM_UPS, RUNS, sampler(ours), rival);
    results.add(group, label, millis[0], rivalName, millis[1], "ms");
  }

  private double[] time(Runnable... contenders) {
    return Samples.medians(
        WARM_UPS,
        RUNS,
        Arrays.stream(contenders).map(this::sampler).toArray(DoubleSupplier[]::new));
  }

  private DoubleSupplier sampler(Runnable work) {
    int calls = (int) Math.min(MOST_CALLS, Math.ceil(SAMPLE_MILLIS / sample(work, 1)));
    return () -> sample(work, calls);
  }

  /** An untimed call goes first, so that the GPU is not timed while it waits for the host. */
  double sample(Runnable work, int calls) {
    return sample(work, work, calls);
  }

  private double sample(Runnable untimed, Runnable work, int calls) {
    untimed.run();
    try (Event start = stream.record()) {
      for (int i = 0; i < calls; i++) {
        work.run();
      }
      try (Event end = stream.record()) {
        return end.elapsedSince(start).toNanos() / 1e6 / calls;
      }
    }
  }

  @Override
  public void close() {
    kept.forEach(DeviceArray::close);
  }
}
