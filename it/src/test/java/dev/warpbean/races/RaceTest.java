package dev.warpbean.races;

import static dev.warpbean.runtime.JvmOption.DETECT_RACES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.warpbean.Tools;
import dev.warpbean.runtime.DataRaceException;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.KernelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RaceTest {
  private static final int SEEDS = 5;
  private static final Path SOURCES = Path.of("src/test/java/dev/warpbean/races");
  private static final Pattern ACCESS = Pattern.compile("\n    thread .* at (\\w+\\.java):(\\d+)");

  static Stream<RaceCase> cases() {
    return Stream.concat(SharedRaces.cases().stream(), DeviceRaces.cases().stream());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aRaceIsFoundInEveryOrderAndExplained(RaceCase race) throws IOException {
    try (Device device = Device.jvm(DETECT_RACES)) {
      assertThat(reportOn(race, device)).contains(race.says());
    }
    for (int seed = 0; seed < SEEDS; seed++) {
      try (Device device = Device.jvm(seed, DETECT_RACES)) {
        assertThat(reportOn(race, device)).isEqualTo(reportOn(race, device));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void itsMendedTwinPassesInEveryOrder(RaceCase race) {
    for (int seed = -1; seed < SEEDS; seed++) {
      try (Device device = seed < 0 ? Device.jvm(DETECT_RACES) : Device.jvm(seed, DETECT_RACES)) {
        assertThatCode(() -> race.run(device, true)).doesNotThrowAnyException();
      }
    }
  }

  @Test
  void otherDevicesLookForNone() {
    RaceCase race = SharedRaces.cases().get(0);
    try (Device checked = Device.jvm(DETECT_RACES);
        Device plain = Device.jvm()) {
      assertThat(catchThrowableOfType(KernelException.class, () -> race.run(checked, false)))
          .isNotNull();
      assertThatCode(() -> race.run(plain, false)).doesNotThrowAnyException();
    }
  }

  /** The rest of the suite launches only patterns, or kernels in which a thread keeps to itself. */
  @Test
  void theExamplesAndTheConformanceKernelsHaveNone() throws Exception {
    assertThat(
            Tools.runJava(
                "-ea",
                "-XX:-OmitStackTraceInFastThrow",
                "-XX:TieredStopAtLevel=1",
                "-Dwarpbean.races=true",
                "org.junit.platform.console.ConsoleLauncher",
                "execute",
                "--details=summary",
                "--fail-if-no-tests",
                "--select-package=dev.warpbean.conformance",
                "--select-package=dev.warpbean.released",
                "--include-classname=.*\\.(Atomics|ChildLaunch|Cooperative|Half|Reduction|SharedMemory"
                    + "|Shuffle|Signalling|Team|TeamRange|Vector|Vote|OldLibrary)Test"))
        .doesNotContain("WARNING");
    assertThat(Tools.runJava("-Dwarpbean.races=true", AllExamples.class.getName()))
        .contains("Every pixel matches", "converged in")
        .doesNotContain("WARNING");
  }

  /** The message, once its two accesses have proved to be at lines that are marked as racing. */
  private static String reportOn(RaceCase race, Device device) throws IOException {
    KernelException fault =
        catchThrowableOfType(KernelException.class, () -> race.run(device, false));
    assertThat(fault)
        .as("the fault on " + device)
        .hasCauseExactlyInstanceOf(DataRaceException.class);
    String message = fault.getCause().getMessage();
    List<MatchResult> accesses = ACCESS.matcher(message).results().toList();
    assertThat(accesses).as(message).hasSize(2);
    for (MatchResult access : accesses) {
      List<String> lines = Files.readAllLines(SOURCES.resolve(access.group(1)));
      assertThat(lines.get(Integer.parseInt(access.group(2)) - 1)).as(message).endsWith("// races");
    }
    assertThat(accesses.get(1).group())
        .contains("thread " + fault.thread() + " of block " + fault.block())
        .endsWith(":" + fault.getCause().getStackTrace()[0].getLineNumber());
    return message;
  }
}
