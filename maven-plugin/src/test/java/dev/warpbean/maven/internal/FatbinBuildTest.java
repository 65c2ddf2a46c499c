package dev.warpbean.maven.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With scripts for nvcc and its tools, which count their runs. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs sh")
class FatbinBuildTest {
  /** Writes the sources to the output, or does what they say. */
  private static final String NVCC =
      """
      #!/bin/sh
      echo "$*" >>"$(dirname "$0")/runs"
      while [ "$1" != -o ]; do shift; done
      case $2 in *.cubin) echo "ptxas info    : Compiling entry function 'k' for 'sm_90'
          0 bytes stack frame, 24 bytes spill stores, 8 bytes spill loads
      ptxas info    : Used 32 registers, used 1 barriers, 256 bytes smem" ;; esac
      case $2 in *.cubin) cat "$(dirname "$0")/usage" 2>/dev/null ;; esac
      cat generated/*.cu cuda/*/*.cu defines.h >"$2" 2>/dev/null
      grep -q hang "$2" && sleep 600
      grep -q broken "$2" && printf 'A.java(7): error: it is broken\\n' && exit 1
      exit 0
      """;

  @TempDir Path root;

  private Map<String, String> defines = Map.of();
  private List<String> options = List.of();
  private String version = "13.0";
  private final List<String> told = new ArrayList<>();

  private Path output(String name) {
    return root.resolve("classes/META-INF/warpbean").resolve(name);
  }

  private Path write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.writeString(root.resolve(path), text);
  }

  private void generate(String name, String source, boolean deviceLink) throws IOException {
    write(output(name + ".cu").toString(), source);
    write(
        output(name + ".manifest").toString(),
        "format=1\nlauncher=" + name + "Kernels\nsource=1\ndeviceLink=" + deviceLink);
    write("classes/" + name + "Kernels.class", "");
  }

  /** The commands with which nvcc read a source. */
  private List<String> build() throws BuildException, IOException {
    Path runs = write("tools/runs", "");
    Path nvccScript = write("tools/nvcc.exe", NVCC);
    for (Path script :
        List.of(
            nvccScript,
            write("tools/fatbinary.exe", "#!/bin/sh\ncp sm_90.cubin kernels.fatbin"),
            write("tools/cuobjdump.exe", "#!/bin/sh\necho EXIT"))) {
      assertThat(script.toFile().setExecutable(true)).isTrue();
    }
    List<Path> includes = List.of(root.resolve("sources"), root.resolve("my headers"));
    List<KernelFile> files =
        new ArrayList<>(
            KernelFile.findIn(root.resolve("classes"), root.resolve("classes"), Spelling.MAVEN));
    files.addAll(
        HandWrittenFiles.findIn(root.resolve("sources"), root.resolve("classes"), includes));
    Nvcc nvcc =
        new Nvcc(
            nvccScript,
            version,
            List.of(),
            List.of(root.resolve("tools")),
            Duration.ofSeconds(3),
            Spelling.MAVEN);
    Settings settings =
        new Settings(
                new Architectures(List.of("sm_90", "compute_90")), includes, defines, options, null)
            .checked(Spelling.MAVEN);
    told.clear();
    List<FatbinBuild.Built> built =
        new FatbinBuild(
                nvcc,
                settings,
                root.resolve("cache"),
                2,
                List.of(root.resolve("java")),
                progress -> {})
            .run(files);
    new BuildSummary(
            nvcc,
            root.resolve("summary"),
            BuildSummary.parse("ptx, sass", Spelling.MAVEN),
            told::add,
            warning -> told.add("warning: " + warning))
        .write(built);
    return Files.readAllLines(runs).stream().filter(run -> run.endsWith("kernels.cu")).toList();
  }

  @Test
  void nvccRunsOnlyForWhatChangedAndLinksOnlyWhatNeedsIt() throws Exception {
    generate("A", "123456789", false);
    generate("B", "b", true);
    assertThat(build()).hasSize(2).filteredOn(run -> run.contains("-rdc=true")).hasSize(1);
    assertThat(output("A.stamp"))
        .content()
        .contains("crc32c=e3069283", "bytes=9", "source=1\n", "architectures=sm_90, compute_90\n");
    assertThat(output("B.stamp")).content().contains("architectures=sm_90\n");
    Files.delete(output("A.fatbin"));
    assertThat(build()).isEmpty();
    assertThat(output("A.fatbin")).hasContent("123456789");

    generate("A", "edited", false);
    assertThat(build()).hasSize(1);
    defines = Map.of("TILE", "32");
    assertThat(build()).hasSize(2);
    options = List.of("-maxrregcount=64");
    assertThat(build()).hasSize(2);
    version = "13.1";
    assertThat(build()).hasSize(2);

    Files.delete(root.resolve("classes/BKernels.class"));
    assertThat(build()).isEmpty();
    assertThat(output("").toFile().list())
        .containsExactlyInAnyOrder("A.cu", "A.manifest", "A.fatbin", "A.stamp");
    assertThat(root.resolve("cache").toFile().list()).hasSize(1);
  }

  @Test
  void aHeaderRecompilesOnlyWhatMayIncludeIt() throws Exception {
    generate("A", "\uFEFF#include \"outer.cuh\"\r\n", false);
    generate("B", "#include <vector>", false);
    generate("C", "#include BY_MACRO", false);
    write("sources/outer.cuh", "# include <deep/inner.cuh>");
    write("my headers/deep/inner.cuh", "#include \"../outer.cuh\"\n#include \"beside.cuh\"");
    assertThat(build()).hasSize(3);
    write("my headers/deep/beside.cuh", "");
    assertThat(build()).as("A and C").hasSize(2);
    write("my headers/unused.cuh", "");
    assertThat(build()).as("C").hasSize(1);
  }

  @Test
  void commentsNeitherHideAnIncludeNorMakeOne() throws Exception {
    generate("A", "/* a */ # /* b */ include /* c */ \\\r\n \"z.h\"", false);
    generate("B", "// no #include needed here", false);
    generate("C", "\uFEFF/* a */ #include /* b */ BY_MACRO", false);
    assertThat(build()).hasSize(3);
    write("sources/z.h", "");
    assertThat(build()).as("A and C").hasSize(2);
    write("sources/other.h", "");
    assertThat(build()).as("C").hasSize(1);
  }

  @Test
  void linkedFoldersAreCompiledAndHiddenFilesAreNot() throws Exception {
    Path own = write("elsewhere/own.cu", "");
    write("sources/._own.cu", "");
    Path link = Files.createSymbolicLink(root.resolve("sources/linked"), own.getParent());
    assertThat(build()).hasSize(1);
    assertThat(output("cuda/linked/own.fatbin")).exists();
    Files.createSymbolicLink(link.resolve("loop"), root.resolve("sources"));
    assertThatThrownBy(this::build).isInstanceOf(IOException.class).hasMessageContaining("Loop");
  }

  @Test
  void aNameThatCppCannotIncludeIsRefused() throws Exception {
    write("sources/qu\"ote.cu", "");
    assertThatThrownBy(this::build).hasMessageContainingAll("qu\"ote.cu", "Rename it");
  }

  @Test
  void aHandWrittenFileGetsItsKernelsSignaturesAndLeavesNothingStale() throws Exception {
    Path source =
        write(
            "sources/two words/own.cu",
            ".visible .entry k(\r\n"
                + ".param .u64 .ptr .align 1 a,\n"
                + ".param .align 8 .b8 b[24],\n"
                + ".param .f32 c\n"
                + ")\n"
                + ".entry none()\n");
    write("sources/two words/other.cu", "");
    assertThat(build()).hasSize(2).allMatch(run -> run.contains("-lineinfo"));
    assertThat(output("cuda/two words/own.stamp"))
        .content()
        .contains("kernel.k=int64, struct of 24 bytes, float32\n", "kernel.none=\n");
    Files.delete(source.resolveSibling("other.cu"));
    assertThat(build()).isEmpty();

    Files.writeString(source, "changed, in a build that does not run nvcc");
    HandWrittenFiles.findIn(root.resolve("sources"), root.resolve("classes"), List.of());
    assertThat(output("cuda/two words").toFile().list()).containsExactly("own.cu");
    Files.delete(source);
    assertThat(build()).isEmpty();
    assertThat(output("cuda")).doesNotExist();
  }

  @Test
  void aFailedBuildKeepsWhatWorkedAndNothingElse() throws Exception {
    Path java = write("java/demo/A.java", "");
    generate("A", "good", false);
    build();
    generate("A", "broken", false);
    generate("B", "good too", false);
    for (int compiled : new int[] {2, 1}) {
      assertThatThrownBy(this::build)
          .isInstanceOf(BuildException.class)
          .hasMessageContainingAll(
              "Cannot compile A for sm_90", "\n" + java + ":[7,1] it is broken");
      assertThat(Files.readAllLines(root.resolve("tools/runs")))
          .filteredOn(run -> run.endsWith("kernels.cu"))
          .hasSize(compiled);
    }
    assertThat(output("").toFile().list())
        .contains("B.fatbin")
        .doesNotContain("A.fatbin", "A.stamp");
  }

  @Test
  void whatAKilledBuildLeftIsNotTrusted() throws Exception {
    generate("A", "whole", false);
    build();
    Path entry = Folders.list(root.resolve("cache"), "*").get(0);
    Files.writeString(output("A.fatbin"), "wh");
    assertThat(build()).isEmpty();
    assertThat(output("A.fatbin")).hasContent("whole");
    Files.move(entry, entry.resolveSibling("partial1"));
    assertThat(build()).hasSize(1);
    assertThat(Folders.list(root.resolve("cache"), "*")).containsExactly(entry);
    Files.writeString(new CacheEntry(entry).fatbin(), "");
    assertThat(build()).hasSize(1);
    assertThat(output("A.fatbin")).hasContent("whole");
  }

  @Test
  @Timeout(60)
  void aHungNvccIsStopped() throws IOException {
    generate("A", "hang", false);
    assertThatThrownBy(this::build)
        .hasMessageContainingAll("did not finish in 3 seconds", "-Dcuda.timeout");
    assertThat(output("A.fatbin")).doesNotExist();
  }

  @Test
  void resourcesAreToldAndSpillsWarnedOfEveryTime() throws Exception {
    generate("A", "the PTX", false);
    build();
    assertThat(told)
        .contains(
            "  k: registers 32 on sm_90; shared bytes 256 on sm_90; spilled bytes 24 on sm_90;"
                + " stack bytes 0 on sm_90");
    build();
    assertThat(told)
        .anyMatch(
            line ->
                line.startsWith("warning: k spills registers to memory, in bytes: 24 on sm_90."));
    assertThat(root.resolve("summary/resources.tsv"))
        .content()
        .contains("A\tk\tsm_90\t32\t256\t24");
    assertThat(root.resolve("summary/A.compute_90.ptx")).hasContent("the PTX");
    assertThat(root.resolve("summary/A.sass")).hasContent("EXIT");
  }

  @ParameterizedTest
  @CsvSource({"12.0.76, false", "12.1.105, false", "12.2.140, true", "12.10.1, true"})
  void anNvccThatCrashesOnLineInformationIsAskedForNone(String nvcc, boolean asked)
      throws Exception {
    generate("A", "a", false);
    version = nvcc;
    build();
    assertThat(Files.readAllLines(root.resolve("tools/runs")))
        .hasSize(2)
        .allMatch(
            run ->
                run.contains("-lineinfo") == asked && run.contains("-Wno-deprecated-gpu-targets"));
  }

  @Test
  void aStackThatCannotBeLaunchedFailsEveryBuild() throws Exception {
    write("sources/own/own.cu", "");
    write(
        "tools/usage",
        """
        ptxas info    : Compiling entry function 'deep' for 'sm_90'
            524288 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
        ptxas info    : Used 8 registers
        """);
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(this::build)
          .hasMessageContaining(
              "deep needs 524,288 bytes of stack for each thread, and CUDA launches no");
    }
    assertThat(output("cuda/own/own.fatbin")).doesNotExist();
  }

  @Test
  void textStaysTextAndGeneratedCodeStaysExact() throws Exception {
    generate("A", "", false);
    write("sources/own/own.cu", "");
    defines = Map.of("TEXT", "\"$(date), `id`\"");
    options = List.of("--use_fast_math", "--ftz", "true", "-rdc=true", "-O3");
    assertThat(build())
        .anyMatch(run -> run.contains("-lineinfo -O3 -ptx"))
        .anyMatch(run -> run.contains("-lineinfo " + String.join(" ", options) + " -ptx"));
    assertThat(output("A.fatbin")).hasContent("#define TEXT \"$(date), `id`\"\n");
    options = List.of("-DTEXT=$(date)");
    assertThatThrownBy(this::build).hasMessageContaining("<defines>");
    defines = Map.of("TEXT", "1\n#error");
    assertThatThrownBy(this::build).hasMessageContaining("one line");
  }

  @Test
  void windowsPathsLeaveThePtx() {
    String ptx =
        "\t.file\t1 \"C:\\\\Users\\\\A B\\\\warpbean42\\\\cuda\\\\a.cu\"\r\n"
            + "\t.file\t2 \"C:\\\\Program Files\\\\CUDA\\\\include\\\\x.hpp\", 1, 2\r\n";
    assertThat(new Ptx(ptx).portable("warpbean42").text())
        .isEqualTo("\t.file\t1 \"cuda/a.cu\"\r\n\t.file\t2 \"x.hpp\"\r\n");
  }
}
