package dev.warpbean.algorithms;

import static java.util.Objects.requireNonNull;

import dev.warpbean.GpuKernel;
import dev.warpbean.Unroll;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import org.jspecify.annotations.Nullable;

/** A stable sort of keys, a digit at a time from the lowest. It counts all digits first. */
final class RadixSort {
  private static final int DIGITS = Sweep.DIGITS;

  private RadixSort() {}

  @GpuKernel(block = Job.THREADS)
  static void countInts(Span<Integer> keys, Ranking ranking, Span<Long> starts) {
    count(new Words.Ints(keys), ranking, starts);
  }

  @GpuKernel(block = Job.THREADS)
  static void countLongs(Span<Long> keys, Ranking ranking, Span<Long> starts) {
    count(new Words.Longs(keys), ranking, starts);
  }

  private static void count(Words keys, Ranking ranking, Span<Long> starts) {
    int[][] counts = Shared.ints(Sweep.MOST_PASSES, DIGITS);
    int passes = keys.bits() / Sweep.DIGIT_BITS;
    Striding.forEach(
        keys,
        keys.length(),
        key -> {
          long rank = keys.rank(key, ranking);
          for (@Unroll int pass = 0; pass < Sweep.MOST_PASSES; pass++) {
            if (pass < passes) {
              Atomics.add(
                  counts[pass], (int) (rank >>> (pass * Sweep.DIGIT_BITS)) & (DIGITS - 1), 1);
            }
          }
        });
    Block.sync();
    for (int pass = 0; pass < passes; pass++) {
      Atomics.add(starts, (long) pass * DIGITS + ThreadIdx.x(), (long) counts[pass][ThreadIdx.x()]);
    }
  }

  /** A block for each pass. */
  @GpuKernel(block = DIGITS)
  static void sumCounts(Span<Long> starts) {
    starts.set(Job.thread(), Block.exclusiveScan(starts.get(Job.thread()), 0L, Long::sum));
  }

  /**
   * Sorts the keys' words, by their bits below {@code endBit}.
   *
   * @param values null, or ints or longs that move with the keys
   */
  static void sort(Keys keys, int endBit, @Nullable DeviceArray<?> values, Job job) {
    long length = keys.words().length();
    if (length < 2) {
      return;
    }
    RadixSortKernels kernels = RadixSortKernels.on(job.stream());
    DeviceLongs starts = job.zeros(Sweep.STARTS_LENGTH);
    if (keys.words() instanceof DeviceInts ints) {
      kernels.countInts(Striding.launch(length), ints, keys.ranking(), starts);
    } else {
      kernels.countLongs(
          Striding.launch(length), (DeviceLongs) keys.words(), keys.ranking(), starts);
    }
    kernels.sumCounts(Launch.grid(Sweep.MOST_PASSES), starts);

    int tile =
        Sweep.tileLength(
            Math.max(keys.bits(), values == null ? 0 : values.elementBytes() * Byte.SIZE));
    Sweeps sweeps =
        new Sweeps(
            SweepKernels.on(job.stream()),
            Job.blocks(length, tile),
            starts,
            job.zeros(Job.toCover(length, tile) * DIGITS));
    Side own = new Side(keys.words(), values);
    Side other = new Side(job.like(keys.words()), values == null ? null : job.like(values));
    boolean atHome = true;
    for (int shift = keys.lowestBit(); shift < endBit; shift += Sweep.DIGIT_BITS) {
      sweeps.run(atHome ? own : other, atHome ? other : own, new Sweep.Pass(shift, keys.ranking()));
      atHome = !atHome;
    }
    if (!atHome) {
      job.copy(other.keys, own.keys);
      if (values != null) {
        job.copy(requireNonNull(other.values), values);
      }
    }
  }

  private record Side(DeviceArray<?> keys, @Nullable DeviceArray<?> values) {}

  private record Sweeps(
      SweepKernels kernels, Launch launch, DeviceLongs starts, DeviceLongs counts) {
    void run(Side from, Side to, Sweep.Pass pass) {
      if (from.keys instanceof DeviceInts keys && to.keys instanceof DeviceInts sorted) {
        if (from.values instanceof DeviceInts values && to.values instanceof DeviceInts moved) {
          kernels.intsWithInts(launch, keys, sorted, values, moved, pass, starts, counts);
        } else if (from.values instanceof DeviceLongs values
            && to.values instanceof DeviceLongs moved) {
          kernels.intsWithLongs(launch, keys, sorted, values, moved, pass, starts, counts);
        } else {
          kernels.ints(launch, keys, sorted, pass, starts, counts);
        }
        return;
      }
      DeviceLongs keys = (DeviceLongs) from.keys;
      DeviceLongs sorted = (DeviceLongs) to.keys;
      if (from.values instanceof DeviceInts values && to.values instanceof DeviceInts moved) {
        kernels.longsWithInts(launch, keys, sorted, values, moved, pass, starts, counts);
      } else if (from.values instanceof DeviceLongs values
          && to.values instanceof DeviceLongs moved) {
        kernels.longsWithLongs(launch, keys, sorted, values, moved, pass, starts, counts);
      } else {
        kernels.longs(launch, keys, sorted, pass, starts, counts);
      }
    }
  }
}
