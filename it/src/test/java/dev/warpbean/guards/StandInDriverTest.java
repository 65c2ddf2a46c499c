package dev.warpbean.guards;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.platform.console.ConsoleLauncher;

/**
 * Runs each release's application on today's CUDA backend, without a GPU. Under the real JCuda, a
 * stand-in driver runs the C++ that the release stored. So the release's own structs read today's
 * parameter blocks, and write the faults and prints that today's runtime decodes.
 */
class StandInDriverTest {
  private static final String CONFORMANCE = "dev.warpbean.conformance.";

  /**
   * Those about what crosses to the driver, and about tiles. Their kernels need nothing that the
   * stand-in lacks.
   */
  private static final List<String> CROSSING_TESTS =
      List.of(
          "ArrayParametersTest",
          "ClassCrossingTest",
          "ForeignWorkTest",
          "MutableElementsTest",
          "RoundingTest",
          "SealedCrossingTest",
          "SealedReductionTest",
          "StaticObjectsTest",
          "TileFaultTest",
          "TileProductTest",
          "TileTest");

  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource(Releases.ALL)
  void theOldApplicationPassesItsTests(Path release) throws Exception {
    StandInDriver driver = new StandInDriver(folder);
    List<String> sources = new ArrayList<>();
    for (String jar : List.of("library.jar", "application.jar")) {
      try (FileSystem files = FileSystems.newFileSystem(release.resolve(jar))) {
        sources.addAll(driver.copySources(files.getPath("")));
      }
    }
    driver.buildDriver(sources);
    run(driver, List.of("dev.warpbean.released." + release.getFileName() + ".OldApplicationTest"));
  }

  /** So today's C++ reads the bytes that the host lays out, and the other way round. */
  @Test
  void valuesCrossToTodaysCode() throws Exception {
    StandInDriver driver = new StandInDriver(folder);
    Path classes = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    driver.buildFor(
        classes,
        source -> CROSSING_TESTS.stream().anyMatch(test -> source.contains(CONFORMANCE + test)));
    run(driver, CROSSING_TESTS.stream().map(test -> CONFORMANCE + test).toList());
  }

  private static void run(StandInDriver driver, List<String> tests) throws Exception {
    List<String> junit =
        new ArrayList<>(
            List.of(
                ConsoleLauncher.class.getName(),
                "execute",
                "--disable-banner",
                "--disable-ansi-colors",
                "--details=summary",
                "--fail-if-no-tests"));
    tests.forEach(test -> junit.add("--select-class=" + test));
    assertThat(driver.runJava(junit)).contains(" 0 tests skipped", " 0 tests aborted");
  }
}
