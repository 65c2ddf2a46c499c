package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import java.util.function.LongConsumer;

/**
 * Finds the key at one place of the sorted order, a digit of its rank at a time from the highest.
 * Each round counts the digits of the candidates, which are the keys that agree with all that is
 * known. Once few are left they are copied out, and later rounds read only those. All decisions are
 * made on the device, so a round that is not needed returns at once.
 */
final class Selection {
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;
  private static final int DIGITS_PER_THREAD = DIGITS / Job.THREADS;

  /** Each copy takes its turn at one counter, so only such a small part is worth copying. */
  private static final int KEYS_PER_COPY = 256;

  // The state is a count for each digit, and then these. It starts as zeros.
  private static final int KNOWN_BITS = DIGITS;
  private static final int RANK = DIGITS + 1;
  private static final int KEYS_BELOW = DIGITS + 2;
  private static final int CANDIDATES = DIGITS + 3;
  private static final int COPIES_BEGUN = DIGITS + 4;
  private static final int COPIES = DIGITS + 5;

  /** The bits that are 1 in some candidate, and those that are 0 in some. */
  private static final int ONES = DIGITS + 6;

  private static final int ZEROS = DIGITS + 7;
  private static final int STATE_LENGTH = DIGITS + 8;

  private Selection() {}

  @GpuKernel(block = Job.THREADS)
  static void countInts(Span<Integer> keys, Ranking ranking, Span<Long> state, Span<Long> copies) {
    count(new Words.Ints(keys), ranking, state, copies);
  }

  @GpuKernel(block = Job.THREADS)
  static void countLongs(Span<Long> keys, Ranking ranking, Span<Long> state, Span<Long> copies) {
    count(new Words.Longs(keys), ranking, state, copies);
  }

  private static void count(Words keys, Ranking ranking, Span<Long> state, Span<Long> copies) {
    int[] counts = Shared.ints(DIGITS);
    int open = keys.bits() - (int) (long) state.get(KNOWN_BITS);
    if (open == 0) {
      return;
    }
    long known = ~below(open);
    long sought = state.get(RANK);
    long copied = state.get(COPIES);
    boolean copying =
        copied == 0
            && open < keys.bits()
            && open > DIGIT_BITS
            && state.get(CANDIDATES) <= copies.length();
    int shift = Math.max(0, open - DIGIT_BITS);
    long[] seen = new long[2];
    LongConsumer tally =
        rank -> {
          if ((rank & known) == sought) {
            Atomics.add(counts, (int) (rank >>> shift) & (DIGITS - 1), 1);
            seen[0] |= rank;
            seen[1] |= ~rank;
            if (copying) {
              copies.set(Atomics.add(state, COPIES_BEGUN, 1L), rank);
            }
          }
        };
    if (copied > 0) {
      Striding.forEach(new Words.Longs(copies), copied, tally);
    } else {
      Striding.forEach(keys, keys.length(), key -> tally.accept(keys.rank(key, ranking)));
    }
    long ones = Block.reduce(seen[0], (a, b) -> a | b);
    long zeros = Block.reduce(seen[1], (a, b) -> a | b);
    if (ThreadIdx.x() == 0) {
      Atomics.or(state, ONES, ones);
      Atomics.or(state, ZEROS, zeros);
    }
    for (int digit = ThreadIdx.x(); digit < DIGITS; digit += Job.THREADS) {
      if (counts[digit] != 0) {
        Atomics.add(state, digit, (long) counts[digit]);
      }
    }
  }

  /**
   * Takes the digit whose keys include the place, and the bits below it that no candidates differ
   * in.
   */
  @GpuKernel(block = Job.THREADS)
  static void choose(Span<Long> state, int bits, long place) {
    int open = bits - (int) (long) state.get(KNOWN_BITS);
    if (open == 0) {
      return;
    }
    long keysBelow = state.get(KEYS_BELOW);
    int first = ThreadIdx.x() * DIGITS_PER_THREAD;
    long own = 0;
    for (int digit = first; digit < first + DIGITS_PER_THREAD; digit++) {
      own += state.get(digit);
    }
    keysBelow += Block.exclusiveScan(own, 0L, Long::sum);
    for (int digit = first; digit < first + DIGITS_PER_THREAD; digit++) {
      long count = state.get(digit);
      state.set(digit, 0L);
      if (keysBelow <= place && place < keysBelow + count) {
        int shift = Math.max(0, open - DIGIT_BITS);
        long ones = state.get(ONES);
        int stillOpen =
            Math.min(shift, Long.SIZE - Long.numberOfLeadingZeros(ones & state.get(ZEROS)));
        state.set(
            RANK,
            state.get(RANK) | (long) digit << shift | (ones & below(shift) & ~below(stillOpen)));
        state.set(KNOWN_BITS, (long) (bits - stillOpen));
        state.set(KEYS_BELOW, keysBelow);
        state.set(CANDIDATES, count);
        state.set(COPIES, state.get(COPIES_BEGUN));
        state.set(ONES, 0L);
        state.set(ZEROS, 0L);
      }
      keysBelow += count;
    }
  }

  private static long below(int bit) {
    return bit == Long.SIZE ? -1 : (1L << bit) - 1;
  }

  @GpuMap
  static int intOf(long rank, Ranking ranking) {
    return ranking.intOfRank((int) rank);
  }

  @GpuMap
  static long longOf(long rank, Ranking ranking) {
    return ranking.longOfRank(rank);
  }

  /** {@code result} has one element. */
  static void select(DeviceArray<?> result, DeviceArray<?> numbers, long place, Job job) {
    Keys keys = Keys.of(numbers, Order.ASCENDING, job);
    SelectionKernels kernels = SelectionKernels.on(job.stream());
    DeviceLongs state = job.zeros(STATE_LENGTH);
    DeviceLongs copies = job.room().longs(numbers.length() / KEYS_PER_COPY);
    Launch launch = Striding.launch(numbers.length());
    for (int known = 0; known < keys.bits(); known += DIGIT_BITS) {
      if (keys.words() instanceof DeviceInts ints) {
        kernels.countInts(launch, ints, keys.ranking(), state, copies);
      } else {
        kernels.countLongs(launch, (DeviceLongs) keys.words(), keys.ranking(), state, copies);
      }
      kernels.choose(Launch.grid(1), state, keys.bits(), place);
    }
    Keys found = Keys.of(result, Order.ASCENDING, job);
    if (found.words() instanceof DeviceInts ints) {
      kernels.intOfInto(ints, state.slice(RANK, RANK + 1), keys.ranking());
    } else {
      kernels.longOfInto((DeviceLongs) found.words(), state.slice(RANK, RANK + 1), keys.ranking());
    }
    found.storeBack(job);
  }
}
