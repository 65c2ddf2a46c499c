package dev.warpbean.differential;

import static dev.warpbean.differential.Comparison.BATCH_SIZE;
import static dev.warpbean.differential.Comparison.FIRST_SEED;
import static dev.warpbean.differential.Comparison.KERNELS;
import static dev.warpbean.differential.Comparison.assertIsFound;
import static dev.warpbean.differential.Comparison.assertMismatches;
import static dev.warpbean.differential.Comparison.shareOfFaults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.warpbean.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares the JVM with the generated C++, bit for bit and fault for fault: on the host with g++,
 * or on the GPU under {@code -Dwarpbean.device=cuda}. {@code -Ddifferential.kernels} and {@code
 * -Ddifferential.firstSeed} choose the random kernels.
 */
class DifferentialTest {
  @TempDir(cleanup = org.junit.jupiter.api.io.CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void randomKernelsGiveJavasAnswers() throws Exception {
    List<String> outcomes =
        compare(
            LongStream.range(FIRST_SEED, FIRST_SEED + KERNELS).mapToObj(RandomKernel::of).toList());
    // A generator whose kernels nearly all fault, or never do, would prove little.
    assertThat(shareOfFaults(outcomes)).isBetween(0.02, 0.4);
  }

  @Test
  void loopsLoseNoFaultAndInventNone() throws Exception {
    List<String> outcomes = compare(loops(FIRST_SEED, KERNELS));
    assertThat(shareOfFaults(outcomes)).isBetween(0.3, 0.7);
  }

  @Test
  void searchesAndStraightCodeLoseNoFaultAndInventNone() throws Exception {
    List<String> outcomes = compare(searches(FIRST_SEED, KERNELS / 3));
    assertThat(shareOfFaults(outcomes)).isBetween(0.3, 0.7);
  }

  @Test
  void aWrongTestOfALaunchIsFound() throws Exception {
    Tools.require("g++");
    Batch batch = Batch.compile(searches(0, BATCH_SIZE), folder).atTheEdges();
    HostVersions versions = new HostVersions(batch.manifest());
    List<Boolean> usual = new ArrayList<>();
    for (int kernel = 0; kernel < BATCH_SIZE; kernel++) {
      for (Input input : batch.subjects().get(kernel).inputs()) {
        usual.add(versions.isUsual(kernel, input));
      }
    }
    assertThat(Collections.frequency(usual, true))
        .isBetween(usual.size() / 5, usual.size() * 4 / 5);
    Path manifest = batch.generated("Subjects.manifest");
    Files.writeString(
        manifest, Files.readString(manifest).replaceAll("<\\\\= (\\d+) \\d+", "<= $1 $1"));
    assertMismatches(batch, batch.runOnJvm());
  }

  @Test
  void aFaultStopsItsThreadAndThoseThatWaitForItSoon() throws Exception {
    List<String> outcomes =
        compare(
            LongStream.range(FIRST_SEED, FIRST_SEED + KERNELS / 3)
                .mapToObj(RandomStalls::of)
                .toList());

    assertThat(shareOfFaults(outcomes)).isBetween(0.2, 0.6);
  }

  @TestFactory
  java.util.stream.Stream<DynamicTest> aMissingPollIsFound() throws Exception {
    Tools.require("g++");
    // Only waits and atomics: with no poll, a nest would run for hours.
    Batch batch =
        Batch.compile(
                LongStream.range(0, 60)
                    .filter(seed -> seed % 5 < 2)
                    .mapToObj(RandomStalls::of)
                    .toList(),
                folder)
            .atTheEdges();
    List<String> expected = batch.runOnJvm();
    return java.util.stream.Stream.of(
            List.of("&& launch_failed())", "&& false)"),
            List.of(
                "auto result = f(values...);\n    thread.poll();", "auto result = f(values...);"))
        .map(
            mistake ->
                dynamicTest(
                    mistake.get(1),
                    () -> assertIsFound(batch, expected, "core", mistake.get(0), mistake.get(1))));
  }

  /**
   * Each mistake lets a loop's fast version run where it must not, and so shows that those do run.
   */
  @TestFactory
  java.util.stream.Stream<DynamicTest> aWrongTestBeforeALoopIsFound() throws Exception {
    Tools.require("g++");
    Batch batch = Batch.compile(loops(0, BATCH_SIZE), folder).atTheEdges();
    List<String> expected = batch.runOnJvm();
    assertThat(Files.readString(batch.generated("Subjects.cu")))
        .contains("wb::counting_down", "wb::Bounds<long long>");
    return java.util.stream.Stream.of(
            List.of("index.high <= length - width", "index.high <= length - width + 1"),
            List.of("(index.low >= 0)", "(index.low >= -1)"),
            List.of("(wrapped >= 0)", "true"),
            List.of("sub(limit.high, (T) GAP)", "sub(limit.high, (T) (GAP + 1))"),
            List.of("return value > 0", "return value >= 0"),
            List.of(" & add_exact_fits(bound.high, step.high)", ""),
            List.of("thread.launch.apart != 0", "true"),
            List.of("value % of == 0", "true"))
        .map(
            mistake ->
                dynamicTest(
                    mistake.get(1) + " for " + mistake.get(0),
                    () ->
                        assertIsFound(batch, expected, "bounds", mistake.get(0), mistake.get(1))));
  }

  @Test
  void everyExactJdkMethodGivesJavasAnswers() throws Exception {
    assertThat(compare(JdkSubjects.all()))
        .hasSizeGreaterThan(100 * 300)
        .anyMatch(outcome -> outcome.contains("long overflow"));
  }

  @Test
  void aWrongShiftMaskIsFound() throws Exception {
    Tools.require("g++");
    Batch batch =
        Batch.compile(LongStream.range(0, BATCH_SIZE).mapToObj(RandomKernel::of).toList(), folder);
    assertIsFound(batch, batch.runOnJvm(), "arithmetic", "count & (bits_in<T> - 1)", "count & 31");
  }

  private static List<Subject> searches(long firstSeed, int count) {
    return LongStream.range(firstSeed, firstSeed + count).mapToObj(RandomLoops::searching).toList();
  }

  private static List<Subject> loops(long firstSeed, int count) {
    List<Subject> loops = new ArrayList<>(RandomLoops.pointed());
    LongStream.range(firstSeed, firstSeed + count).mapToObj(RandomLoops::of).forEach(loops::add);
    return loops;
  }

  private List<String> compare(List<Subject> subjects) throws Exception {
    return Comparison.of(subjects, folder);
  }
}
