package dev.warpbean.benchmarks;

import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.device.BFloat16;
import dev.warpbean.examples.Attention;
import dev.warpbean.examples.AttentionKernels;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Sets tile kernels against cuBLAS, PyTorch and a copy. */
final class TileCases {
  private static final int ROWS = 1 << 15;
  private static final float NO_FLOOR = Float.NEGATIVE_INFINITY;

  private final Contest contest;
  private final Stream stream;
  private final TileWorkloadsKernels kernels;
  private long seed;

  TileCases(Contest contest) {
    this.contest = contest;
    this.stream = contest.stream;
    this.kernels = TileWorkloadsKernels.on(stream);
  }

  void products() {
    for (int side : List.of(4096, 8192, 4000)) {
      String shape = side + "^3";
      Launch grid =
          Launch.grid((side - 1) / TileWorkloads.COLUMNS + 1, (side - 1) / TileWorkloads.ROWS + 1);
      DeviceFloats c = contest.keep(stream.floats(side, side));
      Outcome product = Outcome.within(Case.LONG_SUMS, c);
      DeviceBFloat16s a = random(side, side);
      DeviceBFloat16s b = random(side, side);
      Runnable plain = () -> kernels.ofBFloat16s(grid, a, b, c, NO_FLOOR);
      contest.pair(
          Group.TILES,
          new Label("bf16 product", shape),
          product,
          plain,
          "cuBLAS",
          cublas(a, b, c, true));
      Algorithms algorithms = Algorithms.on(stream);
      contest.pair(
          Group.TILES,
          new Label("Algorithms.matmul in bf16", shape),
          product,
          () -> algorithms.matmulInto(c, a, b),
          "cuBLAS",
          cublas(a, b, c, true));
      DeviceHalves left = halves(side);
      DeviceHalves right = halves(side);
      contest.pair(
          Group.TILES,
          new Label("fp16 product", shape),
          product,
          () -> kernels.ofHalves(grid, left, right, c, NO_FLOOR),
          "cuBLAS",
          cublas(left, right, c, false));

      DeviceFloats bias = contest.keep(contest.inputs.floats(-1, 1, side));
      plain.run();
      float[] sums = lastRow(c);
      float[] shifts = bias.toArray();
      contest.timeOnly(
          Group.TILES,
          new Label("with a bias and ReLU", shape),
          checked(
              () -> kernels.withRelu(grid, a, b, bias, c),
              c,
              i -> Math.max(0, sums[i] + shifts[i]),
              Case.ROUNDING),
          "the plain product",
          plain);
      contest.timeOnly(
          Group.TILES,
          new Label("with a bias and SiLU", shape),
          checked(
              () -> kernels.withSilu(grid, a, b, bias, c),
              c,
              i -> TileWorkloads.silu(sums[i] + shifts[i]),
              Case.ROUNDING),
          "the plain product",
          plain);
    }
  }

  private Runnable cublas(DeviceArray<?> a, DeviceArray<?> b, DeviceFloats c, boolean bfloat16) {
    long[] at = {stream.handle(), a.address(stream), b.address(stream), c.address(stream)};
    return () ->
        Baselines.check(
            Baselines.halfGemm(at[0], at[1], at[2], at[3], (int) c.shape()[0], bfloat16));
  }

  void rows() {
    int length = TileWorkloads.LONGEST_ROW;
    Launch grid = Launch.grid(ROWS);
    DeviceFloats x = contest.keep(contest.inputs.floats(-4, 4, ROWS, length));
    DeviceFloats gains = contest.keep(contest.inputs.floats(-1, 1, length));
    DeviceFloats out = contest.keep(stream.floats(ROWS, length));
    rows(
        "floats",
        x,
        gains,
        out,
        Case.ROUNDING,
        () -> kernels.softmaxOfFloats(grid, x, out),
        () -> kernels.normOfFloats(grid, x, gains, out));
    DeviceBFloat16s narrow = random(ROWS, length);
    DeviceBFloat16s narrowGains = random(length);
    DeviceBFloat16s narrowOut = contest.keep(stream.bfloat16s(ROWS, length));
    rows(
        "bf16",
        narrow,
        narrowGains,
        narrowOut,
        0x1p-8,
        () -> kernels.softmaxOfBFloat16s(grid, narrow, narrowOut),
        () -> kernels.normOfBFloat16s(grid, narrow, narrowGains, narrowOut));
  }

  private <A> void rows(
      String type,
      DeviceArray<A> x,
      DeviceArray<A> gains,
      DeviceArray<A> out,
      double tolerance,
      Runnable softmax,
      Runnable norm) {
    String shape = ROWS + " x " + TileWorkloads.LONGEST_ROW + " " + type;
    float[] row = lastRow(x);
    float[] factors = lastRow(gains.reshape(1, row.length));
    double total = IntStream.range(0, row.length).mapToDouble(i -> Math.exp(row[i])).sum();
    double squares = IntStream.range(0, row.length).mapToDouble(i -> row[i] * row[i]).sum();
    double size = Math.sqrt(squares / row.length + TileWorkloads.EPSILON);
    Runnable copy = () -> stream.copy(x, out);
    contest.timeOnly(
        Group.TILES,
        new Label("softmax", shape),
        checked(softmax, out, i -> Math.exp(row[i]) / total, tolerance),
        "a copy",
        copy);
    contest.timeOnly(
        Group.TILES,
        new Label("RMS norm", shape),
        checked(norm, out, i -> row[i] / size * factors[i], tolerance),
        "a copy",
        copy);
  }

  void attention(Torch torch) {
    int heads = 4 * 32;
    int tokens = 4096;
    int width = 128;
    DeviceBFloat16s q = random(heads, tokens, width);
    DeviceBFloat16s k = random(heads, tokens, width);
    DeviceBFloat16s v = random(heads, tokens, width);
    DeviceBFloat16s out = contest.keep(stream.bfloat16s(heads, tokens, width));
    AttentionKernels attention = AttentionKernels.on(stream);
    Runnable ours =
        () -> attention.attend(Launch.grid(tokens / Attention.STEP, heads), q, k, v, out);
    ours.run();
    for (int head = 0; head < heads; head += 21) {
      int token = tokens - 1 - head * 32;
      Attention.check(
          plane(q, head)[token], plane(k, head), plane(v, head), token, plane(out, head)[token]);
    }
    Label label = new Label("causal attention", "4 x 32 x 4096 x 128 bf16");
    List<Integer> shape = List.of(4, 32, tokens, width);
    contest.timeAgainst(Group.TILES, label, ours, "PyTorch's flash", torch.rival("flash", shape));
    contest.timeAgainst(Group.TILES, label, ours, "cuDNN", torch.rival("cudnn", shape));
  }

  private static BFloat16[][] plane(DeviceBFloat16s array, int index) {
    return array.slice(index, index + 1).toArray3D()[0];
  }

  /** Runs it once, and compares the last row that it writes. */
  private static Runnable checked(
      Runnable work, DeviceArray<?> out, IntToDoubleFunction expected, double tolerance) {
    work.run();
    float[] found = lastRow(out);
    Outcome.requireClose(
        "The last row",
        found,
        IntStream.range(0, found.length).mapToDouble(expected).toArray(),
        tolerance);
    return work;
  }

  private static float[] lastRow(DeviceArray<?> matrix) {
    long rows = matrix.shape()[0];
    DeviceArray<?> last = matrix.slice(rows - 1, rows);
    float[] row = new float[(int) last.length()];
    if (last instanceof DeviceBFloat16s narrow) {
      narrow.copyTo(row);
    } else {
      ((DeviceFloats) last).copyTo(row);
    }
    return row;
  }

  private DeviceBFloat16s random(long... shape) {
    DeviceBFloat16s array = contest.keep(stream.bfloat16s(shape));
    kernels.randomise(Launch.over(array.length()), array.reshape(array.length()), 1, ++seed);
    return array;
  }

  private DeviceHalves halves(int side) {
    DeviceHalves array = contest.keep(stream.halves(side, side));
    try (DeviceFloats wide = contest.inputs.floats(-1, 1, side, side)) {
      array.copyFrom(wide.toArray());
    }
    return array;
  }
}
