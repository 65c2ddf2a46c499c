package dev.warpbean.examples.llama;

import dev.warpbean.examples.Devices;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Stream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Continues a prompt with the likeliest tokens of a Llama model whose weights are bf16. */
public final class Llama implements AutoCloseable {
  private static final String USAGE =
      "Usage: java -Dprompt=1,2,3 Llama --in=FOLDER, with a prompt's token ids. The folder has"
          + " config.json and the safetensors files.";
  private static final int NEW_TOKENS = 32;

  /** A grid has no more rows of tiles, and the prompt's numbers are counted in ints. */
  private static final int LONGEST_CONTEXT = 1 << 17;

  private final Model model;
  private final Prefill prefill;
  private final Decoding decoding;
  private final Graph step;
  private int length;

  /** Where the weights come from. */
  public interface Tensors {
    /** Fills the array with the tensor that transformers names so. */
    void copy(String name, DeviceBFloat16s target) throws IOException;
  }

  /** {@code context} is the most tokens that it can hold, the new ones included. */
  public Llama(Stream stream, Config config, Tensors tensors, int context) throws IOException {
    if (context < 2 || context > LONGEST_CONTEXT) {
      throw new IllegalArgumentException(
          "The context must be 2 to " + LONGEST_CONTEXT + " tokens.");
    }
    this.model = new Model(stream, config, context);
    try {
      model.read(tensors);
      this.prefill = new Prefill(model);
      this.decoding = new Decoding(model);
      this.step = stream.capture(decoding::queueStep);
    } catch (IOException | RuntimeException e) {
      model.close();
      throw e;
    }
  }

  /** Of a folder as transformers saves it. */
  public static Llama read(Stream stream, Path folder, int context) throws IOException {
    return new Llama(
        stream, Config.read(folder.resolve("config.json")), new Safetensors(folder), context);
  }

  /** Starts anew. Queues the prompt, and the choice of the first token after it. */
  public void prompt(int... tokens) {
    int vocabulary = model.config.vocabulary();
    if (tokens.length == 0
        || tokens.length >= model.context
        || IntStream.of(tokens).anyMatch(token -> token < 0 || token >= vocabulary)) {
      throw new IllegalArgumentException(
          "A prompt is 1 to "
              + (model.context - 1)
              + " tokens, each from 0 to "
              + (vocabulary - 1)
              + ".");
    }
    model.tokens.slice(0, tokens.length).copyFrom(tokens);
    decoding.position.fill(tokens.length - 1);
    decoding.queueChoice(prefill.queue(tokens.length));
    length = tokens.length + 1;
  }

  /** Queues the choice of one more token. */
  public void next() {
    if (length == 0 || length == model.context) {
      throw new IllegalStateException(
          length == 0 ? "There is no prompt yet." : "The context is full.");
    }
    step.replay();
    length++;
  }

  /** The prompt, and all that has been chosen. */
  public int[] tokens() {
    return model.tokens.slice(0, length).toArray();
  }

  /** What the last token was chosen by. */
  public float[] logits() {
    return decoding.logits.toArray();
  }

  @Override
  public void close() {
    step.close();
    model.close();
  }

  public static void main(String[] args) throws IOException {
    String folder =
        Arrays.stream(args)
            .filter(arg -> arg.matches("--in=.+"))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException(USAGE));
    String ids = System.getProperty("prompt", "").strip();
    String[] words = ids.split("[\\s,]+", -1);
    if (!Arrays.stream(words).allMatch(word -> word.matches("[0-9]{1,9}"))) {
      throw new IllegalArgumentException(USAGE);
    }
    int[] prompt = Arrays.stream(words).mapToInt(Integer::parseInt).toArray();
    try (Device device = Devices.open(Decoding.class);
        Llama llama =
            read(
                device.defaultStream(),
                Path.of(folder.substring("--in=".length())),
                prompt.length + NEW_TOKENS)) {
      llama.prompt(prompt);
      for (int i = 1; i < NEW_TOKENS; i++) {
        llama.next();
      }
      System.out.println(
          IntStream.of(llama.tokens())
              .skip(prompt.length)
              .mapToObj(String::valueOf)
              .collect(Collectors.joining(" ")));
    }
  }
}
