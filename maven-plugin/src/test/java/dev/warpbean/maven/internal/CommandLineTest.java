package dev.warpbean.maven.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With a script for nvcc, which writes down its arguments and copies its sources to its output. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs sh")
class CommandLineTest {
  private static final String NVCC =
      """
      #!/bin/sh
      case $1 in
        --version) echo 'Cuda compilation tools, release 13.0, V13.0.88'; exit ;;
        --list-gpu-code) printf 'sm_80\\nsm_90\\n'; exit ;;
      esac
      echo "$*" >>"$(dirname "$0")/runs"
      while [ "$1" != -o ]; do shift; done
      cat generated/*.cu cuda/*.cu defines.h >"$2" 2>/dev/null
      grep -q broken "$2" && echo 'A.java(7): error: gone.h: No such file or directory' && exit 1
      exit 0
      """;

  @TempDir Path root;
  private final List<String> said = new ArrayList<>();

  @BeforeEach
  void writeTheToolkitAndAClass() throws IOException {
    for (Path script :
        List.of(
            write("toolkit/bin/nvcc", NVCC),
            write("toolkit/bin/fatbinary", "#!/bin/sh\ncp sm_90.cubin kernels.fatbin"))) {
      assertThat(script.toFile().setExecutable(true)).isTrue();
    }
    write("my classes/META-INF/warpbean/A.cu", "source\n");
    write("my classes/META-INF/warpbean/A.manifest", "format=2\nlauncher=AKernels\nsource=1");
    write("my classes/AKernels.class", "");
  }

  private Path write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.writeString(root.resolve(path), text);
  }

  private int run(String... more) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--classes=" + root.resolve("my classes"),
                "--output=" + root.resolve("out"),
                "--work=" + root,
                "--nvcc=" + root.resolve("toolkit/bin/nvcc"),
                "--architectures=sm_90"));
    arguments.addAll(List.of(more));
    said.clear();
    write("toolkit/bin/runs", "");
    return CommandLine.run(arguments, said::add, said::add);
  }

  private Path output(String name) {
    return root.resolve("out/META-INF/warpbean").resolve(name);
  }

  private List<String> runs() throws IOException {
    return Files.readAllLines(root.resolve("toolkit/bin/runs"));
  }

  @Test
  void fatbinsGoToTheirOwnFolderAndTheClassesStayAsTheyAre() throws IOException {
    String sources = "--sourceDirectory=" + write("own/hand.cu", "by hand\n").getParent();
    Path notOurs = write("cache/notes.txt", "");
    List<Path> classes = Folders.contents(root.resolve("my classes"));
    assertThat(run(sources)).isZero();
    assertThat(output("A.fatbin")).hasContent("source");
    assertThat(output("cuda/hand.fatbin")).hasContent("by hand");
    assertThat(root.resolve("warpbean-report/resources.tsv")).exists();
    assertThat(Folders.contents(root.resolve("my classes"))).isEqualTo(classes);

    Folders.delete(root.resolve("out"));
    assertThat(run(sources)).isZero();
    assertThat(runs()).as("from the cache").isEmpty();
    assertThat(output("A.stamp")).exists();

    assertThat(run("--classes=" + root.resolve("own"))).isEqualTo(1);
    assertThat(output("A.fatbin")).as("after a mistyped folder").exists();

    Files.move(root.resolve("my classes/AKernels.class"), root.resolve("my classes/Other.class"));
    assertThat(run()).isZero();
    assertThat(output("")).isEmptyDirectory();
    assertThat(root.resolve("my classes/META-INF/warpbean/A.manifest")).exists();
    assertThat(notOurs).exists();
  }

  @Test
  void settingsReachNvccAndTextStaysText() throws IOException {
    assertThat(
            run(
                "--defines=TEXT=\"a=b, $(date)\"",
                "--defines=ON",
                "--options=-O1",
                "--options=-Xptxas=-v,-O2",
                "--keep=ptx"))
        .isZero();
    assertThat(output("A.fatbin"))
        .hasContent("source\n#define ON 1\n#define TEXT \"a=b, $(date)\"");
    assertThat(runs()).hasSize(2).allMatch(run -> run.contains(" -O1 -Xptxas=-v,-O2 "));
    assertThat(root.resolve("warpbean-report/A.compute_90.ptx")).exists();
    assertThat(run("--skip")).isZero();
    assertThat(output("A.fatbin")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --architecture=sm_90        | 2 | no setting --architecture. The settings are --classes, --output
          sm_90                       | 2 | There is no setting sm_90
          --.*=1                      | 2 | There is no setting --.*
          --keep                      | 2 | --keep needs a value
          --output=                   | 2 | --output needs a value
          --threads=many              | 2 | --threads must be a whole number
          --skip=yes                  | 2 | --skip must be true or false
          --timeout=0                 | 1 | --timeout is at least 1
          --ifMissing=ignore          | 1 | --ifMissing must be fail or warn
          --keep=cubin                | 1 | --keep takes ptx, sass or both
          --architectures=sm_70       | 1 | name an nvcc of CUDA 12 in --nvcc.
          --options=-arch=sm_80       | 1 | Use --architectures.
          --options=-Xptxas -O1       | 1 | Give each its own --options.
          --nvcc=nowhere              | 1 | --nvcc is /
          --hostCompiler=nowhere      | 1 | --hostCompiler is /
          --includeDirectories=nowhere| 1 | nowhere is not there
          --classes=nowhere           | 1 | Run javac first
          --output=pom.xml            | 2 | is a file and not a folder
          """)
  void aMistakeIsNamedInTheWordsOfTheCommandLine(String argument, int status, String text)
      throws IOException {
    assertThat(run(argument)).isEqualTo(status);
    assertThat(said)
        .singleElement()
        .asString()
        .startsWith("error: ")
        .contains(text)
        .doesNotContain("cuda.", "<", "mvn");
  }

  @Test
  void theThreeFoldersAreRequired() {
    assertThat(CommandLine.run(List.of("--classes=a", "--work=b"), said::add, said::add))
        .isEqualTo(2);
    assertThat(said).singleElement().asString().contains("--output=DIR is required");
  }

  @Test
  void anErrorOfNvccStandsAtItsJavaLineWithItsRemedy() throws IOException {
    Path java = write("java/demo/A.java", "");
    write("my classes/META-INF/warpbean/A.cu", "broken");
    assertThat(run("--javaDirectories=" + root.resolve("java"))).isEqualTo(1);
    assertThat(String.join("\n", said))
        .contains("\n" + java + ":7:1: gone.h", "add its folder to --includeDirectories");
  }

  @Test
  void aClassThatTheProcessorHasNotSeenIsRefused() throws IOException {
    write("my classes/demo/B.class", "RuntimeInvisibleAnnotations\1\0\30Ldev/warpbean/GpuKernel;");
    assertThat(run()).isEqualTo(1);
    assertThat(said)
        .singleElement()
        .asString()
        .contains("the kernels of demo.B", "annotationProcessor");
  }

  @Test
  void anNvccFromCondaGetsThatEnvironmentsCompilerUnlessAnotherIsNamed() throws IOException {
    Path compiler = write("toolkit/bin/x86_64-conda-linux-gnu-g++", "").toRealPath();
    boolean environmentNamesOne = Options.nameAHostCompiler(List.of(), System.getenv());
    assertThat(run()).isZero();
    assertThat(runs())
        .hasSize(2)
        .allMatch(run -> run.contains("-ccbin " + compiler) != environmentNamesOne);
    assertThat(run("--options=-ccbin=clang++")).isZero();
    assertThat(runs()).hasSize(2).noneMatch(run -> run.contains("conda"));
  }

  @Test
  void anNvccFromPipIsToldWhereItsLibrariesAre() throws IOException {
    Path libraries = write("toolkit/lib/libcudadevrt.a", "").getParent().toRealPath();
    write(
        "my classes/META-INF/warpbean/A.manifest", "format=2\nlauncher=AKernels\ndeviceLink=true");
    assertThat(run()).isZero();
    assertThat(runs())
        .filteredOn(run -> run.contains("-dlink"))
        .singleElement()
        .asString()
        .endsWith("-L" + libraries);
  }
}
