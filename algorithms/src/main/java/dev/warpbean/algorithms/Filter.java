package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuReduce;
import dev.warpbean.Unroll;
import dev.warpbean.device.Int4;
import dev.warpbean.device.Span;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceShorts;
import dev.warpbean.runtime.Launch;

/**
 * Keeps the elements that a mask marks. The mask is first packed into bits and counted, which gives
 * the result's length, and the place of each stretch in it. A warp takes a stretch.
 */
final class Filter {
  private static final int STRETCH = Warp.SIZE * Integer.SIZE;
  private static final int PER_BLOCK = Job.THREADS * Integer.SIZE;
  private static final int LOADS_IN_FLIGHT = 8;
  private static final int LOW_SEVENS = 0x7f7f7f7f;

  private Filter() {}

  @GpuReduce
  static long add(long a, long b) {
    return a + b;
  }

  @GpuKernel(block = Job.THREADS)
  static void pack(byte[] mask, Span<Integer> bits, Span<Long> counts) {
    int first = (int) Job.thread() * Integer.SIZE;
    int word = 0;
    if (first + Integer.SIZE <= mask.length) {
      word = marked(Int4.load(mask, first)) | marked(Int4.load(mask, first + 16)) << 16;
    } else {
      for (int i = first; i < mask.length; i++) {
        word |= (mask[i] == 0 ? 0 : 1) << (i - first);
      }
    }
    bits.set(Job.thread(), word);
    int count = Warp.reduce(Integer.bitCount(word), Integer::sum);
    if (Warp.laneId() == 0) {
      counts.set(Job.thread() / Warp.SIZE, (long) count);
    }
  }

  private static int marked(Int4 bytes) {
    return marked(bytes.x())
        | marked(bytes.y()) << 4
        | marked(bytes.z()) << 8
        | marked(bytes.w()) << 12;
  }

  /** A bit for each of four bytes that is not 0. The product gathers the bits in its top byte. */
  private static int marked(int bytes) {
    int tops = (((bytes & LOW_SEVENS) + LOW_SEVENS) | bytes) & ~LOW_SEVENS;
    return ((tops >>> 7) * 0x01020408) >>> 24;
  }

  @GpuKernel(block = Job.THREADS)
  static void keepLongs(
      Span<Long> to, Span<Long> from, int width, Span<Integer> bits, Span<Long> ends) {
    keep(new Words.Longs(to), new Words.Longs(from), width, bits, ends);
  }

  @GpuKernel(block = Job.THREADS)
  static void keepInts(
      Span<Integer> to, Span<Integer> from, int width, Span<Integer> bits, Span<Long> ends) {
    keep(new Words.Ints(to), new Words.Ints(from), width, bits, ends);
  }

  @GpuKernel(block = Job.THREADS)
  static void keepShorts(
      Span<Short> to, Span<Short> from, int width, Span<Integer> bits, Span<Long> ends) {
    keep(new Words.Shorts(to), new Words.Shorts(from), width, bits, ends);
  }

  @GpuKernel(block = Job.THREADS)
  static void keepBytes(
      Span<Byte> to, Span<Byte> from, int width, Span<Integer> bits, Span<Long> ends) {
    keep(new Words.Bytes(to), new Words.Bytes(from), width, bits, ends);
  }

  /** Each element is {@code width} words. */
  private static void keep(Words to, Words from, int width, Span<Integer> bits, Span<Long> ends) {
    long stretch = Job.thread() / Warp.SIZE;
    long start = stretch == 0 ? 0 : ends.get(stretch - 1);
    int ownBits = bits.get(Job.thread());
    if (ends.get(stretch) == start) {
      return;
    }
    for (int part = 0; part < width; part++) {
      long source = (stretch * STRETCH + Warp.laneId()) * width + part;
      long target = start * width + part;
      for (int row = 0; row < Warp.SIZE; row += LOADS_IN_FLIGHT) {
        long[] words = new long[LOADS_IN_FLIGHT];
        for (@Unroll int i = 0; i < LOADS_IN_FLIGHT; i++, source += (long) Warp.SIZE * width) {
          words[i] = from.getOrZero(source);
        }
        for (@Unroll int i = 0; i < LOADS_IN_FLIGHT; i++) {
          int marks = Warp.shuffle(ownBits, row + i);
          if (((marks >>> Warp.laneId()) & 1) != 0) {
            to.set(target + (long) Integer.bitCount(marks & Warp.lowerLanes()) * width, words[i]);
          }
          target += (long) Integer.bitCount(marks) * width;
        }
      }
    }
  }

  /** Waits for the count. The result is one of the job's temporaries. */
  static <T extends DeviceArray<?>> T filter(T values, DeviceBooleans mask, Job job) {
    if (mask.length() == 0) {
      return job.room().like(values, 0);
    }
    FilterKernels kernels = FilterKernels.on(job.stream());
    long threads = Job.toCover(mask.length(), PER_BLOCK) * Job.THREADS;
    DeviceInts bits = job.room().ints(threads);
    DeviceLongs ends = job.room().longs(threads / Warp.SIZE);
    DeviceBytes bytes = mask.reinterpret().bytes(mask.length());
    for (long first = 0; first < mask.length(); first += Job.PIECE) {
      DeviceBytes piece = bytes.slice(first, Math.min(mask.length(), first + Job.PIECE));
      kernels.pack(
          Job.blocks(piece.length(), PER_BLOCK),
          piece,
          bits.slice(first / Integer.SIZE, bits.length()),
          ends.slice(first / STRETCH, ends.length()));
    }
    kernels.addInclusiveScanInto(ends, 0, ends);
    T result = job.room().like(values, ends.slice(ends.length() - 1, ends.length()).toArray()[0]);

    Launch launch = Job.blocks(mask.length(), PER_BLOCK);
    DeviceArray<?> from = Job.asWords(values);
    DeviceArray<?> to = Job.asWords(result);
    int width = Job.wordsPerElement(values);
    if (from instanceof DeviceLongs source) {
      kernels.keepLongs(launch, (DeviceLongs) to, source, width, bits, ends);
    } else if (from instanceof DeviceInts source) {
      kernels.keepInts(launch, (DeviceInts) to, source, width, bits, ends);
    } else if (from instanceof DeviceShorts source) {
      kernels.keepShorts(launch, (DeviceShorts) to, source, width, bits, ends);
    } else {
      kernels.keepBytes(launch, (DeviceBytes) to, (DeviceBytes) from, width, bits, ends);
    }
    return result;
  }
}
