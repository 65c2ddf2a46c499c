package dev.warpbean.maven.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** With a script in place of nvcc, which copies its input and counts its runs. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs sh")
class FatbinBuildTest {
  @TempDir Path root;

  private Path output(String name) {
    return root.resolve("classes/META-INF/warpbean").resolve(name);
  }

  private void generate(String name, String source, boolean deviceLink) throws IOException {
    Files.createDirectories(output(""));
    Files.writeString(output(name + ".cu"), source);
    Files.writeString(
        output(name + ".manifest"),
        "format=1\nlauncher=" + name + "Kernels\nsource=" + source + "\ndeviceLink=" + deviceLink);
    Files.writeString(root.resolve("classes/" + name + "Kernels.class"), "");
  }

  /** The commands that nvcc was given. */
  private List<String> build() throws BuildException, IOException {
    Path runs = Files.writeString(root.resolve("runs"), "");
    Path script =
        Files.writeString(
            root.resolve("nvcc"),
            "#!/bin/sh\necho \"$*\" >>'"
                + runs
                + "'\n"
                + "grep broken kernels.cu && exit 1\n"
                + "cp kernels.cu kernels.fatbin\n"
                + "cat cuda/*/*.cu >kernels.ptx 2>/dev/null || true\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    List<KernelFile> files = new ArrayList<>(KernelFile.findIn(root.resolve("classes")));
    files.addAll(HandWrittenFiles.findIn(root.resolve("sources"), root.resolve("classes")));
    new FatbinBuild(
            new Nvcc(script, "13.0", List.of()),
            new Architectures(List.of("sm_90", "compute_80")),
            root.resolve("headers"),
            root.resolve("cache"),
            progress -> {},
            warning -> {})
        .run(files);
    return Files.readAllLines(runs);
  }

  @Test
  void nvccRunsOnlyForWhatChangedAndLinksOnlyWhatNeedsIt() throws Exception {
    generate("A", "123456789", false);
    generate("B", "b", true);
    assertThat(build()).hasSize(3).filteredOn(run -> run.contains("-dlink")).hasSize(1);
    assertThat(output("A.stamp"))
        .content()
        .contains(
            "crc32c=e3069283", "bytes=9", "source=123456789", "architectures=sm_90, compute_80");
    assertThat(output("B.stamp")).content().contains("architectures=sm_90, sm_80");
    Files.delete(output("A.fatbin"));
    assertThat(build()).isEmpty();
    assertThat(output("A.fatbin")).hasContent("123456789");

    generate("A", "changed", false);
    assertThat(build()).hasSize(1);
    Files.writeString(Files.createDirectory(root.resolve("headers")).resolve("own.cuh"), "");
    assertThat(build()).hasSize(3);

    Files.delete(root.resolve("classes/BKernels.class"));
    assertThat(build()).isEmpty();
    assertThat(output("").toFile().list())
        .containsExactlyInAnyOrder("A.cu", "A.manifest", "A.fatbin", "A.stamp");
  }

  @Test
  void aHandWrittenFileGetsItsKernelsSignaturesAndLeavesNothingStale() throws Exception {
    Path source = Files.createDirectories(root.resolve("sources/two words")).resolve("own.cu");
    Files.writeString(
        source,
        ".visible .entry k(\r\n"
            + ".param .u64 .ptr .align 1 a,\n"
            + ".param .align 8 .b8 b[24],\n"
            + ".param .f32 c\n"
            + ")\n"
            + ".entry none()\n");
    assertThat(build()).hasSize(2).allMatch(run -> run.contains("-lineinfo"));
    assertThat(build()).isEmpty();
    assertThat(output("cuda/two words/own.stamp"))
        .content()
        .contains("kernel.k=int64, struct of 24 bytes, float32\n", "kernel.none=\n");

    Files.writeString(source, "changed, in a build that does not run nvcc");
    HandWrittenFiles.findIn(root.resolve("sources"), root.resolve("classes"));
    assertThat(output("cuda/two words").toFile().list()).containsExactly("own.cu");
    Files.delete(source);
    assertThat(build()).isEmpty();
    assertThat(output("cuda/two words")).isEmptyDirectory();
  }

  @Test
  void aFailureShowsNvccsOutputAndIsNotCached() throws IOException {
    generate("A", "broken", false);
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(this::build)
          .isInstanceOf(BuildException.class)
          .hasMessageContainingAll("A.cu", "status 1", "broken");
    }
    assertThat(output("A.fatbin")).doesNotExist();
  }
}
