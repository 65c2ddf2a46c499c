package dev.warpbean.benchmarks;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceArray;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs the benchmarks, prints their table and writes it as JSON. A wrong result ends the run. */
public final class Benchmark {
  private static final List<String> USUAL =
      List.of("start", "memory", "matrix", "compute", "patterns", "host", "copies", "jvm");

  private final Results results = new Results();
  private final List<DeviceArray<?>> kept = new ArrayList<>();
  private final Path library;
  private String card = "none";

  private Benchmark(Path library) {
    this.library = library;
  }

  /**
   * Takes the library that was built from {@code baselines.cu}, the JSON file, and the parts to
   * run. With none it runs all but {@code javac}, which needs a JDK and no GPU.
   */
  public static void main(String[] args) throws IOException {
    Benchmark benchmark = new Benchmark(Path.of(args[0]).toAbsolutePath());
    try {
      (args.length > 2 ? List.of(args).subList(2, args.length) : USUAL).forEach(benchmark::run);
    } finally {
      System.out.println(
          "GPU: "
              + benchmark.card
              + "; JDK "
              + Runtime.version()
              + "\n"
              + benchmark.results.table());
    }
    Files.writeString(Path.of(args[1]), benchmark.results.json(benchmark.card));
  }

  private void run(String part) {
    switch (part) {
      case "start" -> ProcessCases.start(results);
      case "memory" -> onGpu(contest -> new MemoryCases(contest).run());
      case "matrix" -> onGpu(MatrixCases::run);
      case "compute" -> onGpu(contest -> new ComputeCases(contest).run());
      case "patterns" -> onGpu(contest -> new PatternCases(contest).run());
      case "host" -> onGpu(contest -> new HostCases(contest).run());
      case "copies" -> onGpu(CopyCases::run);
      case "jvm" -> JvmCases.run(results);
      case "javac" -> ProcessCases.javac(results);
      default ->
          throw new IllegalArgumentException(
              "There is no part " + part + ", only javac and " + USUAL + ".");
    }
  }

  /** Closing the device frees the part's arrays. */
  private void onGpu(Consumer<Contest> part) {
    System.load(library.toString());
    try (Device device = Device.cuda(0)) {
      card = device.name();
      part.accept(new Contest(device.defaultStream(), results, kept));
    }
  }
}
