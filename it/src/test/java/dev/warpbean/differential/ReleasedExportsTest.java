package dev.warpbean.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the C++ that today's processor makes of the first release's exports, against that library's
 * bytecode. What needs several threads runs only on a GPU, in {@code OldLibraryTest}.
 */
class ReleasedExportsTest {
  private static final String HEADER = "released/r1/library/meter.cuh";
  private static final List<String> CALLS =
      List.of(
          "Language.integers(x, in[1])",
          "Language.floats(0.3f * x, 1.7 * in[1])",
          "Language.comparisons(x, 7.5)",
          "Language.conversions(in[1], 1e8 * x)",
          "Language.loops(x)",
          "Language.branches(x)",
          "Language.localArrays(x)",
          "Language.arguments(a, m, s)",
          "Values.records(x)",
          "Values.enums(x)",
          "Values.tables(x)",
          "Values.lambdas(x)",
          "Values.twice(in[1], value -> value * x)",
          "Bound.all(x)",
          "Numbers.wholeMath(x, in[1])",
          "Numbers.exactMath(0.3f * x, 1.7 * Math.abs(x))",
          "Numbers.boxes(x, in[1])",
          "Numbers.transcendentals(0.37)",
          "Memory.vectors(x)",
          "Messages.fail(x > 0 && x < 5 ? x : 9)");

  @Test
  void exportedCodeGivesItsBytecodesAnswers(@TempDir Path folder) throws Exception {
    Tools.require("g++");
    List<Input> inputs =
        LongStream.range(-3, 40)
            .mapToObj(x -> new long[] {x, x * 0x9E3779B97F4A7C15L})
            .map(values -> Input.of(Arrays.copyOf(values, Input.VALUES)))
            .map(input -> input.withSize(0, 3).withSize(2, 2).withSize(3, 2).withSize(4, 3))
            .toList();
    Batch batch =
        Batch.compile(
            IntStream.range(0, CALLS.size())
                .mapToObj(
                    i ->
                        new Subject(
                            "call" + i,
                            "",
                            List.of(
                                "int x = (int) in[0];",
                                "out[0] = released.r1.library." + CALLS.get(i) + ";"),
                            inputs))
                .toList(),
            folder);
    Tools.copyResources(batch.generated(HEADER).getParent(), "/" + HEADER);
    assertThat(batch.mismatches(batch.runOnJvm(), HostRun.of(batch))).isEmpty();
  }
}
