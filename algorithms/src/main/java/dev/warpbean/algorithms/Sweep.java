package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.Unroll;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import java.util.Objects;

/**
 * One pass of the radix sort, after Adinets and Merrill's Onesweep. A block orders a tile of keys
 * by one digit in shared memory, and learns from the blocks before it where each digit's keys go.
 * Each thread looks after one value of the digit.
 */
final class Sweep {
  static final int DIGIT_BITS = 8;
  static final int DIGITS = 1 << DIGIT_BITS;
  static final int MOST_PASSES = Long.SIZE / DIGIT_BITS;

  /** After the start of each digit in each pass comes each pass's count of the tiles begun. */
  static final int STARTS_LENGTH = MOST_PASSES * DIGITS + MOST_PASSES;

  private static final int THREADS = DIGITS;
  private static final int WARPS = THREADS / Warp.SIZE;
  private static final int STAGED_INTS = 8192;
  private static final int MOST_ITEMS = STAGED_INTS / THREADS;

  /** A tile's count has a mark in its lowest bits, which each pass raises, so none clears them. */
  private static final int MARK_BITS = 8;

  private Sweep() {}

  /** The digit is that from bit {@code shift} on. */
  record Pass(int shift, Ranking ranking) {
    int number() {
      return shift / DIGIT_BITS;
    }

    int digit(Words keys, long key) {
      return (int) (keys.rank(key, ranking) >>> (shift & (keys.bits() - 1))) & (DIGITS - 1);
    }
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 4)
  static void ints(
      Span<Integer> keys,
      Span<Integer> sortedKeys,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    sweep(
        new Words.Ints(keys),
        new Words.Ints(sortedKeys),
        new Words.None(),
        new Words.None(),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 4)
  static void intsWithInts(
      Span<Integer> keys,
      Span<Integer> sortedKeys,
      Span<Integer> values,
      Span<Integer> sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    sweep(
        new Words.Ints(keys),
        new Words.Ints(sortedKeys),
        new Words.Ints(values),
        new Words.Ints(sortedValues),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 4)
  static void intsWithLongs(
      Span<Integer> keys,
      Span<Integer> sortedKeys,
      Span<Long> values,
      Span<Long> sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    sweep(
        new Words.Ints(keys),
        new Words.Ints(sortedKeys),
        new Words.Longs(values),
        new Words.Longs(sortedValues),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 4)
  static void longs(
      Span<Long> keys, Span<Long> sortedKeys, Pass pass, Span<Long> starts, Span<Long> counts) {
    sweep(
        new Words.Longs(keys),
        new Words.Longs(sortedKeys),
        new Words.None(),
        new Words.None(),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 4)
  static void longsWithInts(
      Span<Long> keys,
      Span<Long> sortedKeys,
      Span<Integer> values,
      Span<Integer> sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    sweep(
        new Words.Longs(keys),
        new Words.Longs(sortedKeys),
        new Words.Ints(values),
        new Words.Ints(sortedValues),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 4)
  static void longsWithLongs(
      Span<Long> keys,
      Span<Long> sortedKeys,
      Span<Long> values,
      Span<Long> sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    sweep(
        new Words.Longs(keys),
        new Words.Longs(sortedKeys),
        new Words.Longs(values),
        new Words.Longs(sortedValues),
        pass,
        starts,
        counts);
  }

  /** For keys and values of so many bits together. */
  static int tileLength(int bits) {
    return STAGED_INTS / (bits <= Integer.SIZE ? 1 : bits <= Long.SIZE ? 2 : 4);
  }

  private static void sweep(
      Words keys,
      Words sortedKeys,
      Words values,
      Words sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    int[][] ranks = Shared.ints(WARPS, DIGITS);
    long[] targets = Shared.longs(DIGITS);
    int size = tileLength(keys.bits() + values.bits());
    Stage stagedKeys = new Stage(Shared.ints(STAGED_INTS), 0, size, keys.bits());
    Stage stagedValues = stagedKeys.next(values.bits());
    int thread = ThreadIdx.x();
    int items = size / THREADS;
    int first = thread / Warp.SIZE * Warp.SIZE * items + thread % Warp.SIZE;
    int[] warpRanks = ranks[thread / Warp.SIZE];

    long tile = nextTile(pass, starts);
    int length = (int) Math.min(size, keys.length() - tile * size);
    long[] ownKeys = new long[MOST_ITEMS];
    long[] ownValues = new long[MOST_ITEMS];
    for (@Unroll int i = 0; i < MOST_ITEMS; i++) {
      if (i < items) {
        ownKeys[i] = keys.getOrZero(tile * size + first + i * Warp.SIZE);
        ownValues[i] = values.getOrZero(tile * size + first + i * Warp.SIZE);
      }
    }
    // The places past the end take the last digit, and so stay last.
    int[] digits = new int[MOST_ITEMS / Integer.BYTES];
    for (@Unroll int i = 0; i < MOST_ITEMS; i++) {
      if (i < items) {
        int digit = first + i * Warp.SIZE < length ? pass.digit(keys, ownKeys[i]) : DIGITS - 1;
        digits[i / Integer.BYTES] += digit << (i % Integer.BYTES * DIGIT_BITS);
        Atomics.add(warpRanks, digit, 1);
      }
    }
    Block.sync();

    int count = 0;
    for (@Unroll int warp = 0; warp < WARPS; warp++) {
      count += ranks[warp][thread];
    }
    publish(counts, tile, count, partialMark(pass));
    int start = startRanks(ranks, count);
    if (Block.syncOr(count == size)) {
      for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
        stagedKeys.set(first + i * Warp.SIZE, ownKeys[i]);
        stagedValues.set(first + i * Warp.SIZE, ownValues[i]);
      }
    } else {
      for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
        int place =
            takeRank(
                warpRanks,
                (digits[i / Integer.BYTES] >>> (i % Integer.BYTES * DIGIT_BITS)) & (DIGITS - 1));
        stagedKeys.set(place, ownKeys[i]);
        stagedValues.set(place, ownValues[i]);
      }
    }

    long before = countBefore(counts, tile, partialMark(pass));
    publish(counts, tile, before + count, partialMark(pass) + 1);
    targets[thread] = starts.get((long) pass.number() * DIGITS + thread) + before - start;
    Block.sync();

    for (@Unroll int i = 0; i < MOST_ITEMS; i++) {
      int place = i * THREADS + thread;
      if (i < items && place < length) {
        long key = stagedKeys.get(place);
        // A check that stops at once is cheaper than one that remembers what failed.
        long target =
            Objects.checkIndex(targets[pass.digit(keys, key)] + place, sortedKeys.length());
        sortedKeys.set(target, key);
        if (values.bits() > 0) {
          sortedValues.set(
              Objects.checkIndex(target, sortedValues.length()), stagedValues.get(place));
        }
      }
    }
  }

  /** In the order in which blocks start, so that a block waits only for those that are running. */
  private static int nextTile(Pass pass, Span<Long> starts) {
    int[] tile = Shared.ints(1);
    if (ThreadIdx.x() == 0) {
      tile[0] = (int) Atomics.add(starts, MOST_PASSES * DIGITS + pass.number(), 1L);
    }
    Block.sync();
    return tile[0] & Integer.MAX_VALUE;
  }

  /**
   * Turns each warp's count of this thread's digit into its first place. Returns the first of all.
   */
  private static int startRanks(int[][] ranks, int count) {
    int start = Block.exclusiveScan(count, 0, Integer::sum);
    int next = start;
    for (@Unroll int warp = 0; warp < WARPS; warp++) {
      int inWarp = ranks[warp][ThreadIdx.x()];
      ranks[warp][ThreadIdx.x()] = next;
      next += inWarp;
    }
    return start;
  }

  private static int takeRank(int[] ranks, int digit) {
    int peers = Warp.matchAny((byte) digit);
    int rank = ranks[digit] + Integer.bitCount(peers & Warp.lowerLanes());
    Warp.sync();
    if (peers >>> Warp.laneId() == 1) {
      ranks[digit] = rank + 1;
    }
    Warp.sync();
    return rank;
  }

  /** Marks a count of one tile. One more marks a count that includes all tiles before it. */
  private static int partialMark(Pass pass) {
    return 2 * pass.number() + 1;
  }

  private static void publish(Span<Long> counts, long tile, long count, int mark) {
    Atomics.storeRelaxed(counts, tile * DIGITS + ThreadIdx.x(), count << MARK_BITS | mark);
  }

  private static long countBefore(Span<Long> counts, long tile, int partialMark) {
    long sum = 0;
    for (long earlier = tile - 1; earlier >= 0; ) {
      long found = Atomics.loadRelaxed(counts, earlier * DIGITS + ThreadIdx.x());
      int mark = (int) found & ((1 << MARK_BITS) - 1);
      if (mark >= partialMark) {
        sum += found >>> MARK_BITS;
        earlier = mark == partialMark ? earlier - 1 : -1;
      }
    }
    return sum;
  }

  /** A tile of words in shared memory, with the upper halves of longs after all lower ones. */
  private record Stage(int[] ints, int start, int size, int bits) {
    Stage next(int nextBits) {
      return new Stage(ints, start + bits / Integer.SIZE * size, size, nextBits);
    }

    void set(int place, long word) {
      if (bits > 0) {
        ints[start + (place & (size - 1))] = (int) word;
      }
      if (bits > Integer.SIZE) {
        ints[start + size + (place & (size - 1))] = (int) (word >>> Integer.SIZE);
      }
    }

    long get(int place) {
      long low = bits > 0 ? Integer.toUnsignedLong(ints[start + place]) : 0;
      return bits > Integer.SIZE ? low | (long) ints[start + size + place] << Integer.SIZE : low;
    }
  }
}
