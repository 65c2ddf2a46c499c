package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Event;
import dev.warpbean.runtime.Stream;
import java.util.Locale;

/** Times two ways of queueing the same work on one stream, and prints how they compare. */
record Contest(Stream stream) {
  private static final int LAUNCHES = 10;

  /**
   * Enough for the JIT: in the interpreter, queueing a reduction takes about as long as running it.
   */
  private static final int WARM_UPS = 60;

  /** {@code bytes} is what the work must read and write. */
  void run(String name, double bytes, Runnable ours, String rivalName, Runnable rival) {
    double[] millis = Workloads.medians(WARM_UPS, 21, () -> time(ours), () -> time(rival));
    System.out.printf(
        Locale.ROOT,
        "%-28s %.4f ms %5.0f GB/s | %-30s %.4f ms | ratio %.3f%n",
        name,
        millis[0],
        bytes / millis[0] / 1e6,
        rivalName,
        millis[1],
        millis[1] / millis[0]);
  }

  static void requireSame(String name, DeviceFloats ours, float[] expected) {
    requireClose(name, ours, expected, 0);
  }

  static void requireClose(String name, DeviceFloats ours, float[] expected, double relative) {
    float[] actual = ours.toArray();
    for (int i = 0; i < expected.length; i++) {
      if (!(Math.abs(actual[i] - expected[i]) <= relative * Math.abs(expected[i]))) {
        throw new IllegalStateException(
            name + ": element " + i + " is " + actual[i] + ", not " + expected[i] + ".");
      }
    }
  }

  /** An untimed launch goes first, so that the GPU is not timed while it waits for the host. */
  private double time(Runnable launch) {
    launch.run();
    try (Event start = stream.record()) {
      for (int i = 0; i < LAUNCHES; i++) {
        launch.run();
      }
      try (Event end = stream.record()) {
        return end.elapsedSince(start).toNanos() / 1e6 / LAUNCHES;
      }
    }
  }
}
