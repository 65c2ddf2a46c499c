package dev.warpbean.examples.llama;

import static dev.warpbean.examples.Attention.LOG2_E;
import static dev.warpbean.examples.Attention.STEP;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuTiles;
import dev.warpbean.MathMode;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Tile;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Launch;

/**
 * Attention for one token. Its few heads would leave most of a GPU idle, so each step of keys gets
 * a block of its own, and a second kernel joins their sums.
 */
final class OneQuery {
  private static final int JOINING_BLOCK = 8 * Warp.SIZE;

  private final Config config;
  private final OneQueryKernels kernels;
  private final int steps;

  /** [step, and then key head][head of that key][its width]. */
  private final DeviceFloats sums;

  /** Likewise, but of the greatest score and the total of the weights. */
  private final DeviceFloats scales;

  OneQuery(Model model) {
    this.config = model.config;
    this.kernels = OneQueryKernels.on(model.stream);
    this.steps = Prefill.toCover(model.context, STEP);
    long parts = (long) steps * config.keyHeads();
    int sharing = config.heads() / config.keyHeads();
    this.sums = model.keep(model.stream.floats(parts, sharing, config.headWidth()));
    this.scales = model.keep(model.stream.floats(parts, sharing, 2));
  }

  void queue(DeviceInts position, DeviceBFloat16s queries, Model.Layer layer, DeviceFloats out) {
    int width = config.headWidth();
    DeviceBFloat16s grouped =
        queries.reshape(config.keyHeads(), config.heads() / config.keyHeads(), width);
    Launch parts = Launch.grid(config.keyHeads(), steps);
    if (width == 64) {
      kernels.attend64(parts, position, grouped, layer.keys, layer.values, sums, scales);
    } else {
      kernels.attend128(parts, position, grouped, layer.keys, layer.values, sums, scales);
    }
    kernels.join(
        Launch.grid(width * Warp.SIZE / JOINING_BLOCK, config.heads()),
        position,
        sums.reshape(steps, config.heads(), width),
        scales.reshape(steps, config.heads(), 2),
        out.reshape(config.heads(), width));
  }

  @GpuTiles(math = MathMode.FAST)
  static void attend64(
      int[] position,
      BFloat16[][][] queries,
      BFloat16[][][] keys,
      BFloat16[][][] values,
      float[][][] sums,
      float[][][] scales) {
    attend(position[0], queries, keys, values, sums, scales, 64);
  }

  @GpuTiles(math = MathMode.FAST)
  static void attend128(
      int[] position,
      BFloat16[][][] queries,
      BFloat16[][][] keys,
      BFloat16[][][] values,
      float[][][] sums,
      float[][][] scales) {
    attend(position[0], queries, keys, values, sums, scales, 128);
  }

  /** The heads that share their keys are the rows of one tile. */
  private static void attend(
      int position,
      BFloat16[][][] queries,
      BFloat16[][][] keys,
      BFloat16[][][] values,
      float[][][] sums,
      float[][][] scales,
      int width) {
    int shared = BlockIdx.x();
    int first = BlockIdx.y() * STEP;
    if (first > position) {
      return;
    }
    float scale = LOG2_E * FloatMath.rsqrt(width);
    var scores =
        Tile.load(queries[shared], 0, 0, Config.MOST_HEADS_FOR_A_KEY, width)
            .matmul(
                Tile.load(keys[shared], first, 0, STEP, width).transpose(),
                Tile.floats(Config.MOST_HEADS_FOR_A_KEY, STEP))
            .mapIndexed((s, r, c) -> c <= position - first ? s * scale : Float.NEGATIVE_INFINITY);
    var most = scores.reduceRows(Math::max);
    var weights = scores.map(most, (s, m) -> FloatMath.exp2(s - m));
    var sum =
        weights
            .toBFloat16s()
            .matmul(
                Tile.load(values[shared], first, 0, STEP, width),
                Tile.floats(Config.MOST_HEADS_FOR_A_KEY, width));
    int part = BlockIdx.y() * GridDim.x() + shared;
    sum.store(sums[part], 0, 0);
    most.store(scales[part], 0, 0);
    weights.reduceRows(Float::sum).store(scales[part], 0, 1);
  }

  /** Its weights are 2 to the power of each score less {@code most}. */
  private record Part(float most, float total, float sum) {
    Part plus(Part other) {
      float both = Math.max(most, other.most);
      float fade = FloatMath.exp2(most - both);
      float otherFade = FloatMath.exp2(other.most - both);
      return new Part(
          both, total * fade + other.total * otherFade, sum * fade + other.sum * otherFade);
    }
  }

  /** A warp makes one number of one head. */
  @GpuKernel(block = JOINING_BLOCK, math = MathMode.FAST)
  static void join(int[] position, float[][][] sums, float[][][] scales, float[][] out) {
    int head = BlockIdx.y();
    int column = GlobalIdx.x() / Warp.SIZE;
    int lane = ThreadIdx.x() % Warp.SIZE;
    Part own = new Part(-Float.MAX_VALUE, 0, 0);
    for (int step = lane; step <= position[0] / STEP; step += Warp.SIZE) {
      float[] scale = scales[step][head];
      own = own.plus(new Part(scale[0], scale[1], sums[step][head][column]));
    }
    Part all = Warp.reduce(own, Part::plus);
    if (lane == 0) {
      out[head][column] = all.sum / all.total;
    }
  }
}
