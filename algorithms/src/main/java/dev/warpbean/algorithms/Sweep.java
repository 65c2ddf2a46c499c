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
    sweepInts(
        new Words.Ints(keys),
        new Words.Ints(sortedKeys),
        new Words.None(),
        new Words.None(),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 2)
  static void intsWithInts(
      Span<Integer> keys,
      Span<Integer> sortedKeys,
      Span<Integer> values,
      Span<Integer> sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    sweepInts(
        new Words.Ints(keys),
        new Words.Ints(sortedKeys),
        new Words.Ints(values),
        new Words.Ints(sortedValues),
        pass,
        starts,
        counts);
  }

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 2)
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

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 2)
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

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 2)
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

  /** For keys and values of which the wider have so many bits. */
  static int tileLength(int bits) {
    return STAGED_INTS * Integer.SIZE / bits;
  }

  /** Integers have a copy of the code that leaves out what only floats need. */
  private static void sweepInts(
      Words keys,
      Words sortedKeys,
      Words values,
      Words sortedValues,
      Pass pass,
      Span<Long> starts,
      Span<Long> counts) {
    if (pass.ranking.ifNegative() == 0) {
      Ranking plain = new Ranking(0, pass.ranking.always(), Long.MAX_VALUE);
      sweep(keys, sortedKeys, values, sortedValues, new Pass(pass.shift, plain), starts, counts);
    } else {
      sweep(keys, sortedKeys, values, sortedValues, pass, starts, counts);
    }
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
    int[] staged = Shared.ints(STAGED_INTS);
    int size = tileLength(Math.max(keys.bits(), values.bits()));
    Stage stagedKeys = new Stage(staged, size, keys.bits());
    int thread = ThreadIdx.x();
    int items = size / THREADS;
    int first = thread / Warp.SIZE * Warp.SIZE * items + thread % Warp.SIZE;
    int[] warpRanks = ranks[thread / Warp.SIZE];

    long tile = nextTile(pass, starts);
    int length = (int) Math.min(size, keys.length() - tile * size);
    long[] own = load(keys, tile * size + first, items);
    // The places past the end take the last digit, and so stay last.
    Packed digits = new Packed(new int[MOST_ITEMS / Integer.BYTES], Byte.SIZE);
    for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
      int digit = first + i * Warp.SIZE < length ? pass.digit(keys, own[i]) : DIGITS - 1;
      digits.put(i, digit);
      Atomics.add(warpRanks, digit, 1);
    }
    Block.sync();

    int count = 0;
    for (@Unroll int warp = 0; warp < WARPS; warp++) {
      count += ranks[warp][thread];
    }
    publish(counts, tile, count, partialMark(pass));
    int start = startRanks(ranks, count);
    Packed places = new Packed(new int[MOST_ITEMS / Short.BYTES], Short.SIZE);
    if (Block.syncOr(count == size)) {
      for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
        stagedKeys.set(places.put(i, first + i * Warp.SIZE), own[i]);
      }
    } else {
      for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
        stagedKeys.set(places.put(i, takeRank(warpRanks, digits.get(i))), own[i]);
      }
    }
    long[] ownValues = load(values, tile * size + first, items);
    long before = countBefore(counts, tile, partialMark(pass));
    publish(counts, tile, before + count, partialMark(pass) + 1);
    targets[thread] = starts.get((long) pass.number() * DIGITS + thread) + before - start;
    Block.sync();

    Packed sortedDigits = new Packed(new int[MOST_ITEMS / Integer.BYTES], Byte.SIZE);
    for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
      int place = i * THREADS + thread;
      long key = stagedKeys.get(place);
      long target = targets[sortedDigits.put(i, pass.digit(keys, key))] + place;
      if (place < length) {
        store(sortedKeys, target, key);
      }
    }
    if (values.bits() == 0) {
      return;
    }
    // The values take the keys' room in turn, so that a tile is as long with them as without.
    Stage stagedValues = new Stage(staged, size, values.bits());
    Block.sync();
    for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
      stagedValues.set(places.get(i), ownValues[i]);
    }
    Block.sync();
    for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
      int place = i * THREADS + thread;
      long target = targets[sortedDigits.get(i)] + place;
      long value = stagedValues.get(place);
      if (place < length) {
        store(sortedValues, target, value);
      }
    }
  }

  private static long[] load(Words words, long first, int items) {
    long[] own = new long[MOST_ITEMS];
    for (@Unroll int i = 0; i < MOST_ITEMS && i < items; i++) {
      own[i] = words.getOrZero(first + (long) i * Warp.SIZE);
    }
    return own;
  }

  /** A check that stops at once is cheaper than the array's own, which remembers what failed. */
  private static void store(Words words, long index, long word) {
    words.set(Objects.checkIndex(index, words.length()), word);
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

  /** Small numbers, several to a register. Each is put once. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Packed(int[] ints, int bits) {
    int put(int index, int number) {
      ints[index * bits / Integer.SIZE] += number << (index * bits % Integer.SIZE);
      return number;
    }

    int get(int index) {
      return (ints[index * bits / Integer.SIZE] >>> (index * bits % Integer.SIZE))
          & ((1 << bits) - 1);
    }
  }

  /** A tile of words in shared memory, with the upper halves of longs after all lower ones. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stage(int[] ints, int size, int bits) {
    void set(int place, long word) {
      ints[place & (size - 1)] = (int) word;
      if (bits > Integer.SIZE) {
        ints[size + (place & (size - 1))] = (int) (word >>> Integer.SIZE);
      }
    }

    long get(int place) {
      long low = Integer.toUnsignedLong(ints[place & (size - 1)]);
      return bits > Integer.SIZE
          ? low | (long) ints[size + (place & (size - 1))] << Integer.SIZE
          : low;
    }
  }
}
