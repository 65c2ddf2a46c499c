package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Block;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.Objects;
import java.util.function.LongToIntFunction;

/** Counts elements by their bins: the first bins in shared memory, and any others in place. */
final class Histogram {
  private static final int MOST_SHARED_BINS = 8192;
  private static final int NO_BIN = -1;

  private Histogram() {}

  /** Bins of one width, of which the last includes {@code high}. */
  record Bins(double low, double high, int count) {
    int of(double value) {
      return value >= low && value <= high
          ? Math.min(count - 1, (int) ((value - low) * count / (high - low)))
          : NO_BIN;
    }
  }

  @GpuKernel(block = Job.THREADS)
  static void ofInts(Span<Long> counts, Span<Integer> bins) {
    count(
        counts, new Words.Ints(bins), bin -> Objects.checkIndex((int) bin, (int) counts.length()));
  }

  @GpuKernel(block = Job.THREADS)
  static void ofFloats(Span<Long> counts, Span<Integer> bits, Bins bins) {
    count(counts, new Words.Ints(bits), word -> bins.of(Float.intBitsToFloat((int) word)));
  }

  @GpuKernel(block = Job.THREADS)
  static void ofDoubles(Span<Long> counts, Span<Long> bits, Bins bins) {
    count(counts, new Words.Longs(bits), word -> bins.of(Double.longBitsToDouble(word)));
  }

  private static void count(Span<Long> counts, Words words, LongToIntFunction binOf) {
    int[] own = Shared.ints(MOST_SHARED_BINS);
    Striding.forEach(
        words,
        words.length(),
        word -> {
          int bin = binOf.applyAsInt(word);
          if (bin >= MOST_SHARED_BINS) {
            Atomics.add(counts, bin, 1L);
          } else if (bin >= 0) {
            Atomics.add(own, bin, 1);
          }
        });
    Block.sync();
    for (int bin = ThreadIdx.x();
        bin < Math.min(MOST_SHARED_BINS, counts.length());
        bin += Job.THREADS) {
      if (own[bin] != 0) {
        Atomics.add(counts, bin, (long) own[bin]);
      }
    }
  }

  static void ofBins(DeviceLongs counts, DeviceInts bins, Stream stream) {
    counts.fill(0, stream);
    HistogramKernels.on(stream).ofInts(Striding.launch(bins.length()), counts, bins);
  }

  static void ofRange(
      DeviceLongs counts, DeviceArray<?> values, double low, double high, Stream stream) {
    if (!(values instanceof DeviceFloats || values instanceof DeviceDoubles)) {
      throw new IllegalArgumentException(
          "A histogram over a range takes floats or doubles, not " + values + ".");
    } else if (counts.length() == 0
        || !(low < high)
        || !Double.isFinite((high - low) * (double) counts.length())) {
      throw new IllegalArgumentException(
          "Cannot make " + counts.length() + " bins from " + low + " to " + high + ".");
    }
    Bins bins = new Bins(low, high, (int) counts.length());
    Launch launch = Striding.launch(values.length());
    counts.fill(0, stream);
    if (Job.asWords(values) instanceof DeviceInts bits) {
      HistogramKernels.on(stream).ofFloats(launch, counts, bits, bins);
    } else {
      HistogramKernels.on(stream)
          .ofDoubles(launch, counts, (DeviceLongs) Job.asWords(values), bins);
    }
  }
}
