package dev.warpbean.examples.llama;

import dev.warpbean.GpuKernel;
import dev.warpbean.MathMode;
import dev.warpbean.Unroll;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BFloat16x8;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Float4;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;

/**
 * Takes one token through the layers, and chooses the next. It reads each weight once, so the
 * memory sets its speed. The position stays on the device, so one graph serves every step.
 */
final class Decoding {
  /** Saying how few threads must fit lets ptxas use the registers to start all loads at once. */
  private static final int RESIDENT_WARPS = 16;

  private static final int WIDE_BLOCK = 1024;
  private static final int RUN = 8;

  final DeviceInts position;
  final DeviceFloats logits;

  private final Model model;
  private final Config config;
  private final DecodingKernels kernels;
  private final OneQuery attention;
  private final DeviceFloats state;
  private final DeviceBFloat16s queries;
  private final DeviceFloats attended;
  private final DeviceFloats gated;

  Decoding(Model model) {
    this.model = model;
    this.config = model.config;
    this.kernels = DecodingKernels.on(model.stream);
    this.attention = new OneQuery(model);
    this.position = model.keep(model.stream.ints(1));
    this.logits = model.keep(model.stream.floats(config.vocabulary()));
    this.state = model.keep(model.stream.floats(config.width()));
    this.queries = model.bfloat16s(config.heads(), 1, config.headWidth());
    this.attended = model.keep(model.stream.floats((long) config.heads() * config.headWidth()));
    this.gated = model.keep(model.stream.floats(config.inner()));
  }

  void queueStep() {
    Launch pairsOfStates = Launch.grid(config.width() / 2);
    for (Model.Layer layer : model.layers) {
      kernels.toHeads(
          Launch.grid(config.allHeads() * config.headWidth() / 2),
          state,
          layer.attentionGains,
          config.epsilon(),
          layer.toHeads,
          position,
          queries,
          layer.keys,
          layer.values,
          model.turns);
      attention.queue(position, queries, layer, attended);
      kernels.addProjection(pairsOfStates, attended, layer.fromHeads, state);
      kernels.gate(
          Launch.grid(config.inner()),
          state,
          layer.feedGains,
          config.epsilon(),
          layer.gate,
          layer.up,
          gated);
      kernels.addProjection(pairsOfStates, gated, layer.down, state);
    }
    queueChoice(state);
  }

  /** Moves the position on, to the likeliest token after the one whose state is {@code last}. */
  void queueChoice(DeviceFloats last) {
    kernels.score(
        Launch.grid((config.vocabulary() + 1) / 2),
        last,
        model.lastGains,
        config.epsilon(),
        model.scoring,
        logits);
    kernels.choose(Launch.grid(1), logits, model.embeddings, position, model.tokens, state);
  }

  private record Sums(float first, float second, float squares) {
    Sums plus(Sums other) {
      return new Sums(first + other.first, second + other.second, squares + other.squares);
    }

    /** A norm only scales its input, so it can come after the products. */
    Sums normalised(int length, float epsilon) {
      float scale = FloatMath.rsqrt(squares / length + epsilon);
      return new Sums(first * scale, second * scale, length);
    }
  }

  /** The block's threads multiply two rows of weights by {@code x}, and by any gains. */
  private static Sums products(
      BFloat16[] one, BFloat16[] other, float[] x, BFloat16[] gains, boolean hasGains) {
    Sums sums = new Sums(0, 0, 0);
    for (@Unroll(4) int i = ThreadIdx.x() * RUN; i <= x.length - RUN; i += BlockDim.x() * RUN) {
      BFloat16x8 a = BFloat16x8.load(one, i);
      BFloat16x8 b = BFloat16x8.load(other, i);
      BFloat16x8 gain = hasGains ? BFloat16x8.load(gains, i) : a;
      Float4 low = Float4.load(x, i);
      Float4 high = Float4.load(x, i + 4);
      float[] inputs = {low.x(), low.y(), low.z(), low.w(), high.x(), high.y(), high.z(), high.w()};
      for (@Unroll int k = 0; k < RUN; k++) {
        float v = hasGains ? inputs[k] * gain.get(k).toFloat() : inputs[k];
        sums =
            sums.plus(
                new Sums(a.get(k).toFloat() * v, b.get(k).toFloat() * v, inputs[k] * inputs[k]));
      }
    }
    return BlockDim.x() == Warp.SIZE
        ? Warp.reduce(sums, Sums::plus)
        : Block.reduce(sums, Sums::plus);
  }

  @GpuKernel(block = Warp.SIZE, blocksPerMultiprocessor = RESIDENT_WARPS, math = MathMode.FAST)
  static void toHeads(
      float[] x,
      BFloat16[] gains,
      float epsilon,
      BFloat16[][] weights,
      int[] position,
      BFloat16[][][] queries,
      BFloat16[][][] keys,
      BFloat16[][][] values,
      float[][] turns) {
    Heads heads = new Heads(queries, keys, values, turns);
    int at = position[0];
    int row = heads.firstOutput(BlockIdx.x());
    Sums sums =
        products(weights[row], weights[row + heads.pairs()], x, gains, true)
            .normalised(x.length, epsilon);
    if (ThreadIdx.x() == 0) {
      heads.put(BlockIdx.x(), at, 0, sums.first, sums.second);
    }
  }

  @GpuKernel(
      block = 2 * Warp.SIZE,
      blocksPerMultiprocessor = RESIDENT_WARPS / 2,
      math = MathMode.FAST)
  static void addProjection(float[] x, BFloat16[][] weights, float[] state) {
    int row = 2 * BlockIdx.x();
    float old = ThreadIdx.x() < 2 ? state[row + ThreadIdx.x()] : 0;
    Sums sums = products(weights[row], weights[row + 1], x, weights[row], false);
    if (ThreadIdx.x() < 2) {
      state[row + ThreadIdx.x()] = old + (ThreadIdx.x() == 0 ? sums.first : sums.second);
    }
  }

  @GpuKernel(block = Warp.SIZE, blocksPerMultiprocessor = RESIDENT_WARPS, math = MathMode.FAST)
  static void gate(
      float[] x, BFloat16[] gains, float epsilon, BFloat16[][] gate, BFloat16[][] up, float[] out) {
    int row = BlockIdx.x();
    Sums sums = products(gate[row], up[row], x, gains, true).normalised(x.length, epsilon);
    if (ThreadIdx.x() == 0) {
      out[row] = Prefill.gated(sums.first, sums.second);
    }
  }

  @GpuKernel(block = Warp.SIZE, blocksPerMultiprocessor = RESIDENT_WARPS, math = MathMode.FAST)
  static void score(
      float[] x, BFloat16[] gains, float epsilon, BFloat16[][] weights, float[] logits) {
    int row = 2 * BlockIdx.x();
    int next = Math.min(row + 1, weights.length - 1);
    Sums sums = products(weights[row], weights[next], x, gains, true).normalised(x.length, epsilon);
    if (ThreadIdx.x() == 0) {
      logits[row] = sums.first;
      logits[next] = sums.second;
    }
  }

  private record Candidate(float logit, int token) {
    Candidate better(Candidate other) {
      return other.logit > logit || (other.logit == logit && other.token < token) ? other : this;
    }
  }

  @GpuKernel(block = WIDE_BLOCK)
  static void choose(
      float[] logits, BFloat16[][] embeddings, int[] position, int[] tokens, float[] state) {
    Candidate best = new Candidate(Float.NEGATIVE_INFINITY, 0);
    for (@Unroll(16) int token = ThreadIdx.x(); token < logits.length; token += WIDE_BLOCK) {
      best = best.better(new Candidate(logits[token], token));
    }
    int chosen = Block.reduce(best, Candidate::better).token;
    for (int i = ThreadIdx.x(); i < state.length; i += WIDE_BLOCK) {
      state[i] = embeddings[chosen][i].toFloat();
    }
    if (ThreadIdx.x() == 0) {
      tokens[++position[0]] = chosen;
    }
  }
}
