package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.zip.CRC32C;

/**
 * Gives each kernel file a fatbin and a stamp, running nvcc only for inputs that it has not seen.
 *
 * @param cache keeps fatbins by their inputs, because javac rewrites its output after any edit
 * @param sourceRoots where the Java files are, for messages
 */
public record FatbinBuild(
    Nvcc nvcc,
    Settings settings,
    Path cache,
    int threads,
    List<Path> sourceRoots,
    Consumer<String> progress) {
  /** One file's outcome. It is {@code fresh} if this build has compiled it. */
  public record Built(
      KernelFile file, Architectures architectures, CacheEntry entry, boolean fresh) {}

  private interface Step {
    void run() throws BuildException, IOException;
  }

  public List<Built> run(List<KernelFile> files) throws BuildException, IOException {
    List<Built> all = new ArrayList<>();
    Map<Built, SourceFiles> stale = new LinkedHashMap<>();
    for (KernelFile file : files) {
      NvccCall call = NvccCall.of(file, settings, nvcc);
      SourceFiles sources = file.sources(settings.includes());
      String inputs =
          nvcc.version()
              + Options.VARIABLES.stream().map(System::getenv).toList()
              + System.getenv("NVCC_CCBIN")
              + call.describe()
              + file.callDepths()
              + sources.hash();
      CacheEntry entry = new CacheEntry(cache.resolve(Folders.hash(inputs.getBytes(UTF_8))));
      Built built = new Built(file, call.architectures(), entry, !entry.isWhole());
      all.add(built);
      if (built.fresh) {
        file.deleteFatbin();
        stale.put(built, sources);
      } else {
        install(built);
      }
    }
    if (!stale.isEmpty() && !nvcc.takesLineInformation()) {
      progress.accept(
          "nvcc "
              + nvcc.version()
              + " crashes on line information, so these fatbins have none. For Nsight to show"
              + " source lines, use CUDA 12.2 or later.");
    }
    compile(stale);
    for (Path old : Folders.list(cache, "*")) {
      if (all.stream().noneMatch(built -> built.entry.folder().equals(old))) {
        Folders.delete(old);
      }
    }
    return all;
  }

  /** Goes on after a failure, so that one build shows them all. */
  private void compile(Map<Built, SourceFiles> stale) throws BuildException, IOException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<Compilation> open = new ArrayList<>();
    try {
      List<CompletableFuture<Void>> builds = new ArrayList<>();
      for (Map.Entry<Built, SourceFiles> each : stale.entrySet()) {
        Built built = each.getKey();
        open.add(
            new Compilation(
                nvcc,
                NvccCall.of(built.file, settings, nvcc),
                new NvccMessages(built.file, each.getValue(), sourceRoots, nvcc.spelling())));
        builds.add(
            start(built, open.get(open.size() - 1), open.size() + " of " + stale.size(), pool));
      }
      List<String> failures = new ArrayList<>();
      for (CompletableFuture<Void> build : builds) {
        failureOf(build).ifPresent(failures::add);
      }
      if (!failures.isEmpty()) {
        throw new BuildException(String.join("\n", failures));
      }
    } finally {
      pool.shutdownNow();
      for (Compilation compilation : open) {
        compilation.close();
      }
    }
  }

  private CompletableFuture<Void> start(
      Built built, Compilation compilation, String place, Executor pool) throws IOException {
    compilation.stage();
    List<String> numbers = built.architectures.numbers();
    CompletableFuture<?>[] parts = new CompletableFuture<?>[numbers.size()];
    for (int i = 0; i < parts.length; i++) {
      String number = numbers.get(i);
      parts[i] =
          CompletableFuture.runAsync(
              unchecked(
                  () -> {
                    if (number.equals(numbers.get(0))) {
                      progress.accept(
                          "Compiling "
                              + built.file.name()
                              + " for "
                              + built.architectures
                              + " ("
                              + place
                              + ")");
                    }
                    compilation.compile(number);
                  }),
              pool);
    }
    return CompletableFuture.allOf(parts)
        .thenRun(
            unchecked(
                () -> {
                  compilation.finish(built.entry, progress);
                  install(built);
                }));
  }

  /** The stamp is what the runtime checks the fatbin against. */
  private void install(Built built) throws IOException {
    byte[] image = Files.readAllBytes(built.entry.fatbin());
    CRC32C checksum = new CRC32C();
    checksum.update(image);
    String stamp =
        String.join(
            "\n",
            "architectures=" + built.architectures,
            "bytes=" + image.length,
            "crc32c=" + Long.toHexString(checksum.getValue()),
            "format=1",
            "nvcc=" + nvcc.version(),
            "source=" + built.file.sourceHash(),
            Files.readString(built.entry.signatures()) + Files.readString(built.entry.stacks()));
    Files.createDirectories(built.file.output());
    Folders.writeIfChanged(built.file.fatbin(), image);
    Folders.writeIfChanged(built.file.stamp(), stamp.getBytes(UTF_8));
  }

  private static Runnable unchecked(Step step) {
    return () -> {
      try {
        step.run();
      } catch (BuildException | IOException e) {
        throw new CompletionException(e);
      }
    };
  }

  private static Optional<String> failureOf(Future<Void> build) throws BuildException, IOException {
    try {
      build.get();
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BuildException("Interrupted while nvcc ran.", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof BuildException failure) {
        return Optional.ofNullable(failure.getMessage());
      }
      throw new IOException(e.getCause());
    }
  }
}
