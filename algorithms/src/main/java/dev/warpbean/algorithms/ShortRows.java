package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;

/** Sorts rows that fit in shared memory with a bitonic network, as many at once as fit. */
final class ShortRows {
  static final int MOST_COLUMNS = 2048;

  private ShortRows() {}

  @GpuKernel(block = Job.THREADS)
  static void orderInts(Span<Integer> indices, Span<Integer> keys, Ranking ranking, int columns) {
    orderRows(indices, new Words.Ints(keys), ranking, columns);
  }

  @GpuKernel(block = Job.THREADS)
  static void orderLongs(Span<Integer> indices, Span<Long> keys, Ranking ranking, int columns) {
    orderRows(indices, new Words.Longs(keys), ranking, columns);
  }

  /** Fills {@code indices} with the places of each row's keys, in their sorted order. */
  static void order(DeviceInts indices, Keys keys, int columns, Job job) {
    ShortRowsKernels kernels = ShortRowsKernels.on(job.stream());
    Launch launch = Job.blocks(indices.length() / columns, MOST_COLUMNS >> widthBits(columns));
    if (keys.words() instanceof DeviceInts ints) {
      kernels.orderInts(launch, indices, ints, keys.ranking(), columns);
    } else {
      kernels.orderLongs(launch, indices, (DeviceLongs) keys.words(), keys.ranking(), columns);
    }
  }

  /** A row is padded to a power of two. */
  private static int widthBits(int columns) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(columns - 1);
  }

  private static void orderRows(Span<Integer> indices, Words keys, Ranking ranking, int columns) {
    long[] ranks = Shared.longs(MOST_COLUMNS);
    int[] places = Shared.ints(MOST_COLUMNS);
    int bits = widthBits(columns);
    int width = 1 << bits;
    int firstRow = BlockIdx.x() * (MOST_COLUMNS >> bits);
    for (int i = ThreadIdx.x(); i < MOST_COLUMNS; i += Job.THREADS) {
      int column = i & (width - 1);
      places[i] = (firstRow + (i >> bits)) * columns + column;
      ranks[i] = column < columns ? keys.rank(keys.getOrZero(places[i]), ranking) : -1;
    }
    for (int run = 2; run <= width; run *= 2) {
      for (int distance = run / 2; distance > 0; distance /= 2) {
        Block.sync();
        for (int pair = ThreadIdx.x(); pair < MOST_COLUMNS / 2; pair += Job.THREADS) {
          int low = (2 * pair - (pair & (distance - 1))) & (MOST_COLUMNS - 1);
          int high = (low + distance) & (MOST_COLUMNS - 1);
          boolean rising = run == width || (low & run) == 0;
          long rank = ranks[low];
          int place = places[low];
          if (Ranking.precedes(rank, place, ranks[high], places[high]) != rising) {
            ranks[low] = ranks[high];
            places[low] = places[high];
            ranks[high] = rank;
            places[high] = place;
          }
        }
      }
    }
    Block.sync();
    for (int i = ThreadIdx.x(); i < MOST_COLUMNS; i += Job.THREADS) {
      int index = (firstRow + (i >> bits)) * columns + (i & (width - 1));
      if ((i & (width - 1)) < columns && index < indices.length()) {
        indices.set(index, places[i]);
      }
    }
  }
}
