package dev.warpbean.benchmarks;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.League;
import dev.warpbean.runtime.Stream;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Times checked Java kernels and patterns against CUDA C++ and CUB, and compares their results. */
public final class GpuBenchmark {
  private static final int LENGTH = 1 << 27;
  private static final double BYTES = (double) LENGTH * Float.BYTES;

  /** A power of two, so that fusing changes no result and the two can be compared exactly. */
  private static final float A = 0.5f;

  /** Sums of floats differ with their grouping. */
  private static final double SUM_TOLERANCE = 1e-4;

  private final Stream stream;
  private final long handle;
  private final Contest contest;
  private final PatternWorkloadsKernels patterns;
  private final float[] xs = Workloads.random(LENGTH, 1);
  private final float[] ys = Workloads.random(LENGTH, 2);
  private final DeviceFloats x;
  private final DeviceFloats y;
  private final DeviceFloats ours;
  private final DeviceFloats theirs;

  private GpuBenchmark(Device device) {
    stream = device.defaultStream();
    handle = stream.handle();
    contest = new Contest(stream);
    patterns = PatternWorkloadsKernels.on(stream);
    x = device.copyOf(xs);
    y = device.copyOf(ys);
    ours = device.floats(LENGTH);
    theirs = device.floats(LENGTH);
  }

  /** Takes the path of the library that was built from {@code baselines.cu}. */
  public static void main(String[] args) {
    System.load(Path.of(args[0]).toAbsolutePath().toString());
    try (Device device = Device.cuda(0)) {
      System.out.println(device.name() + ", 2^27 floats");
      GpuBenchmark benchmark = new GpuBenchmark(device);
      benchmark.saxpy();
      benchmark.maps();
      benchmark.broadcastRow(16_384);
      benchmark.broadcastRow(16_383);
      benchmark.reductions();
      benchmark.teams(2048, 4);
    }
  }

  private void saxpy() {
    WorkloadsKernels kernels = WorkloadsKernels.on(stream);
    long from = x.address(stream);
    long to = theirs.address(stream);
    contest.run(
        "saxpy kernel",
        3 * BYTES,
        () -> kernels.saxpy(Launch.over(LENGTH), A, x, ours),
        "CUDA C++",
        () -> Baselines.check(Baselines.saxpy(handle, A, from, to, LENGTH)));
    Contest.requireSame("saxpy", ours, theirs.toArray());
  }

  private void maps() {
    long left = x.address(stream);
    long right = y.address(stream);
    long to = theirs.address(stream);
    Runnable map = () -> patterns.axpyInto(ours, A, x, y);
    contest.run(
        "map",
        3 * BYTES,
        map,
        "CUDA C++ with float4",
        () -> Baselines.check(Baselines.axpyVectorised(handle, A, left, right, to, LENGTH)));
    Contest.requireSame("map", ours, theirs.toArray());
    contest.run(
        "map",
        3 * BYTES,
        map,
        "CUDA C++, an element a thread",
        () -> Baselines.check(Baselines.axpy(handle, A, left, right, to, LENGTH)));
    Contest.requireSame("map", ours, theirs.toArray());
  }

  private void broadcastRow(int columns) {
    int length = LENGTH / columns * columns;
    DeviceFloats matrix = x.slice(0, length).reshape(length / columns, columns);
    DeviceFloats result = ours.slice(0, length).reshape(matrix.shape());
    DeviceFloats row = y.slice(0, columns);
    DeviceFloats other = theirs.slice(0, length).reshape(matrix.shape());
    contest.run(
        "map with a row of " + columns,
        2 * BYTES,
        () -> patterns.timesInto(result, matrix, row),
        "the same map with a scalar",
        () -> patterns.timesInto(other, matrix, A));
    float[] expected = new float[length];
    for (int i = 0; i < length; i++) {
      expected[i] = xs[i] * ys[i % columns];
    }
    Contest.requireSame("broadcast", result, expected);
  }

  private void reductions() {
    try (DeviceBytes scratch = stream.bytes(16 << 20)) {
      long from = x.address(stream);
      long to = theirs.address(stream);
      long room = scratch.address(stream);
      DeviceFloats total = ours.slice(0, 1);
      Runnable cubSum =
          () -> Baselines.check(Baselines.sum(handle, from, to, LENGTH, room, scratch.length()));
      contest.run("sum", BYTES, () -> patterns.addInto(total, 0f, x), "CUB", cubSum);
      Contest.requireClose("sum", total, theirs.slice(0, 1).toArray(), SUM_TOLERANCE);

      DeviceFloats front = x.slice(0, LENGTH / 2);
      DeviceFloats back = x.slice(LENGTH / 2, LENGTH);
      contest.run(
          "dot product of two halves",
          BYTES,
          () -> patterns.addOfTimesInto(total, 0f, front, back),
          "CUB's sum",
          cubSum);
      double dot =
          IntStream.range(0, LENGTH / 2).mapToDouble(i -> xs[i] * xs[LENGTH / 2 + i]).sum();
      Contest.requireClose("dot", total, new float[] {(float) dot}, SUM_TOLERANCE);

      DeviceFloats matrix = x.reshape(LENGTH / 16_384, 16_384);
      for (int axis = 0; axis < 2; axis++) {
        int along = axis;
        DeviceFloats sums = ours.slice(0, matrix.shape()[1 - axis]);
        contest.run(
            "sum along axis " + axis,
            BYTES,
            () -> patterns.addAlongInto(sums, along, 0f, matrix),
            "CUB's sum",
            cubSum);
        patterns.addInto(total, 0f, sums);
        Contest.requireClose("axis", total, theirs.slice(0, 1).toArray(), SUM_TOLERANCE);
      }

      contest.run(
          "inclusive scan",
          2 * BYTES,
          () -> patterns.addInclusiveScanInto(ours, 0f, x),
          "CUB",
          () ->
              Baselines.check(
                  Baselines.inclusiveSum(handle, from, to, LENGTH, room, scratch.length())));
      Contest.requireClose("scan", ours, theirs.toArray(), SUM_TOLERANCE);
    }
  }

  private void teams(int columns, int threads) {
    int rows = LENGTH / columns;
    DeviceFloats left = y.slice(0, rows);
    DeviceFloats matrix = x.reshape(rows, columns);
    DeviceFloats right = y.slice(rows, rows + columns);
    DeviceFloats total = ours.slice(0, 1);
    League league = League.of(rows / threads).teamSize(threads).vectorLength(32);
    long[] addresses = {
      left.address(stream), matrix.address(stream), right.address(stream), theirs.address(stream)
    };
    contest.run(
        "team yAx, " + rows + " x " + columns,
        BYTES,
        () -> patterns.yAxInto(total, league, 0f, left, matrix, right),
        "CUDA C++, a warp a row",
        () ->
            Baselines.check(
                Baselines.yAx(
                    handle,
                    addresses[0],
                    addresses[1],
                    addresses[2],
                    rows,
                    columns,
                    addresses[3])));
    Contest.requireClose("yAx", total, theirs.slice(0, 1).toArray(), SUM_TOLERANCE);
  }
}
