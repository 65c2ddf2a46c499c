package dev.warpbean.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.function.DoubleSupplier;

/** The rivals in PyTorch. {@code torch-rivals.py} times one whenever it is its turn. */
final class Torch implements AutoCloseable {
  private final Process python;
  private final Writer requests;
  private final BufferedReader answers;

  Torch(Path script) {
    try {
      python =
          new ProcessBuilder("python3", script.toString())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "These rivals need python3, with PyTorch and transformers.", e);
    }
    requests = python.outputWriter(UTF_8);
    answers = python.inputReader(UTF_8);
  }

  /** Gives milliseconds. The request is a function of the script, and its arguments as JSON. */
  DoubleSupplier rival(String function, Object arguments) {
    return () -> {
      try {
        requests.write(function + " " + arguments.toString().replace('\n', ' ') + "\n");
        requests.flush();
        String millis = answers.readLine();
        if (millis == null) {
          throw new IOException("Python has ended, for the reason above.");
        }
        return Double.parseDouble(millis);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }

  @Override
  public void close() {
    python.destroy();
  }
}
