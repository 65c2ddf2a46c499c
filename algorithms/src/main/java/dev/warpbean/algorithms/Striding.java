package dev.warpbean.algorithms;

import dev.warpbean.Unroll;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Launch;
import java.util.function.LongConsumer;

/**
 * Shares an array out among a grid that may be smaller, with several loads of a thread in flight.
 */
final class Striding {
  private static final int ITEMS = 8;
  private static final int TILE = ITEMS * Job.THREADS;

  /** About as many as a large card runs at once. */
  private static final int MOST_BLOCKS = 1024;

  private Striding() {}

  static Launch launch(long length) {
    return Launch.grid((int) Math.min(MOST_BLOCKS, Job.toCover(length, TILE)));
  }

  /** Takes this thread's share of the first {@code length} words. */
  static void forEach(Words words, long length, LongConsumer action) {
    for (long first = (long) BlockIdx.x() * TILE + ThreadIdx.x();
        first < length;
        first += (long) GridDim.x() * TILE) {
      long[] own = new long[ITEMS];
      for (@Unroll int i = 0; i < ITEMS; i++) {
        own[i] = words.getOrZero(first + (long) i * Job.THREADS);
      }
      int left = (int) Math.min(TILE, length - first);
      for (@Unroll int i = 0; i < ITEMS; i++) {
        if (i * Job.THREADS < left) {
          action.accept(own[i]);
        }
      }
    }
  }
}
