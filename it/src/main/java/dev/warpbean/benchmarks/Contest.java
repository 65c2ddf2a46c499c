package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Stream;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Compares what several ways of queueing the same work compute, and then times them. */
record Contest(Stream stream, Results results, List<DeviceArray<?>> kept) {
  private static final int RUNS = 21;
  private static final int MOST_CALLS = 10;
  private static final double SAMPLE_MILLIS = 4;

  /**
   * Enough for the JIT: in the interpreter, queueing a reduction takes about as long as running it.
   */
  private static final int MOST_WARM_UPS = 60;

  private static final double WARM_UP_MILLIS = 200;

  /**
   * What the contenders write.
   *
   * @param reset undoes one contender's work
   * @param tolerance how far a value may be from the rival's, as a share of the largest; 0 for none
   */
  record Outcome(Runnable reset, Supplier<double[]> values, double tolerance) {
    static Outcome of(DeviceFloats array, double tolerance) {
      return new Outcome(() -> array.fill(0), () -> doubles(array.toArray()), tolerance);
    }

    static Outcome of(DeviceInts array) {
      return new Outcome(
          () -> array.fill(0), () -> Arrays.stream(array.toArray()).asDoubleStream().toArray(), 0);
    }

    static double[] doubles(float[] values) {
      return IntStream.range(0, values.length).parallel().mapToDouble(i -> values[i]).toArray();
    }
  }

  /** Keeps an array open until the device closes. */
  <A extends DeviceArray<?>> A keep(A array) {
    kept.add(array);
    return array;
  }

  void kernel(
      String name,
      Outcome outcome,
      Runnable checked,
      Runnable unchecked,
      String rivalName,
      Runnable rival) {
    requireSame(name, outcome, rival, checked, unchecked);
    double[] millis = time(checked, unchecked, rival);
    results.add(Results.Group.CHECKS_ON, name, millis[0], rivalName, millis[2], "ms");
    results.add(Results.Group.CHECKS_OFF, name, millis[1], rivalName, millis[2], "ms");
  }

  void pair(
      Results.Group group,
      String name,
      Outcome outcome,
      Runnable ours,
      String rivalName,
      Runnable rival) {
    requireSame(name, outcome, rival, ours);
    timeOnly(group, name, ours, rivalName, rival);
  }

  /** For a rival that computes something else. The caller checks the result. */
  void timeOnly(Results.Group group, String name, Runnable ours, String rivalName, Runnable rival) {
    double[] millis = time(ours, rival);
    results.add(group, name, millis[0], rivalName, millis[1], "ms");
  }

  static void requireClose(String name, double[] actual, double[] expected, double tolerance) {
    double largest = Arrays.stream(expected).parallel().map(Math::abs).max().orElseThrow();
    if (largest == 0) {
      throw new IllegalStateException(name + ": the rival has written nothing.");
    }
    for (int i = 0; i < expected.length; i++) {
      if (!(Math.abs(actual[i] - expected[i]) <= tolerance * largest)) {
        throw new IllegalStateException(
            name + ": element " + i + " is " + actual[i] + ", not " + expected[i] + ".");
      }
    }
  }

  private static void requireSame(String name, Outcome outcome, Runnable rival, Runnable... ours) {
    double[] expected = valuesAfter(rival, outcome);
    for (Runnable contender : ours) {
      requireClose(name, valuesAfter(contender, outcome), expected, outcome.tolerance);
    }
  }

  private static double[] valuesAfter(Runnable work, Outcome outcome) {
    outcome.reset.run();
    work.run();
    return outcome.values.get();
  }

  private double[] time(Runnable... contenders) {
    double once = sample(contenders[0], 1);
    int calls = (int) Math.min(MOST_CALLS, Math.ceil(SAMPLE_MILLIS / once));
    int warmUps = (int) Math.min(MOST_WARM_UPS, Math.ceil(WARM_UP_MILLIS / (once * calls)));
    return Samples.medians(
        warmUps,
        RUNS,
        Arrays.stream(contenders)
            .<DoubleSupplier>map(work -> () -> sample(work, calls))
            .toArray(DoubleSupplier[]::new));
  }

  /** An untimed call goes first, so that the GPU is not timed while it waits for the host. */
  private double sample(Runnable work, int calls) {
    work.run();
    try (Event start = stream.record()) {
      for (int i = 0; i < calls; i++) {
        work.run();
      }
      try (Event end = stream.record()) {
        return end.elapsedSince(start).toNanos() / 1e6 / calls;
      }
    }
  }
}
