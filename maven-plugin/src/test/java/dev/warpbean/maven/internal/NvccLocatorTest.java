package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs sh")
class NvccLocatorTest {
  @TempDir Path root;

  private Path install(String folder) throws IOException {
    Path nvcc =
        Files.createFile(
            Files.createDirectories(root.resolve(folder).resolve("bin")).resolve("nvcc"));
    assertThat(nvcc.toFile().setExecutable(true)).isTrue();
    return nvcc;
  }

  @Test
  void placesAreTriedInOrder() throws Exception {
    List<Path> installed =
        List.of(
            install("cuda home"),
            install("path variable"),
            install("on the path"),
            install("usual"),
            install("site packages/nvidia/cu14"),
            install("site packages/nvidia/cu13"),
            install("active environment"),
            install("newer environment/Library"),
            install("older environment"));
    Path python =
        Files.writeString(
            root.resolve("on the path/bin/python3"),
            "#!/bin/sh\necho; echo /no/such.zip; echo '" + root.resolve("site packages") + "'");
    assertThat(python.toFile().setExecutable(true)).isTrue();
    Files.writeString(
        Files.createDirectory(root.resolve(".conda")).resolve("environments.txt"),
        String.join(
            "\r\n",
            root + "/older environment",
            root + "/removed",
            root + "/newer environment",
            ""));
    Map<String, String> environment =
        Map.of(
            "CONDA_PREFIX",
            root.resolve("active environment").toString(),
            "CUDA_HOME",
            root.resolve("cuda home").toString(),
            "CUDA_PATH",
            root.resolve("path variable").toString(),
            "PATH",
            String.join(
                File.pathSeparator,
                "",
                root.resolve("empty").toString(),
                root.resolve("on the path/bin").toString()));
    NvccLocator locator =
        new NvccLocator(environment::get, "nvcc", List.of(root.resolve("usual")), root.toString());
    Path own = install("own");
    assertThat(locator.find(Optional.of(own), Spelling.MAVEN)).contains(own);
    for (Path expected : installed) {
      assertThat(locator.find(Optional.empty(), Spelling.MAVEN)).contains(expected);
      Files.delete(expected);
    }
    assertThat(locator.find(Optional.empty(), Spelling.MAVEN)).isEmpty();
    assertThat(locator.explainMissing(Spelling.MAVEN)).contains("conda create", "-Dcuda.nvcc=FILE");
    assertThat(locator.explainMissing(Spelling.COMMAND_LINE)).contains("--nvcc=FILE");
  }

  /** CI installs an nvcc with the command that the message gives, and builds with it. */
  @Test
  void theCommandThatInstallsNvccIsTheManualsAndTheOneThatCiRuns() {
    assertThat(Path.of("../docs/getting-started.md")).content(UTF_8).contains(NvccLocator.INSTALL);
    assertThat(Path.of("../.ci/run"))
        .content(UTF_8)
        .contains(NvccLocator.INSTALL.replaceFirst("conda", "micromamba"));
  }

  @Test
  void aBrokenPythonAndAHomeThatIsNoPathHideNothing() throws Exception {
    Path nvcc = install("active");
    Path python = Files.writeString(root.resolve("python3"), "#!/no/such/python");
    assertThat(python.toFile().setExecutable(true)).isTrue();
    Map<String, String> environment =
        Map.of("PATH", root.toString(), "CONDA_PREFIX", root.resolve("active").toString());
    assertThat(
            new NvccLocator(environment::get, "nvcc", List.of(), "\0")
                .find(Optional.empty(), Spelling.MAVEN))
        .contains(nvcc);
  }

  @Test
  void aWrongSettingIsNotPassedOver() throws IOException {
    install("usual");
    NvccLocator locator =
        new NvccLocator(name -> null, "nvcc", List.of(root.resolve("usual")), root.toString());
    assertThatThrownBy(() -> locator.find(Optional.of(root), Spelling.MAVEN))
        .isInstanceOf(BuildException.class)
        .hasMessageContaining("is not a program");
  }
}
