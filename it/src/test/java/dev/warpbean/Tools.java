package dev.warpbean;

import java.util.Arrays;
import java.io.File;
import java.io.IOException;
import java.util.Optional;
import java.nio.file.Path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpbean.maven.internal.NvccLocator;

/** The programs that some tests need. Without one a test is skipped, except in CI. */
public final class Tools {
  private Tools() {}

  public static Path nvcc() throws Exception {
    Optional<Path> nvcc = NvccLocator.ofThisMachine().find(Optional.ofNullable(System.getProperty("cuda.nvcc")).map(Path::of));
    require(nvcc.isPresent(), "nvcc");
    return nvcc.orElseThrow();
  }

  public static void requireGpp() {
    require(Arrays.stream(System.getenv("PATH").split(File.pathSeparator)).anyMatch(folder -> new File(folder, "g++").canExecute()), "g++");
  }

  /** Returns what the program printed, and fails the test if the program fails. */
  public static String run(ProcessBuilder program) throws IOException, InterruptedException {
    Process process = program.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s printed: %s", program.command().get(0), output.substring(Math.max(0, output.length() - 3000))).isZero();
    return output;
  }

  private static void require(boolean present, String tool) {
    if ("true".equals(System.getenv("CI"))) {
      assertThat(present).as("CI must have " + tool).isTrue();
    }
    assumeTrue(present, "there is no " + tool);
  }
}
