package dev.warpbean.algorithms;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceShorts;
import dev.warpbean.runtime.Launch;
import java.util.Objects;

/** Gathers and scatters elements that are each {@code width} words. */
final class Moves {
  private static final int UNCLAIMED = -1;

  private Moves() {}

  /**
   * Where each element comes from. One of the two spans is empty.
   *
   * @param hasGaps whether an element may be {@link #UNCLAIMED}, and then stays as it is
   */
  record Sources(Span<Integer> ints, Span<Long> longs, boolean hasGaps) {}

  @GpuKernel(block = Job.THREADS)
  static void moveLongs(Span<Long> to, Span<Long> from, int width, Sources sources) {
    move(to, from, width, sources);
  }

  @GpuKernel(block = Job.THREADS)
  static void moveInts(Span<Integer> to, Span<Integer> from, int width, Sources sources) {
    move(to, from, width, sources);
  }

  @GpuKernel(block = Job.THREADS)
  static void moveShorts(Span<Short> to, Span<Short> from, int width, Sources sources) {
    move(to, from, width, sources);
  }

  @GpuKernel(block = Job.THREADS)
  static void moveBytes(Span<Byte> to, Span<Byte> from, int width, Sources sources) {
    move(to, from, width, sources);
  }

  private static <T> void move(Span<T> to, Span<T> from, int width, Sources sources) {
    long word = Job.thread();
    if (word < to.length()) {
      long element = width == 1 ? word : word / width;
      long source =
          sources.longs.length() > 0
              ? sources.longs.get(element)
              : (long) sources.ints.get(element);
      if (source != UNCLAIMED || !sources.hasGaps) {
        Objects.checkIndex(source, width == 1 ? from.length() : from.length() / width);
        to.set(word, from.get(source * width + word - element * width));
      }
    }
  }

  /**
   * The last value for a place gets it, as in a loop. So no record is made of two values' words.
   */
  @GpuKernel(block = Job.THREADS)
  static void claim(Span<Integer> owners, Span<Integer> indices) {
    long value = Job.thread();
    if (value < indices.length()) {
      Atomics.max(
          owners, Objects.checkIndex((long) indices.get(value), owners.length()), (int) value);
    }
  }

  /** The indices are ints or longs. */
  static void gather(
      DeviceArray<?> to, DeviceArray<?> from, int width, DeviceArray<?> indices, Job job) {
    launch(to, from, width, indices, false, job);
  }

  static void scatter(
      DeviceArray<?> to, DeviceArray<?> from, int width, DeviceInts indices, Job job) {
    // No int reaches further.
    long reach = Math.min(to.length() / width, 1L << 31);
    DeviceInts owners = job.room().ints(reach);
    owners.fill(UNCLAIMED, job.stream());
    MovesKernels.on(job.stream()).claim(Job.blocks(indices.length(), Job.THREADS), owners, indices);
    launch(to.slice(0, reach * width), from, width, owners, true, job);
  }

  private static void launch(
      DeviceArray<?> to,
      DeviceArray<?> from,
      int width,
      DeviceArray<?> indices,
      boolean hasGaps,
      Job job) {
    MovesKernels kernels = MovesKernels.on(job.stream());
    Launch launch = Job.blocks(to.length(), Job.THREADS);
    DeviceInts ints = indices instanceof DeviceInts given ? given : job.room().ints(0);
    DeviceLongs longs = indices instanceof DeviceLongs given ? given : job.room().longs(0);
    if (from instanceof DeviceLongs source) {
      kernels.moveLongs(launch, (DeviceLongs) to, source, width, ints, longs, hasGaps);
    } else if (from instanceof DeviceInts source) {
      kernels.moveInts(launch, (DeviceInts) to, source, width, ints, longs, hasGaps);
    } else if (from instanceof DeviceShorts source) {
      kernels.moveShorts(launch, (DeviceShorts) to, source, width, ints, longs, hasGaps);
    } else {
      kernels.moveBytes(launch, (DeviceBytes) to, (DeviceBytes) from, width, ints, longs, hasGaps);
    }
  }
}
