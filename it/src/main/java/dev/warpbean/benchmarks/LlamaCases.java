package dev.warpbean.benchmarks;

import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.examples.llama.Config;
import dev.warpbean.examples.llama.Llama;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;

/** The Llama example, with random weights in the shapes of Llama 3.2 1B. */
final class LlamaCases {
  private static final String CONFIG =
      """
      {"model_type": "llama", "num_hidden_layers": 16, "hidden_size": 2048, "intermediate_size": 8192,
       "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256, "rms_norm_eps": 1e-5,
       "rope_theta": 500000.0, "tie_word_embeddings": true}
      """;
  private static final int PROMPT = 2048;
  private static final int STEPS = 128;

  private LlamaCases() {}

  static void run(Contest contest, Torch torch) {
    Stream stream = contest.stream;
    Config config = Config.parse(CONFIG);
    TileWorkloadsKernels kernels = TileWorkloadsKernels.on(stream);
    AtomicLong weights = new AtomicLong();
    Llama.Tensors random =
        (name, target) ->
            kernels.randomise(
                Launch.over(target.length()),
                target.reshape(target.length()),
                name.contains("norm") ? 1 : 0.035f,
                weights.addAndGet(target.length()));
    try (Llama llama = new Llama(stream, config, random, PROMPT + STEPS + 1)) {
      int[] prompt = new SplittableRandom(1).ints(PROMPT, 0, config.vocabulary()).toArray();
      contest.timeAgainst(
          Group.LLAMA,
          new Label("prefill", PROMPT + " tokens"),
          () -> llama.prompt(prompt),
          "eager PyTorch",
          torch.rival("prefill", "[" + CONFIG + ", " + PROMPT + "]"));

      // A copy of half the weights' bytes moves as many as a step must read.
      DeviceBytes from = contest.keep(stream.bytes(weights.get()));
      DeviceBytes to = contest.keep(stream.bytes(weights.get()));
      for (int length : List.of(STEPS, PROMPT)) {
        int[] start = Arrays.copyOf(prompt, length);
        double[] millis =
            Samples.medians(
                1,
                5,
                () -> {
                  llama.prompt(start);
                  return contest.sample(llama::next, STEPS - 1);
                },
                () -> contest.sample(() -> stream.copy(from, to), 10));
        contest.results.add(
            Group.LLAMA,
            new Label("decoding a token", STEPS + " after " + length),
            millis[0],
            "the weights' bytes",
            millis[1],
            "ms");
      }
      for (float logit : llama.logits()) {
        if (!Float.isFinite(logit)) {
          throw new IllegalStateException("A logit is " + logit + ".");
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
