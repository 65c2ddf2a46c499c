package dev.warpbean.benchmarks;

import dev.warpbean.device.Warp;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Sets {@link MemoryBound} against its rivals. */
final class MemoryCases {
  private static final int LENGTH = 1 << 27;
  private static final int SIDE = 8192;
  private static final int BLOCK = 256;

  /** The order of atomic additions is free. */
  private static final double SUM_TOLERANCE = 1e-4;

  private final Contest contest;
  private final Stream stream;
  private final MemoryBoundKernels kernels;
  private final DeviceFloats x;
  private final DeviceFloats y;

  /** As many threads as the device holds. */
  private final Launch full;

  MemoryCases(Contest contest) {
    this.contest = contest;
    this.stream = contest.stream();
    this.kernels = MemoryBoundKernels.on(stream);
    this.x = contest.keep(stream.copyOf(Samples.random(LENGTH, 1)));
    this.y = contest.keep(stream.floats(LENGTH));
    DeviceInfo info = stream.device().info();
    this.full =
        Launch.over((long) info.multiprocessors() * info.threadsPerMultiprocessor()).block(BLOCK);
  }

  void run() {
    saxpy();
    stencil();
    transpose();
    sum();
    histogram();
    sparse();
  }

  private void saxpy() {
    Launch launch = Launch.over(LENGTH).block(BLOCK);
    float[] start = Samples.random(LENGTH, 2);
    contest.kernel(
        "saxpy",
        new Contest.Outcome(() -> y.copyFrom(start), Contest.Outcome.of(y, 0).values(), 0),
        () -> kernels.saxpy(launch, 0.3f, x, y),
        () -> kernels.saxpyUnchecked(launch, 0.3f, x, y),
        Baselines.NAME,
        Baselines.kernel("saxpy", stream, launch, 0.3f, x, y, LENGTH));
  }

  private void stencil() {
    Launch launch = Launch.over(SIDE, SIDE).block(128, 2);
    DeviceFloats in = x.slice(0, SIDE * SIDE).reshape(SIDE, SIDE);
    DeviceFloats out = y.slice(0, SIDE * SIDE).reshape(SIDE, SIDE);
    contest.kernel(
        "5-point stencil",
        Contest.Outcome.of(out, 0),
        () -> kernels.stencil(launch, in, out),
        () -> kernels.stencilUnchecked(launch, in, out),
        Baselines.NAME,
        Baselines.kernel("stencil", stream, launch, in, out, SIDE, SIDE));
  }

  private void transpose() {
    Launch launch =
        Launch.grid(SIDE / MemoryBound.TILE, SIDE / MemoryBound.TILE).block(MemoryBound.TILE, 8);
    DeviceFloats out = y.slice(0, SIDE * SIDE);
    contest.kernel(
        "tiled transpose",
        Contest.Outcome.of(out, 0),
        () -> kernels.transpose(launch, x, out, SIDE, SIDE),
        () -> kernels.transposeUnchecked(launch, x, out, SIDE, SIDE),
        Baselines.NAME,
        Baselines.kernel("transpose", stream, launch, x, out, SIDE, SIDE));
  }

  private void sum() {
    DeviceFloats total = y.slice(0, 1);
    Contest.Outcome outcome = Contest.Outcome.of(total, SUM_TOLERANCE);
    Runnable flat = () -> kernels.sum(full, x, LENGTH, total);
    contest.kernel(
        "grid-stride sum",
        outcome,
        flat,
        () -> kernels.sumUnchecked(full, x, LENGTH, total),
        Baselines.NAME,
        Baselines.kernel("sum", stream, full, x, LENGTH, total));
    AbstractionsKernels generic = AbstractionsKernels.on(stream);
    contest.pair(
        Results.Group.ABSTRACTIONS,
        "sum by a generic fold of lambdas",
        outcome,
        () -> generic.sum(full, x, LENGTH, total),
        "flat",
        flat);
  }

  private void histogram() {
    byte[] bytes = new byte[2 * LENGTH];
    new SplittableRandom(3).nextBytes(bytes);
    try (DeviceBytes data = stream.copyOf(bytes);
        DeviceInts counts = stream.ints(MemoryBound.BINS)) {
      contest.kernel(
          "histogram",
          Contest.Outcome.of(counts),
          () -> kernels.histogram(full, data, counts),
          () -> kernels.histogramUnchecked(full, data, counts),
          Baselines.NAME,
          Baselines.kernel("histogram", stream, full, data, bytes.length, counts));
    }
  }

  /** 2^20 rows of 16 to 111 entries each, within 4,096 columns of the diagonal. */
  private void sparse() {
    int rows = 1 << 20;
    SplittableRandom random = new SplittableRandom(4);
    int[] firsts = new int[rows + 1];
    for (int row = 0; row < rows; row++) {
      firsts[row + 1] = firsts[row] + random.nextInt(16, 112);
    }
    int[] places = new int[firsts[rows]];
    for (int row = 0; row < rows; row++) {
      for (int j = firsts[row]; j < firsts[row + 1]; j++) {
        places[j] = Math.floorMod(row + random.nextInt(-4096, 4096), rows);
      }
      Arrays.sort(places, firsts[row], firsts[row + 1]);
    }
    Launch launch = Launch.over((long) rows * Warp.SIZE).block(BLOCK);
    DeviceFloats values = x.slice(0, places.length);
    DeviceFloats vector = x.slice(LENGTH - rows, LENGTH);
    DeviceFloats out = y.slice(0, rows);
    try (DeviceInts starts = stream.copyOf(firsts);
        DeviceInts columns = stream.copyOf(places)) {
      contest.kernel(
          "CSR matrix x vector",
          Contest.Outcome.of(out, 0),
          () -> kernels.sparse(launch, starts, columns, values, vector, out),
          () -> kernels.sparseUnchecked(launch, starts, columns, values, vector, out),
          Baselines.NAME,
          Baselines.kernel("sparse", stream, launch, starts, columns, values, vector, out, rows));
    }
  }
}
