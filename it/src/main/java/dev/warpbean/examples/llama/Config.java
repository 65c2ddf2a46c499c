package dev.warpbean.examples.llama;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A model's sizes, as its {@code config.json} gives them.
 *
 * @param width of a token's state
 * @param inner of the feed-forward layers
 * @param frequencies for each pair of a head's numbers, the angle that it turns by with each token
 */
public record Config(
    int layers,
    int width,
    int inner,
    int heads,
    int keyHeads,
    int headWidth,
    int vocabulary,
    float epsilon,
    boolean tiesEmbeddings,
    List<Double> frequencies) {
  static final int MOST_HEADS_FOR_A_KEY = 16;

  public Config {
    if (headWidth != 64 && headWidth != 128) {
      throw new IllegalArgumentException("its heads are " + headWidth + " wide, and not 64 or 128");
    } else if (IntStream.of(layers, width, inner, heads, keyHeads, vocabulary)
            .anyMatch(size -> size < 1)
        || heads % keyHeads != 0) {
      throw new IllegalArgumentException(
          "a size is not positive, or the heads do not share the keys evenly");
    } else if (heads / keyHeads > MOST_HEADS_FOR_A_KEY) {
      throw new IllegalArgumentException(
          "more than " + MOST_HEADS_FOR_A_KEY + " heads share a key");
    } else if (width % 8 != 0 || inner % 8 != 0) {
      throw new IllegalArgumentException(
          "hidden_size and intermediate_size are not both multiples of 8");
    }
  }

  public static Config read(Path file) throws IOException {
    try {
      return parse(Files.readString(file));
    } catch (JsonParseException
        | IllegalArgumentException
        | IllegalStateException
        | UnsupportedOperationException e) {
      throw new IOException("Cannot run the model of " + file + ": " + e.getMessage(), e);
    }
  }

  public static Config parse(String text) {
    JsonObject json = JsonParser.parseString(text).getAsJsonObject();
    if (!text(json, "model_type", "").equals("llama")
        || !text(json, "hidden_act", "silu").equals("silu")) {
      throw new IllegalArgumentException("it is not a Llama");
    } else if (text(json, "attention_bias", "").equals("true")
        || text(json, "mlp_bias", "").equals("true")) {
      throw new IllegalArgumentException("it has biases");
    }
    int width = (int) number(json, "hidden_size");
    int heads = (int) number(json, "num_attention_heads");
    int headWidth =
        has(json, "head_dim") ? (int) number(json, "head_dim") : width / Math.max(1, heads);
    return new Config(
        (int) number(json, "num_hidden_layers"),
        width,
        (int) number(json, "intermediate_size"),
        heads,
        has(json, "num_key_value_heads") ? (int) number(json, "num_key_value_heads") : heads,
        headWidth,
        (int) number(json, "vocab_size"),
        (float) number(json, "rms_norm_eps"),
        text(json, "tie_word_embeddings", "").equals("true"),
        IntStream.range(0, Math.min(headWidth, 128) / 2)
            .mapToObj(pair -> frequency(json, 2.0 * pair / headWidth))
            .toList());
  }

  /** Version 5 of transformers moved these settings into {@code rope_parameters}. */
  private static double frequency(JsonObject json, double exponent) {
    JsonObject rope =
        has(json, "rope_parameters")
            ? json.get("rope_parameters").getAsJsonObject()
            : has(json, "rope_scaling")
                ? json.get("rope_scaling").getAsJsonObject()
                : new JsonObject();
    double base =
        has(rope, "rope_theta")
            ? number(rope, "rope_theta")
            : has(json, "rope_theta") ? number(json, "rope_theta") : 10_000;
    double plain = Math.pow(base, -exponent);
    String kind = text(rope, "rope_type", text(rope, "type", "default"));
    if (kind.equals("default")) {
      return plain;
    } else if (!kind.equals("llama3")) {
      throw new IllegalArgumentException("its positions are scaled by " + kind);
    }
    // Pairs that made few turns in training are slowed down, and those that made many are not.
    double turns = number(rope, "original_max_position_embeddings") * plain / (2 * Math.PI);
    double few = number(rope, "low_freq_factor");
    double kept =
        Math.max(0, Math.min(1, (turns - few) / (number(rope, "high_freq_factor") - few)));
    return plain * (kept + (1 - kept) / number(rope, "factor"));
  }

  private static boolean has(JsonObject json, String key) {
    return json.has(key) && !json.get(key).isJsonNull();
  }

  private static String text(JsonObject json, String key, String absent) {
    return has(json, key) ? json.get(key).getAsString() : absent;
  }

  private static double number(JsonObject json, String key) {
    if (!has(json, key)) {
      throw new IllegalArgumentException("it has no " + key);
    }
    return json.get(key).getAsDouble();
  }

  /** The queries', keys' and values' together. */
  int allHeads() {
    return heads + 2 * keyHeads;
  }
}
