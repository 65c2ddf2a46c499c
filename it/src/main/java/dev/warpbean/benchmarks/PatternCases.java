package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.League;
import dev.warpbean.runtime.Stream;
import java.util.stream.IntStream;

/** Sets {@link PatternWorkloads} against CUDA C++ and CUB. */
final class PatternCases {
  private static final int LENGTH = 1 << 27;
  private static final float A = 0.3f;

  /** Sums of floats differ with their grouping. */
  private static final double SUM_TOLERANCE = 1e-4;

  private final Contest contest;
  private final Stream stream;
  private final long handle;
  private final PatternWorkloadsKernels patterns;
  private final float[] xs = Samples.random(LENGTH, 1);
  private final float[] ys = Samples.random(LENGTH, 2);
  private final DeviceFloats x;
  private final DeviceFloats y;
  private final DeviceFloats out;
  private final DeviceFloats total;
  private final DeviceBytes scratch;

  PatternCases(Contest contest) {
    this.contest = contest;
    this.stream = contest.stream();
    this.handle = stream.handle();
    this.patterns = PatternWorkloadsKernels.on(stream);
    this.x = contest.keep(stream.copyOf(xs));
    this.y = contest.keep(stream.copyOf(ys));
    this.out = contest.keep(stream.floats(LENGTH));
    this.total = contest.keep(stream.floats(1));
    this.scratch = contest.keep(stream.bytes(16 << 20));
  }

  void run() {
    contest.kernel(
        "map",
        Contest.Outcome.of(out, 0),
        () -> patterns.axpyInto(out, A, x, y),
        () -> patterns.axpyUncheckedInto(out, A, x, y),
        "CUDA C++ with float4",
        Baselines.kernel(
            "axpy4", stream, Launch.over(LENGTH / 4).block(256), A, x, y, out, LENGTH / 4));
    broadcastRow(16_384);
    broadcastRow(16_383);
    long[] at = {
      x.address(stream), total.address(stream), out.address(stream), scratch.address(stream)
    };
    Runnable cubSum =
        () -> Baselines.check(Baselines.sum(handle, at[0], at[1], LENGTH, at[3], scratch.length()));
    contest.kernel(
        "reduce",
        Contest.Outcome.of(total, SUM_TOLERANCE),
        () -> patterns.addInto(total, 0f, x),
        () -> patterns.addUncheckedInto(total, 0f, x),
        "CUB",
        cubSum);
    otherSums(cubSum);
    contest.kernel(
        "scan",
        Contest.Outcome.of(out, SUM_TOLERANCE),
        () -> patterns.addInclusiveScanInto(out, 0f, x),
        () -> patterns.addUncheckedInclusiveScanInto(out, 0f, x),
        "CUB",
        () ->
            Baselines.check(
                Baselines.inclusiveSum(handle, at[0], at[2], LENGTH, at[3], scratch.length())));
    teams(2048, 4);
  }

  private void broadcastRow(int columns) {
    int length = LENGTH / columns * columns;
    DeviceFloats matrix = x.slice(0, length).reshape(length / columns, columns);
    DeviceFloats result = out.slice(0, length).reshape(matrix.shape());
    DeviceFloats row = y.slice(0, columns);
    Runnable map = () -> patterns.timesInto(result, matrix, row);
    contest.timeOnly(
        Results.Group.OTHER_KERNELS,
        "map with a broadcast row of " + columns,
        map,
        "with a scalar",
        () -> patterns.timesInto(result, matrix, A));
    map.run();
    Contest.requireClose(
        "broadcast",
        Contest.Outcome.doubles(result.toArray()),
        IntStream.range(0, length).mapToDouble(i -> xs[i] * ys[i % columns]).toArray(),
        0);
  }

  private void otherSums(Runnable cubSum) {
    DeviceFloats product = out.slice(0, 1);
    DeviceFloats front = x.slice(0, LENGTH / 2);
    DeviceFloats back = x.slice(LENGTH / 2, LENGTH);
    contest.timeOnly(
        Results.Group.OTHER_KERNELS,
        "fused dot product of two halves",
        () -> patterns.addOfTimesInto(product, 0f, front, back),
        "CUB's sum",
        cubSum);
    double dot = IntStream.range(0, LENGTH / 2).mapToDouble(i -> xs[i] * xs[LENGTH / 2 + i]).sum();
    Contest.requireClose(
        "dot", Contest.Outcome.doubles(product.toArray()), new double[] {dot}, SUM_TOLERANCE);

    DeviceFloats matrix = x.reshape(LENGTH / 16_384, 16_384);
    for (int axis = 0; axis < 2; axis++) {
      int along = axis;
      DeviceFloats sums = out.slice(0, matrix.shape()[1 - axis]);
      contest.timeOnly(
          Results.Group.OTHER_KERNELS,
          "sum along axis " + axis,
          () -> patterns.addAlongInto(sums, along, 0f, matrix),
          "CUB's sum",
          cubSum);
      Contest.requireClose(
          "axis",
          new double[] {patterns.add(0f, sums)},
          Contest.Outcome.doubles(total.toArray()),
          SUM_TOLERANCE);
    }
  }

  private void teams(int columns, int threads) {
    int rows = LENGTH / columns;
    DeviceFloats left = y.slice(0, rows);
    DeviceFloats matrix = x.reshape(rows, columns);
    DeviceFloats right = y.slice(rows, rows + columns);
    League league = League.of(rows / threads).teamSize(threads).vectorLength(32);
    long[] at = {
      left.address(stream), matrix.address(stream), right.address(stream), total.address(stream)
    };
    contest.kernel(
        "team yAx",
        Contest.Outcome.of(total, SUM_TOLERANCE),
        () -> patterns.yAxInto(total, league, 0f, left, matrix, right),
        () -> patterns.yAxUncheckedInto(total, league, 0f, left, matrix, right),
        "CUDA C++, a warp a row",
        () -> Baselines.check(Baselines.yAx(handle, at[0], at[1], at[2], rows, columns, at[3])));
  }
}
