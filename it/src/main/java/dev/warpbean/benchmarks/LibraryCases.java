package dev.warpbean.benchmarks;

import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.List;
import java.util.stream.IntStream;

/** Sets a sum, a scan and a matrix product against CUB and cuBLAS, whose algorithms differ. */
final class LibraryCases {
  private static final int LENGTH = 1 << 27;
  private static final int SIDE = 4096;

  private LibraryCases() {}

  static void run(Contest contest) {
    sums(contest);
    product(contest);
  }

  private static void sums(Contest contest) {
    PatternWorkloadsKernels patterns = PatternWorkloadsKernels.on(contest.stream);
    DeviceFloats x = contest.keep(contest.inputs.floats(0, 1, LENGTH));
    DeviceFloats out = contest.keep(contest.stream.floats(LENGTH));
    DeviceFloats total = contest.keep(contest.stream.floats(1));
    String shape = LENGTH + " floats";
    contest.pair(
        Group.LIBRARIES,
        new Label("reduce", shape),
        Outcome.within(Case.LONG_SUMS, total),
        Contest.warmedUp(() -> patterns.addInto(total, 0f, x)),
        "CUB",
        Baselines.cub(Baselines::sum, contest, x, total));
    contest.pair(
        Group.LIBRARIES,
        new Label("scan", shape),
        Outcome.within(Case.LONG_SUMS, out),
        () -> patterns.addInclusiveScanInto(out, 0f, x),
        "CUB",
        Baselines.cub(Baselines::inclusiveSum, contest, x, out));

    int half = LENGTH / 2;
    DeviceFloats front = x.slice(0, half);
    DeviceFloats back = x.slice(half, LENGTH);
    contest.timeOnly(
        Group.LIBRARIES,
        new Label("fused dot product of two halves", shape),
        () -> patterns.addOfTimesInto(total, 0f, front, back),
        "CUB's sum",
        Baselines.cub(Baselines::sum, contest, x, out));
    float[] xs = x.toArray();
    double dot = IntStream.range(0, half).parallel().mapToDouble(i -> xs[i] * xs[half + i]).sum();
    Outcome.requireClose("dot", total.toArray(), dot, Case.LONG_SUMS);
  }

  private static void product(Contest contest) {
    Stream stream = contest.stream;
    DeviceFloats a = contest.keep(contest.inputs.floats(-1, 1, SIDE * SIDE));
    DeviceFloats b = contest.keep(contest.inputs.floats(-1, 1, SIDE * SIDE));
    DeviceFloats c = contest.keep(stream.floats(SIDE * SIDE));
    FastSgemmKernels fast = FastSgemmKernels.on(stream);
    Launch grid = Launch.grid(SIDE / FastSgemm.COLUMNS, SIDE / FastSgemm.ROWS);
    Outcome product = Outcome.within(Case.ROUNDING, c);
    Runnable cublas = () -> multiplyWithCublas(stream, a, b, c);

    contest.pair(
        Group.LIBRARIES,
        new Label("best SGEMM", SIDE + "^3"),
        product,
        () -> fast.multiply(grid, a, b, c, SIDE),
        "cuBLAS FP32",
        cublas);
    Algorithms algorithms = Algorithms.on(stream);
    contest.pair(
        Group.LIBRARIES,
        new Label("Algorithms.matmul in floats", SIDE + "^3"),
        product,
        () ->
            algorithms.matmulInto(
                c.reshape(SIDE, SIDE), a.reshape(SIDE, SIDE), b.reshape(SIDE, SIDE)),
        "cuBLAS FP32",
        cublas);
    try (Graph graph = stream.capture(cublas)) {
      contest.pair(
          Group.LIBRARIES,
          new Label("cuBLAS in a graph", SIDE + "^3"),
          product,
          graph::replay,
          "cuBLAS FP32",
          cublas);
    }
  }

  private static void multiplyWithCublas(
      Stream stream, DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    stream.enqueue(
        List.of(a, b),
        List.of(c),
        call ->
            Baselines.check(
                Baselines.sgemm(
                    call.streamHandle(), call.address(a), call.address(b), call.address(c), SIDE)));
  }
}
