package dev.warpbean.differential;

import static dev.warpbean.differential.Comparison.FIRST_SEED;
import static dev.warpbean.differential.Comparison.KERNELS;
import static dev.warpbean.differential.Comparison.shareOfFaults;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * As {@link DifferentialTest}, for objects, unions, null, recursion and arrays that helpers make.
 */
class ObjectsDifferentialTest {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void objectsGiveJavasAnswersAndFaults() throws Exception {
    List<String> outcomes =
        Comparison.of(subjects(RandomObjects::of, FIRST_SEED, KERNELS / 2), folder);
    assertThat(shareOfFaults(outcomes)).isBetween(0.1, 0.7);
    assertThat(outcomes)
        .anyMatch(outcome -> outcome.contains("NullPointerException"))
        .anyMatch(outcome -> outcome.contains("ClassCastException"))
        .anyMatch(outcome -> outcome.contains("StackOverflowError"));
  }

  @Test
  void exportedClassesDoSoToo() throws Exception {
    List<String> outcomes =
        Comparison.of(subjects(RandomObjects::usingExports, FIRST_SEED, KERNELS / 4), folder);
    assertThat(shareOfFaults(outcomes)).isBetween(0.1, 0.7);
  }

  @Test
  void classesAreBuiltAndCalledInJavasOrder() throws Exception {
    List<String> outcomes =
        Comparison.of(subjects(RandomClasses::of, FIRST_SEED, KERNELS / 4), folder);
    assertThat(shareOfFaults(outcomes)).isBetween(0.01, 0.5);
  }

  @Test
  void aSlotThatIsReusedTooSoonIsFound() throws Exception {
    Tools.require("g++");
    Batch batch = Batch.compile(subjects(RandomObjects::of, 0, 10), folder);
    Comparison.assertIsFound(batch, batch.runOnJvm(), "arrays", "|= 1u << slot % 32", "|= 0");
  }

  private static List<Subject> subjects(
      LongFunction<Subject> generator, long firstSeed, int count) {
    return LongStream.range(firstSeed, firstSeed + count).mapToObj(generator).toList();
  }
}
