package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.Unroll;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;

/**
 * Finds the first few keys of long rows, in rounds. A block leaves the first of its piece in order,
 * and those of a row's pieces are the row of the next round. So equal keys keep their order.
 *
 * <p>If k keys are wanted, then k of the threads' own first keys are no later than the k-th of
 * those. That bar leaves about k candidates, which are put in order by counting.
 */
final class Top {
  static final int MOST = 128;

  /** Shorter rows would leave most of a block idle. */
  static final int LEAST_COLUMNS = Job.THREADS + 1;

  private static final int ITEMS = 16;
  private static final int PIECE = ITEMS * Job.THREADS;

  /** Only the threads whose first key reaches the bar have any. */
  private static final int MOST_CANDIDATES = MOST * ITEMS;

  private Top() {}

  /**
   * What one round leaves.
   *
   * @param earlier the columns that the round before left; empty in the first
   */
  record Round(
      int columns, int count, Span<Integer> earlier, Span<Long> ranks, Span<Integer> indices) {}

  @GpuKernel(block = Job.THREADS)
  static void ofInts(Span<Integer> keys, Ranking ranking, Round round) {
    keepFirst(new Words.Ints(keys), ranking, round);
  }

  @GpuKernel(block = Job.THREADS)
  static void ofLongs(Span<Long> keys, Ranking ranking, Round round) {
    keepFirst(new Words.Longs(keys), ranking, round);
  }

  private static void keepFirst(Words keys, Ranking ranking, Round round) {
    long[] ranks = Shared.longs(MOST_CANDIDATES);
    int[] places = Shared.ints(MOST_CANDIDATES);
    long[] barRank = Shared.longs(1);
    int[] barPlace = Shared.ints(1);
    int[] candidates = Shared.ints(1);
    int thread = ThreadIdx.x();
    int row = BlockIdx.x() / pieces(round.columns);
    int piece = BlockIdx.x() % pieces(round.columns);
    long start = (long) row * round.columns + (long) piece * PIECE;
    int length = Math.min(PIECE, round.columns - piece * PIECE);

    long[] own = new long[ITEMS];
    for (@Unroll int i = 0; i < ITEMS; i++) {
      own[i] = keys.getOrZero(start + (long) i * Job.THREADS + thread);
    }
    long firstRank = -1;
    int firstPlace = thread;
    for (@Unroll int i = 0; i < ITEMS; i++) {
      int place = i * Job.THREADS + thread;
      own[i] = place < length ? keys.rank(own[i], ranking) : -1;
      if (Long.compareUnsigned(own[i], firstRank) < 0) {
        firstRank = own[i];
        firstPlace = place;
      }
    }
    ranks[thread] = firstRank;
    places[thread] = firstPlace;
    Block.sync();
    if (countBefore(firstRank, firstPlace, ranks, places, Job.THREADS) == round.count - 1) {
      barRank[0] = firstRank;
      barPlace[0] = firstPlace;
    }
    Block.sync();
    for (@Unroll int i = 0; i < ITEMS; i++) {
      int place = i * Job.THREADS + thread;
      if (place < length && !Ranking.precedes(barRank[0], barPlace[0], own[i], place)) {
        int slot = Atomics.add(candidates, 0, 1);
        ranks[slot] = own[i];
        places[slot] = place;
      }
    }
    Block.sync();
    long target =
        (long) row * columnsAfter(round.columns, round.count) + (long) piece * round.count;
    for (int slot = thread; slot < candidates[0]; slot += Job.THREADS) {
      int before = countBefore(ranks[slot], places[slot], ranks, places, candidates[0]);
      if (before < round.count) {
        round.ranks.set(target + before, ranks[slot]);
        round.indices.set(
            target + before,
            round.earlier.length() == 0
                ? piece * PIECE + places[slot]
                : (int) round.earlier.get(start + places[slot]));
      }
    }
  }

  private static int countBefore(long rank, int place, long[] ranks, int[] places, int length) {
    int before = 0;
    for (int i = 0; i < length; i++) {
      long other = ranks[i];
      int otherPlace = places[i];
      before += Ranking.precedes(other, otherPlace, rank, place) ? 1 : 0;
    }
    return before;
  }

  private static int pieces(int columns) {
    return (columns - 1) / PIECE + 1;
  }

  private static int columnsAfter(int columns, int count) {
    int whole = pieces(columns) - 1;
    return whole * count + Math.min(count, columns - whole * PIECE);
  }

  /** Fills {@code result} with the columns of the first {@code count} keys of each row. */
  static void find(DeviceInts result, Keys keys, int rowLength, int count, Job job) {
    TopKernels kernels = TopKernels.on(job.stream());
    long rows = keys.words().length() / rowLength;
    DeviceArray<?> words = keys.words();
    Ranking ranking = keys.ranking();
    DeviceInts earlier = job.room().ints(0);
    int columns = rowLength;
    boolean last;
    do {
      last = pieces(columns) == 1;
      DeviceLongs ranks = job.room().longs(rows * columnsAfter(columns, count));
      DeviceInts indices = last ? result : job.room().ints(ranks.length());
      Launch launch = Job.blocks(rows * pieces(columns), 1);
      if (words instanceof DeviceInts ints) {
        kernels.ofInts(launch, ints, ranking, columns, count, earlier, ranks, indices);
      } else {
        kernels.ofLongs(
            launch, (DeviceLongs) words, ranking, columns, count, earlier, ranks, indices);
      }
      words = ranks;
      ranking = Ranking.unsigned();
      earlier = indices;
      columns = columnsAfter(columns, count);
    } while (!last);
  }
}
