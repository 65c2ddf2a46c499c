package dev.warpbean.examples;

import dev.warpbean.GpuTiles;
import dev.warpbean.MathMode;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.util.SplittableRandom;

/** Causal attention that never stores its scores, checked against plain Java. */
public final class Attention {
  /** The queries that a block takes, and the keys that it takes at a time. */
  public static final int STEP = 128;

  public static final float LOG2_E = 1.442695f;

  private Attention() {}

  /** Each array is [head][token][at most 128]. The grid is the tokens' steps by the heads. */
  @GpuTiles(math = MathMode.FAST)
  public static void attend(
      BFloat16[][][] q, BFloat16[][][] k, BFloat16[][][] v, BFloat16[][][] out) {
    // The last queries have the most keys, so their blocks start first.
    int head = BlockIdx.y();
    int row = (GridDim.x() - 1 - BlockIdx.x()) * STEP;
    var queries = Tile.load(q[head], row, 0, STEP, 128);
    attention(queries, k[head], v[head], row).store(out[head], row, 0);
  }

  /** The queries are those of the tokens from {@code row} on. */
  public static Tile<Float> attention(
      Tile<BFloat16> queries, BFloat16[][] k, BFloat16[][] v, int row) {
    int rows = queries.rows();
    int width = queries.columns();
    float scale = LOG2_E * FloatMath.rsqrt(k[0].length);
    var sum = Tile.floats(rows, width);
    var total = Tile.floats(rows, 1);
    var most = total.map(zero -> Float.NEGATIVE_INFINITY);
    for (int key = 0; key < row + rows; key += STEP) {
      var keys = Tile.load(k, key, 0, STEP, width);
      var scores = queries.matmul(keys.transpose(), Tile.floats(rows, STEP));
      if (key + STEP - 1 > row) {
        int first = key;
        scores = scores.mapIndexed((s, r, c) -> c <= row + r - first ? s : Float.NEGATIVE_INFINITY);
      }
      var newMost = most.map(scores.reduceRows(Math::max), (m, s) -> Math.max(m, s * scale));
      var weights = scores.map(newMost, (s, m) -> FloatMath.exp2(s * scale - m));
      var fade = most.map(newMost, (old, m) -> FloatMath.exp2(old - m));
      total = total.map(fade, (t, f) -> t * f).map(weights.reduceRows(Float::sum), Float::sum);
      var values = Tile.load(v, key, 0, STEP, width);
      sum = weights.toBFloat16s().matmul(values, sum.map(fade, (s, f) -> s * f));
      most = newMost;
    }
    return sum.map(total, (s, t) -> s / t);
  }

  public static void main(String[] args) {
    int heads = 2;
    int tokens = 300;
    int width = 80;
    SplittableRandom random = new SplittableRandom(1);
    BFloat16[][][] q = new BFloat16[heads][][];
    BFloat16[][][] k = new BFloat16[heads][][];
    BFloat16[][][] v = new BFloat16[heads][][];
    BFloat16[][][] out = new BFloat16[heads][tokens][width];
    for (int head = 0; head < heads; head++) {
      q[head] = Layer.randomMatrix(tokens, width, random);
      k[head] = Layer.randomMatrix(tokens, width, random);
      v[head] = Layer.randomMatrix(tokens, width, random);
    }
    try (Device device = Devices.open(Attention.class)) {
      AttentionKernels.on(device)
          .attend(Launch.grid((tokens + STEP - 1) / STEP, heads), q, k, v, out);
      for (int i = 0; i < heads * tokens; i++) {
        int head = i / tokens;
        check(q[head][i % tokens], k[head], v[head], i % tokens, out[head][i % tokens]);
      }
      System.out.println("On " + device.name() + ", attention agrees with plain Java.");
    }
  }

  /** Throws unless {@code found} is the answer for a query at this token, and values below 1. */
  public static void check(
      BFloat16[] query, BFloat16[][] keys, BFloat16[][] values, int token, BFloat16[] found) {
    double[] sum = new double[query.length];
    double total = 0;
    for (int key = 0; key <= token; key++) {
      double score = 0;
      for (int i = 0; i < query.length; i++) {
        score += (double) query[i].toFloat() * keys[key][i].toFloat();
      }
      double weight = Math.exp(score / Math.sqrt(query.length));
      total += weight;
      for (int i = 0; i < query.length; i++) {
        sum[i] += weight * values[key][i].toFloat();
      }
    }
    // The weights and the result are each rounded to 8 bits, and the weights' errors mostly cancel.
    for (int i = 0; i < query.length; i++) {
      double exact = sum[i] / total;
      if (!(Math.abs(found[i].toFloat() - exact)
          <= 0x1p-8 * (Math.abs(exact) + 2 / Math.sqrt(token + 1)))) {
        throw new IllegalStateException(
            "Token " + token + " has " + found[i] + ", not " + exact + ".");
      }
    }
  }
}
