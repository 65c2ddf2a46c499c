package dev.warpbean.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** As {@link DifferentialTest}, for code that no one wrote for a GPU, and for how it fails. */
class LibrariesDifferentialTest {
  private static final List<Input> INPUTS =
      Arrays.stream(
              new long[][] {
                {0, 0},
                {1, 2},
                {2, 1},
                {3, 5},
                {4, 0},
                {5, 3},
                {7, 7},
                {-1, 4},
                {10, 9},
                {2024, 2},
                {2024, 13},
                {-800, -3},
                {Integer.MAX_VALUE, Integer.MIN_VALUE}
              })
          .map(values -> Input.of(Arrays.copyOf(values, Input.VALUES)))
          .toList();

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void routinesFromOrdinaryJarsGiveJavasAnswersAndExceptions() throws Exception {
    List<String> outcomes = Comparison.of(subjects("routines"), folder);
    assertThat(Comparison.shareOfFaults(outcomes)).isBetween(0.1, 0.5);
    assertThat(outcomes)
        .anyMatch(
            outcome ->
                outcome.contains(
                    "NonMonotonicSequenceException: points 0 and 1 are not strictly increasing (2"
                        + " >= 1)"))
        .anyMatch(
            outcome -> outcome.contains("Invalid value for MonthOfYear (valid values 1 - 12): 13"))
        .anyMatch(outcome -> outcome.contains("arraycopy: last source index"));
  }

  @Test
  void theShapesOfBytecodeAndItsColdPathsDoSoToo() throws Exception {
    List<String> outcomes = Comparison.ofClassFiles(subjects("shapes"), folder);
    assertThat(Comparison.shareOfFaults(outcomes)).isBetween(0.1, 0.7);
  }

  /** A line that is indented goes on from the one before. */
  private static List<Subject> subjects(String name) throws IOException {
    List<String> lines;
    try (InputStream in = LibrariesDifferentialTest.class.getResourceAsStream(name + ".txt")) {
      lines = new ArrayList<>(List.of(new String(in.readAllBytes(), UTF_8).split("\\R(?! )")));
    }
    String imports =
        lines.stream().filter(line -> line.startsWith("import ")).collect(Collectors.joining());
    lines.removeIf(
        line ->
            line.matches("(#|import ).*")
                || (line.startsWith("21 ") && Runtime.version().feature() < 21));
    return IntStream.range(0, lines.size())
        .mapToObj(i -> subject(name + i, imports, lines.get(i).replaceFirst("^21 ", "")))
        .toList();
  }

  /** After a line of dashes come further members of its class. */
  private static Subject subject(String name, String imports, String text) {
    String[] parts = text.split("\\R  ---\\R", -1);
    String owner = "In" + name;
    return new Subject(
            name, "", List.of("out[0] = " + owner + ".f((int) in[0], (int) in[1]);"), INPUTS)
        .with(
            imports,
            "static class %s { static long b(double v) { return Double.doubleToLongBits(v); }%nstatic long f(int x, int y) { %s }%n%s}%n"
                .formatted(owner, parts[0], parts.length > 1 ? parts[1] : ""));
  }
}
