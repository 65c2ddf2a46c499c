package dev.warpbean.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.Tools;
import dev.warpbean.runtime.Device;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Runs subjects on the JVM and as the C++ of both front ends, and asserts that the outcomes are the
 * same.
 */
final class Comparison {
  static final int BATCH_SIZE = 25;
  static final int KERNELS = Integer.getInteger("differential.kernels", 100);
  static final long FIRST_SEED = Long.getLong("differential.firstSeed", 0);

  private Comparison() {}

  @GpuKernel
  static void probe() {}

  static void assertIsFound(
      Batch batch, List<String> expected, String header, String right, String wrong)
      throws Exception {
    Path file = batch.generated("warpbean/" + header + ".cuh");
    String text = Files.readString(file);
    assertThat(text).contains(right);
    Files.writeString(file, text.replace(right, wrong));
    try {
      assertMismatches(batch, expected);
    } finally {
      Files.writeString(file, text);
    }
  }

  static void assertMismatches(Batch batch, List<String> expected) {
    assertThatThrownBy(() -> assertThat(batch.mismatches(expected, HostRun.of(batch))).isEmpty())
        .hasMessageFindingMatch("C\\+\\+: |runtime error: ");
  }

  static double shareOfFaults(List<String> outcomes) {
    return (double) outcomes.stream().filter(DeviceRun::isFault).count() / outcomes.size();
  }

  /** Returns Java's outcomes. */
  static List<String> of(List<Subject> subjects, Path folder) throws Exception {
    return of(subjects, folder, true);
  }

  /** For code that a source may not have. */
  static List<String> ofClassFiles(List<Subject> subjects, Path folder) throws Exception {
    return of(subjects, folder, false);
  }

  private static List<String> of(List<Subject> subjects, Path folder, boolean fromSource)
      throws Exception {
    boolean onGpu = System.getProperty("warpbean.device", "").startsWith("cuda");
    if (!onGpu) {
      Tools.require("g++");
    }
    List<String> mismatches = Collections.synchronizedList(new ArrayList<>());
    List<String> outcomes = new ArrayList<>();
    ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try (Device device = onGpu ? Device.open() : Device.jvm()) {
      String architecture = ComparisonKernels.on(device).probeInfo().architecture();
      List<Callable<List<String>>> batches = new ArrayList<>();
      for (int first = 0; first < subjects.size(); first += BATCH_SIZE) {
        List<Subject> some = subjects.subList(first, Math.min(subjects.size(), first + BATCH_SIZE));
        batches.add(
            () -> {
              Path own = folder.resolve(some.get(0).name());
              Batch batch =
                  (fromSource ? Batch.compile(some, own) : Batch.compileFromClassFiles(some, own))
                      .atTheEdges();
              List<String> expected = batch.runOnJvm();
              for (Batch each :
                  fromSource
                      ? List.of(
                          batch,
                          Batch.compileFromClassFiles(
                              batch.subjects(),
                              folder.resolve(own.getFileName() + " from class files")))
                      : List.of(batch)) {

                if (onGpu) {
                  Tools.buildFatbins(each.folder(), architecture);
                }
                mismatches.addAll(
                    each.mismatches(
                        expected, onGpu ? DeviceRun.outcomes(each, device) : HostRun.of(each)));
              }

              return expected;
            });
      }
      for (Future<List<String>> batch : pool.invokeAll(batches)) {
        outcomes.addAll(batch.get());
      }
      System.out.printf(
          "%d kernels, %d runs of which %d fault, from %sclass files, on %s: %d mismatches%n",
          subjects.size(),
          outcomes.size(),
          outcomes.stream().filter(DeviceRun::isFault).count(),
          fromSource ? "sources and " : "",
          onGpu ? device.name() : "the host",
          mismatches.size());
    } finally {
      pool.shutdownNow();
    }
    assertThat(mismatches.stream().limit(8)).isEmpty();
    return outcomes;
  }
}
