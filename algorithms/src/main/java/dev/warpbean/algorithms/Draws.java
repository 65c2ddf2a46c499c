package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.Unroll;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Float4;
import dev.warpbean.device.GpuRandom;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Stream;

/** Fills arrays with what one {@link GpuRandom} would draw in a loop. */
final class Draws {
  private static final int INTS_PER_COUNTER = 4;

  /** Each thread's loop, which shares the work on the generator's key. */
  private static final int COUNTERS_PER_THREAD = 4;

  private Draws() {}

  record Source(long seed, long stream) {
    /** The generator before draw number {@code index}, where each draw takes two ints. */
    GpuRandom beforePair(long index) {
      GpuRandom random = new GpuRandom(seed, stream, index / 2);
      if (index % 2 != 0) {
        random.nextLong();
      }
      return random;
    }

    /** The same, where each draw takes all the ints of a counter. */
    GpuRandom atCounter(long index) {
      return new GpuRandom(seed, stream, index);
    }
  }

  @GpuKernel(block = Job.THREADS)
  static void uniformFloats(float[] out, Source source, long firstCounter) {
    for (@Unroll int step = 0; step < COUNTERS_PER_THREAD; step++) {
      int counter = (BlockIdx.x() * COUNTERS_PER_THREAD + step) * Job.THREADS + ThreadIdx.x();
      int first = counter * INTS_PER_COUNTER;
      GpuRandom random = source.atCounter(firstCounter + counter);
      if (first + INTS_PER_COUNTER <= out.length) {
        new Float4(random.nextFloat(), random.nextFloat(), random.nextFloat(), random.nextFloat())
            .store(out, first);
      } else {
        for (int i = first; i < out.length; i++) {
          out[i] = random.nextFloat();
        }
      }
    }
  }

  @GpuMap
  static double uniformDouble(@GpuMap.Index long index, Source source) {
    return source.beforePair(index).nextDouble();
  }

  @GpuMap
  static int boundedInt(@GpuMap.Index long index, Source source, int origin, int bound) {
    return source.beforePair(index).nextInt(origin, bound);
  }

  @GpuMap
  static long boundedLong(@GpuMap.Index long index, Source source, long origin, long bound) {
    return source.atCounter(index).nextLong(origin, bound);
  }

  @GpuMap
  static float normalFloat(@GpuMap.Index long index, Source source) {
    return (float) source.atCounter(index).nextGaussian();
  }

  @GpuMap
  static double normalDouble(@GpuMap.Index long index, Source source) {
    return source.atCounter(index).nextGaussian();
  }

  @GpuMap
  static float exponentialFloat(@GpuMap.Index long index, Source source) {
    return (float) source.beforePair(index).nextExponential();
  }

  @GpuMap
  static double exponentialDouble(@GpuMap.Index long index, Source source) {
    return source.beforePair(index).nextExponential();
  }

  static void fillUniform(DeviceFloats out, Source source, Stream stream) {
    for (long first = 0; first < out.length(); first += Job.PIECE) {
      DeviceFloats piece = Job.flat(out).slice(first, Math.min(out.length(), first + Job.PIECE));
      DrawsKernels.on(stream)
          .uniformFloats(
              Job.blocks(piece.length(), Job.THREADS * COUNTERS_PER_THREAD * INTS_PER_COUNTER),
              piece,
              source,
              first / INTS_PER_COUNTER);
    }
  }
}
