package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import dev.warpbean.Tools;
import dev.warpbean.examples.llama.Llama;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks the Llama example against transformers, on a tiny model that {@code llama-reference} has
 * saved. {@code -Dllama.folder} names another.
 */
class LlamaTest extends OnDevice {
  /**
   * Of the logits' spread. The example rounds to bf16 between its steps, and the reference does
   * not.
   */
  private static final double TOLERANCE = 0.03;

  @TempDir Path folder;

  static final class Reference {
    int[] tokens;
    float[][] logits;
  }

  @BeforeEach
  void copyTheTinyModel() throws IOException {
    Tools.copyResources(
        folder, "llama/config.json", "llama/model.safetensors", "llama/reference.json");
  }

  @Test
  void prefillAndDecodingGiveTheLogitsOfTransformers() throws IOException {
    Path model = Path.of(System.getProperty("llama.folder", folder.toString()));
    Reference reference =
        new Gson().fromJson(Files.readString(model.resolve("reference.json")), Reference.class);
    int steps = reference.logits.length;
    try (Llama llama = Llama.read(DEVICE.defaultStream(), model, reference.tokens.length)) {
      llama.prompt(Arrays.copyOf(reference.tokens, reference.tokens.length - steps));
      for (int step = 0; step < steps; step++) {
        if (step > 0) {
          llama.next();
        }
        double error = relativeError(llama.logits(), reference.logits[step]);
        System.out.printf("Step %d differs by %.4f of the logits' size%n", step, error);
        assertThat(error).isLessThan(TOLERANCE);
      }
      assertThat(llama.tokens()).isEqualTo(reference.tokens);
      assertThatThrownBy(llama::next).hasMessage("The context is full.");
      assertThatThrownBy(() -> llama.prompt(1, -1)).hasMessageContaining("each from 0 to");
    }
  }

  private static double relativeError(float[] found, float[] expected) {
    assertThat(found).hasSameSizeAs(expected);
    return Math.sqrt(
        IntStream.range(0, found.length).mapToDouble(i -> Math.pow(found[i] - expected[i], 2)).sum()
            / IntStream.range(0, found.length).mapToDouble(i -> Math.pow(expected[i], 2)).sum());
  }

  @Test
  void aDamagedOrForeignModelIsRefusedByName() throws IOException {
    Path config = folder.resolve("config.json");
    Path weights = folder.resolve("model.safetensors");
    String settings = Files.readString(config);
    byte[] bytes = Files.readAllBytes(weights);
    Files.writeString(
        config, settings.replace("\"intermediate_size\": 72", "\"intermediate_size\": 80"));
    assertRefused("gate_proj.weight", "[72, 40]", "[80, 40]");
    Files.writeString(config, settings.replace("\"llama\"", "\"gpt2\""));
    assertRefused("config.json", "not a Llama");
    Files.writeString(config, settings.substring(0, 100));
    assertRefused("config.json");
    Files.writeString(config, settings);
    Files.write(weights, Arrays.copyOf(bytes, bytes.length - 1));
    assertRefused("model.safetensors", "cut short");
    Files.writeString(weights, "version https://git-lfs.github.com/spec/v1");
    assertRefused("model.safetensors", "not a safetensors file");
    Files.delete(weights);
    assertRefused("No safetensors file");
  }

  private void assertRefused(String... words) {
    assertThatThrownBy(() -> Llama.read(DEVICE.defaultStream(), folder, 8))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(words);
  }
}
