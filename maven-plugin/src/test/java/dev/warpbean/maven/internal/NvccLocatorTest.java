package dev.warpbean.maven.internal;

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
import org.junit.jupiter.api.io.TempDir;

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
            install("usual"));
    Map<String, String> environment =
        Map.of(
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
    NvccLocator locator = new NvccLocator(environment::get, "nvcc", List.of(root.resolve("usual")));
    Path own = install("own");
    assertThat(locator.find(Optional.of(own))).contains(own);
    for (Path expected : installed) {
      assertThat(locator.find(Optional.empty())).contains(expected);
      Files.delete(expected);
    }
    assertThat(locator.find(Optional.empty())).isEmpty();
    assertThat(locator.explainMissing()).contains("Install the CUDA Toolkit", "-Dcuda.nvcc");
  }

  @Test
  void aWrongSettingIsNotPassedOver() throws IOException {
    install("usual");
    NvccLocator locator = new NvccLocator(name -> null, "nvcc", List.of(root.resolve("usual")));
    assertThatThrownBy(() -> locator.find(Optional.of(root)))
        .isInstanceOf(BuildException.class)
        .hasMessageContaining("is not a program");
  }
}
