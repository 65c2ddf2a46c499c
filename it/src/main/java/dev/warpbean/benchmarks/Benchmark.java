package dev.warpbean.benchmarks;

import dev.warpbean.runtime.Device;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the benchmarks, prints their table and writes it as JSON. A wrong result fails the run. */
public final class Benchmark {
  private final Results results = new Results();
  private final Path library;
  private @Nullable Device gpu;
  private @Nullable Torch torch;

  /** What the command line can name: alone, or with the rest of its part. */
  private record Step(String part, String name, Runnable work) {}

  private Benchmark(Path library) {
    this.library = library;
  }

  /**
   * Takes the library that was built from {@code baselines.cu}, the JSON file, and the parts, sets
   * or cases to run. With none it runs all but {@code javac}, which needs a JDK and no GPU, and
   * {@code torch}, which needs PyTorch.
   */
  public static void main(String[] args) throws IOException {
    Benchmark benchmark = new Benchmark(Path.of(args[0]).toAbsolutePath());
    List<String> failed = new ArrayList<>();
    for (Step step : benchmark.chosen(List.of(args).subList(2, args.length))) {
      try {
        step.work.run();
      } catch (RuntimeException e) {
        failed.add(step.name);
        e.printStackTrace();
      }
    }
    benchmark.report(Path.of(args[1]), failed);
    if (!failed.isEmpty()) {
      throw new IllegalStateException("These failed, and the figures lack them: " + failed);
    }
  }

  private List<Step> chosen(List<String> words) {
    List<Step> steps = steps();
    for (String word : words) {
      if (steps.stream().noneMatch(step -> step.part.equals(word) || step.name.equals(word))) {
        throw new IllegalArgumentException(
            "There is no case or part "
                + word
                + ". The parts are "
                + steps.stream().map(Step::part).distinct().toList()
                + ".");
      }
    }
    return steps.stream()
        .filter(
            step ->
                words.isEmpty()
                    ? !step.part.equals("javac") && !step.part.equals("torch")
                    : words.contains(step.part) || words.contains(step.name))
        .toList();
  }

  private List<Step> steps() {
    Map<String, Runnable> parts = new LinkedHashMap<>();
    parts.put("start", () -> ProcessCases.start(results));
    parts.put("first-reductions", () -> ProcessCases.firstReductions(results));
    parts.put("abstractions", onGpu(AbstractionCases::run));
    parts.put("objects", onGpu(ObjectCases::run));
    parts.put("libraries", onGpu(LibraryCases::run));
    parts.put("reductions", onGpu(contest -> new AxisCases(contest).run()));
    parts.put("host", onGpu(contest -> new HostCases(contest).run()));
    parts.put("faults", onGpu(FaultCases::run));
    parts.put("copies", onGpu(CopyCases::run));
    parts.put("records", onGpu(RecordCopyCases::run));
    parts.put("javac", () -> ProcessCases.javac(results));
    List<Step> steps = new ArrayList<>();
    parts.forEach((name, work) -> steps.add(new Step(name, name, work)));
    steps.add(
        new Step("tiles", "tile-products", onGpu(contest -> new TileCases(contest).products())));
    steps.add(new Step("tiles", "tile-rows", onGpu(contest -> new TileCases(contest).rows())));
    steps.add(
        new Step(
            "torch", "attention", onGpu(contest -> new TileCases(contest).attention(torch()))));
    steps.add(new Step("torch", "llama", onGpu(contest -> LlamaCases.run(contest, torch()))));
    steps.add(
        new Step("torch", "top", onGpu(contest -> new AlgorithmCases(contest).tops(torch()))));
    steps.add(
        new Step("algorithms", "sorts", onGpu(contest -> new AlgorithmCases(contest).sorts())));
    steps.add(
        new Step(
            "algorithms",
            "selections",
            onGpu(contest -> new AlgorithmCases(contest).selections())));
    steps.add(
        new Step(
            "algorithms", "groups", onGpu(contest -> new AlgorithmCases(contest).millionGroups())));
    steps.add(
        new Step("algorithms", "query", onGpu(contest -> new AlgorithmCases(contest).query())));
    steps.add(new Step("jvm", "jvm-loops", () -> JvmCases.againstLoops(results)));
    steps.add(new Step("jvm", "jvm-waits", () -> JvmWaitCases.run(results)));
    steps.add(new Step("jvm", "jvm-start", () -> ProcessCases.jvmStart(results)));
    steps.add(new Step("jvm", "jvm-races", () -> JvmCases.withDetector(results)));
    for (KernelSet set : KernelSet.values()) {
      set.cases().forEach((name, work) -> steps.add(new Step(set.word, name, onGpu(work))));
      set.kernels()
          .forEach(
              kernel ->
                  steps.add(
                      new Step(
                          "jars", kernel.name() + Kernel.FROM_JAR, onGpu(kernel::measureFromJar))));
    }
    return steps;
  }

  private Torch torch() {
    if (torch == null) {
      torch = new Torch(library.resolveSibling("torch-rivals.py"));
    }
    return torch;
  }

  private Runnable onGpu(Consumer<Contest> work) {
    return () -> {
      if (gpu == null) {
        System.load(library.toString());
        gpu = Device.cuda(0);
      }
      try (Contest contest = new Contest(gpu.defaultStream(), results)) {
        work.accept(contest);
      }
    };
  }

  private void report(Path json, List<String> failed) throws IOException {
    if (torch != null) {
      torch.close();
    }
    try (Device opened = gpu) {
      String card = opened == null ? "none" : opened.name();
      System.out.println("GPU: " + card + "; JDK " + Runtime.version() + "\n" + results.table());
      Files.writeString(json, results.json(card, failed));
    }
  }
}
