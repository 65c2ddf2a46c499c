package dev.warpbean.examples.llama;

import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Stream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The arrays that prefill and decoding share: the weights, and what the tokens so far have left.
 */
final class Model implements AutoCloseable {
  private final List<DeviceArray<?>> arrays = new ArrayList<>();

  final Stream stream;
  final Config config;
  final int context;
  final List<Layer> layers = new ArrayList<>();
  final DeviceBFloat16s embeddings;
  final DeviceBFloat16s lastGains;
  final DeviceBFloat16s scoring;
  final DeviceInts tokens;

  /** [position][a cosine for each pair, and then a sine]. */
  final DeviceFloats turns;

  /** A matrix has a row for each output. */
  final class Layer {
    final DeviceBFloat16s attentionGains = bfloat16s(config.width());
    final DeviceBFloat16s toHeads =
        bfloat16s((long) config.allHeads() * config.headWidth(), config.width());
    final DeviceBFloat16s fromHeads =
        bfloat16s(config.width(), (long) config.heads() * config.headWidth());
    final DeviceBFloat16s feedGains = bfloat16s(config.width());
    final DeviceBFloat16s gate = bfloat16s(config.inner(), config.width());
    final DeviceBFloat16s up = bfloat16s(config.inner(), config.width());
    final DeviceBFloat16s down = bfloat16s(config.width(), config.inner());
    final DeviceBFloat16s keys = bfloat16s(config.keyHeads(), context, config.headWidth());
    final DeviceBFloat16s values = bfloat16s(config.keyHeads(), context, config.headWidth());

    private void read(Llama.Tensors tensors, String prefix) throws IOException {
      long firstKey = (long) config.heads() * config.headWidth();
      long firstValue = firstKey + (long) config.keyHeads() * config.headWidth();
      tensors.copy(prefix + "input_layernorm.weight", attentionGains);
      tensors.copy(prefix + "self_attn.q_proj.weight", toHeads.slice(0, firstKey));
      tensors.copy(prefix + "self_attn.k_proj.weight", toHeads.slice(firstKey, firstValue));
      tensors.copy(
          prefix + "self_attn.v_proj.weight", toHeads.slice(firstValue, toHeads.shape()[0]));
      tensors.copy(prefix + "self_attn.o_proj.weight", fromHeads);
      tensors.copy(prefix + "post_attention_layernorm.weight", feedGains);
      tensors.copy(prefix + "mlp.gate_proj.weight", gate);
      tensors.copy(prefix + "mlp.up_proj.weight", up);
      tensors.copy(prefix + "mlp.down_proj.weight", down);
    }
  }

  Model(Stream stream, Config config, int context) {
    this.stream = stream;
    this.config = config;
    this.context = context;
    this.embeddings = bfloat16s(config.vocabulary(), config.width());
    this.lastGains = bfloat16s(config.width());
    this.scoring =
        config.tiesEmbeddings() ? embeddings : bfloat16s(config.vocabulary(), config.width());
    this.tokens = keep(stream.ints(context));

    int pairs = config.headWidth() / 2;
    float[][] table = new float[context][2 * pairs];
    for (int position = 0; position < context; position++) {
      for (int pair = 0; pair < pairs; pair++) {
        double angle = position * config.frequencies().get(pair);
        table[position][pair] = (float) Math.cos(angle);
        table[position][pairs + pair] = (float) Math.sin(angle);
      }
    }
    this.turns = keep(stream.copyOf(table));
  }

  void read(Llama.Tensors tensors) throws IOException {
    tensors.copy("model.embed_tokens.weight", embeddings);
    tensors.copy("model.norm.weight", lastGains);
    if (!config.tiesEmbeddings()) {
      tensors.copy("lm_head.weight", scoring);
    }
    for (int i = 0; i < config.layers(); i++) {
      layers.add(new Layer());
      layers.get(i).read(tensors, "model.layers." + i + ".");
    }
  }

  DeviceBFloat16s bfloat16s(long... shape) {
    return keep(stream.bfloat16s(shape));
  }

  /** It is closed with the model. */
  <A extends DeviceArray<?>> A keep(A array) {
    arrays.add(array);
    return array;
  }

  @Override
  public void close() {
    arrays.forEach(DeviceArray::close);
  }
}
