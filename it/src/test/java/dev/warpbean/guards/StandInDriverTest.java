package dev.warpbean.guards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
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
  private static final Pattern KERNEL =
      Pattern.compile("__global__ void (?:__launch_bounds__\\(.*?\\) )?(\\w+)\\(");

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
    Tools.requireGpp();
    List<String> sources = new ArrayList<>();
    for (String jar : List.of("library.jar", "application.jar")) {
      try (FileSystem files = FileSystems.newFileSystem(release.resolve(jar))) {
        sources.addAll(copySources(files.getPath("")));
      }
    }
    buildDriver(sources);
    run(List.of("dev.warpbean.released." + release.getFileName() + ".OldApplicationTest"));
  }

  /** So today's C++ reads the bytes that the host lays out, and the other way round. */
  @Test
  void valuesCrossToTodaysCode() throws Exception {
    Tools.requireGpp();
    Path classes = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
    List<String> sources =
        copySources(classes).stream()
            .filter(
                source ->
                    CROSSING_TESTS.stream().anyMatch(test -> source.contains(CONFORMANCE + test)))
            .toList();
    for (String source : sources) {
      writeStandInFatbin(source.replaceFirst("cu$", ""));
    }
    buildDriver(sources);
    run(CROSSING_TESTS.stream().map(test -> CONFORMANCE + test).toList());
  }

  /** The driver only needs to tell one from another, so this test needs no nvcc. */
  private void writeStandInFatbin(String stem) throws IOException {
    Properties manifest = new Properties();
    try (InputStream in = Files.newInputStream(folder.resolve(stem + "manifest"))) {
      manifest.load(in);
    }
    byte[] image = (stem + "fatbin").getBytes(UTF_8);
    CRC32C checksum = new CRC32C();
    checksum.update(image);
    Files.write(folder.resolve(stem + "fatbin"), image);
    Files.writeString(
        folder.resolve(stem + "stamp"),
        "source=%s%nbytes=%d%ncrc32c=%x%narchitectures=sm_90%nnvcc=13.0%n"
            .formatted(manifest.getProperty("source"), image.length, checksum.getValue()));
  }

  private void run(List<String> tests) throws Exception {
    ProcessBuilder junit =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-ea",
            "-Dwarpbean.device=cuda",
            "-cp",
            folder + File.pathSeparator + System.getProperty("java.class.path"),
            ConsoleLauncher.class.getName(),
            "execute",
            "--disable-banner",
            "--disable-ansi-colors",
            "--details=summary",
            "--fail-if-no-tests");
    tests.forEach(test -> junit.command().add("--select-class=" + test));
    junit
        .environment()
        .merge("LD_LIBRARY_PATH", folder.toString(), (others, own) -> own + ":" + others);
    assertThat(Tools.run(junit.directory(folder.toFile())))
        .contains(" 0 tests skipped", " 0 tests aborted");
  }

  private void buildDriver(List<String> sources) throws Exception {
    List<String> units = new ArrayList<>(List.of("stand-in-driver.cpp"));
    for (String source : sources) {
      String unit = "kernels" + units.size() + ".cpp";
      Files.writeString(folder.resolve(unit), offeringKernelsOf(source));
      units.add(unit);
    }
    Tools.buildStandInDriver(folder, units);
  }

  /** Copies all that Warpbean stored under {@code root}. Gives the .cu files' paths from there. */
  private List<String> copySources(Path root) throws IOException {
    List<String> sources = new ArrayList<>();
    try (Stream<Path> stored = Files.walk(root.resolve("META-INF/warpbean"))) {
      for (Path file : stored.filter(Files::isRegularFile).toList()) {
        String path = root.relativize(file).toString();
        Files.createDirectories(folder.resolve(path).getParent());
        Files.write(folder.resolve(path), Files.readAllBytes(file));
        if (path.endsWith(".cu")) {
          sources.add(path);
        }
      }
    }
    return sources;
  }

  private String offeringKernelsOf(String source) throws IOException {
    return """
    #define KERNEL_FILE "%s"
    #include "stand-in.h"
    namespace kernels {}
    using namespace kernels;
    #define OFFER(name) static int offer_##name = stand_in::add_kernel("%s", #name, name);
    """
            .formatted(source, source.replaceFirst("cu$", "fatbin"))
        + KERNEL
            .matcher(Files.readString(folder.resolve(source)))
            .results()
            .map(kernel -> "OFFER(" + kernel.group(1) + ")\n")
            .collect(Collectors.joining());
  }
}
