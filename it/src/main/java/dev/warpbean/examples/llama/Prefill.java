package dev.warpbean.examples.llama;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuTiles;
import dev.warpbean.MathMode;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.FloatMath;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.Tile;
import dev.warpbean.examples.Attention;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;

/** Takes a whole prompt through the layers at once, with products on the tensor cores. */
final class Prefill {
  private static final int ROWS = 128;
  private static final int COLUMNS = 256;
  private static final int STEP = 64;
  private static final int PART_OF_A_ROW = 2048;

  private final Model model;
  private final Config config;
  private final PrefillKernels kernels;
  private final DeviceFloats states;
  private final DeviceBFloat16s normalised;
  private final DeviceBFloat16s projected;
  private final DeviceBFloat16s queries;
  private final DeviceBFloat16s attended;
  private final DeviceBFloat16s gated;

  Prefill(Model model) {
    this.model = model;
    this.config = model.config;
    this.kernels = PrefillKernels.on(model.stream);
    this.states = model.keep(model.stream.floats(model.context, config.width()));
    this.normalised = model.bfloat16s(model.context, config.width());
    this.projected = model.bfloat16s(model.context, (long) config.allHeads() * config.headWidth());
    this.queries = model.bfloat16s(config.heads(), model.context, config.headWidth());
    this.attended = model.bfloat16s(model.context, (long) config.heads() * config.headWidth());
    this.gated = model.bfloat16s(model.context, config.inner());
  }

  /**
   * Queues the model's first {@code count} tokens, and gives the array for the last one's state.
   */
  DeviceFloats queue(int count) {
    DeviceFloats x = states.slice(0, count);
    DeviceBFloat16s input = normalised.slice(0, count);
    DeviceBFloat16s mixed = projected.slice(0, count);
    DeviceBFloat16s heads = attended.slice(0, count);
    DeviceBFloat16s inner = gated.slice(0, count);
    int outputs = config.allHeads() * config.headWidth();
    Launch byHead = Launch.grid(toCover(count, Attention.STEP), config.heads());
    kernels.embed(Launch.over((long) count * config.width()), model.tokens, model.embeddings, x);
    for (Model.Layer layer : model.layers) {
      kernels.normalise(Launch.grid(count), x, layer.attentionGains, input, config.epsilon());
      kernels.project(blocks(count, outputs, COLUMNS), input, layer.toHeads, mixed);
      kernels.turn(
          Launch.over((long) count * outputs / 2),
          mixed,
          queries,
          layer.keys,
          layer.values,
          model.turns);
      if (config.headWidth() == 64) {
        kernels.attend64(byHead, queries, layer.keys, layer.values, heads);
      } else {
        kernels.attend128(byHead, queries, layer.keys, layer.values, heads);
      }
      kernels.addProjection(blocks(count, config.width(), COLUMNS), heads, layer.fromHeads, x);
      kernels.normalise(Launch.grid(count), x, layer.feedGains, input, config.epsilon());
      kernels.gate(blocks(count, config.inner(), COLUMNS / 2), input, layer.gate, layer.up, inner);
      kernels.addProjection(blocks(count, config.width(), COLUMNS), inner, layer.down, x);
    }
    return x.slice(count - 1, count).reshape(config.width());
  }

  private static Launch blocks(int tokens, int outputs, int outputsInBlock) {
    return Launch.grid(toCover(outputs, outputsInBlock), toCover(tokens, ROWS));
  }

  static int toCover(int length, int step) {
    return (length + step - 1) / step;
  }

  @GpuKernel
  static void embed(int[] tokens, BFloat16[][] embeddings, float[][] x) {
    int width = x[0].length;
    int token = GlobalIdx.x() / width;
    int i = GlobalIdx.x() % width;
    if (token < x.length) {
      x[token][i] = embeddings[tokens[token]][i].toFloat();
    }
  }

  @GpuTiles
  static void normalise(float[][] x, BFloat16[] gains, BFloat16[][] out, float epsilon) {
    int row = BlockIdx.x();
    var squares = Tile.floats(1, PART_OF_A_ROW);
    for (int i = 0; i < gains.length; i += PART_OF_A_ROW) {
      squares = squares.map(Tile.load(x, row, i, 1, PART_OF_A_ROW), (sum, v) -> sum + v * v);
    }
    var scale =
        squares.reduceRows(Float::sum).map(sum -> FloatMath.rsqrt(sum / gains.length + epsilon));
    for (int i = 0; i < gains.length; i += PART_OF_A_ROW) {
      Tile.load(x, row, i, 1, PART_OF_A_ROW)
          .map(scale, (v, s) -> v * s)
          .map(Tile.load(gains, i, PART_OF_A_ROW), (v, gain) -> v * gain.toFloat())
          .store(out, row, i);
    }
  }

  /** This block's part of {@code x} times the transposed weights, added to {@code start}. */
  private static Tile<Float> product(BFloat16[][] x, BFloat16[][] weights, Tile<Float> start) {
    var sum = start;
    for (int k = 0; k < x[0].length; k += STEP) {
      sum =
          Tile.load(x, BlockIdx.y() * ROWS, k, ROWS, STEP)
              .matmul(
                  Tile.load(weights, BlockIdx.x() * COLUMNS, k, COLUMNS, STEP).transpose(), sum);
    }
    return sum;
  }

  @GpuTiles
  static void project(BFloat16[][] x, BFloat16[][] weights, BFloat16[][] out) {
    product(x, weights, Tile.floats(ROWS, COLUMNS))
        .store(out, BlockIdx.y() * ROWS, BlockIdx.x() * COLUMNS);
  }

  @GpuTiles
  static void addProjection(BFloat16[][] x, BFloat16[][] weights, float[][] states) {
    int row = BlockIdx.y() * ROWS;
    int column = BlockIdx.x() * COLUMNS;
    product(x, weights, Tile.load(states, row, column, ROWS, COLUMNS)).store(states, row, column);
  }

  @GpuTiles(math = MathMode.FAST)
  static void gate(BFloat16[][] x, BFloat16[][] gate, BFloat16[][] up, BFloat16[][] out) {
    int columns = COLUMNS / 2;
    int row = BlockIdx.y() * ROWS;
    int column = BlockIdx.x() * columns;
    var gates = Tile.floats(ROWS, columns);
    var ups = Tile.floats(ROWS, columns);
    for (int k = 0; k < x[0].length; k += STEP) {
      var input = Tile.load(x, row, k, ROWS, STEP);
      gates = input.matmul(Tile.load(gate, column, k, columns, STEP).transpose(), gates);
      ups = input.matmul(Tile.load(up, column, k, columns, STEP).transpose(), ups);
    }
    gates.map(ups, Prefill::gated).store(out, row, column);
  }

  static float gated(float gate, float up) {
    return gate / (1 + FloatMath.exp(-gate)) * up;
  }

  @GpuKernel
  static void turn(
      BFloat16[][] mixed,
      BFloat16[][][] queries,
      BFloat16[][][] keys,
      BFloat16[][][] values,
      float[][] turns) {
    Heads heads = new Heads(queries, keys, values, turns);
    int pairs = mixed[0].length / 2;
    int token = GlobalIdx.x() / pairs;
    int pair = GlobalIdx.x() % pairs;
    if (token < mixed.length) {
      int first = heads.firstOutput(pair);
      heads.put(
          pair,
          token,
          token,
          mixed[token][first].toFloat(),
          mixed[token][first + heads.pairs()].toFloat());
    }
  }

  @GpuTiles(math = MathMode.FAST)
  static void attend64(
      BFloat16[][][] queries, BFloat16[][][] keys, BFloat16[][][] values, BFloat16[][] out) {
    attend(queries, keys, values, out, 64);
  }

  @GpuTiles(math = MathMode.FAST)
  static void attend128(
      BFloat16[][][] queries, BFloat16[][][] keys, BFloat16[][][] values, BFloat16[][] out) {
    attend(queries, keys, values, out, 128);
  }

  private static void attend(
      BFloat16[][][] queries,
      BFloat16[][][] keys,
      BFloat16[][][] values,
      BFloat16[][] out,
      int width) {
    int head = BlockIdx.y();
    int shared = head / (queries.length / keys.length);
    int row = (GridDim.x() - 1 - BlockIdx.x()) * Attention.STEP;
    var own = Tile.load(queries[head], row, 0, Attention.STEP, width);
    Attention.attention(own, keys[shared], values[shared], row).store(out, row, head * width);
  }
}
