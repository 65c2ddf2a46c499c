package dev.warpbean.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * JCuda's natives load safely, however the program is packed. Without a GPU, a stub stands for the
 * driver.
 */
class LoadingTest {
  private static final String REACHED = "reached the driver: 42";
  private static final Pattern NEEDED =
      Pattern.compile(
          "warpbean-(runtime|annotations)|(runtime|annotations)/target/classes|jcuda-(natives.*linux|\\d)");

  @TempDir Path folder;
  private Path temporary;

  @BeforeEach
  void makeStubDriver() throws Exception {
    Tools.require("g++");
    temporary = Files.createDirectory(folder.resolve("shared tmp"));
    if (Device.list().isEmpty()) {
      sharedLibrary(
          folder.resolve("libcuda.so.1"), "extern \"C\" int cuInit(unsigned) { return 100; }");
    }
  }

  @Test
  void eightJvmsStartAtOnceAndNoneLoadsAPlantedFile() throws Exception {
    Path planted = temporary.resolve("libJCudaDriver-12.6.0-linux-x86_64.so");
    sharedLibrary(
        planted, "#include <cstdio>\nint planted = puts(\"planted code ran\") + fflush(stdout);");
    String path = System.getProperty("java.class.path");
    List<CompletableFuture<String>> runs =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> java("-cp", path, Probe.class.getName()),
                        task -> new Thread(task).start()))
            .toList();
    assertThat(runs)
        .map(CompletableFuture::join)
        .allSatisfy(output -> assertThat(output).contains(REACHED).doesNotContain("planted"));
    assertThat(temporary.toFile().list())
        .as("nothing is left behind")
        .containsExactly(planted.getFileName().toString());
    assertThat(java("-cp", path, Bare.class.getName()))
        .as("JCuda by itself does load it")
        .contains("planted code ran");
  }

  /** Loads JCuda the way that other programs do. */
  static final class Bare {
    public static void main(String[] args) throws ClassNotFoundException {
      Class.forName("jcuda.driver.JCudaDriver");
    }
  }

  @Test
  void aFatJarRunsAloneAndInTwoChildLoaders() throws Exception {
    List<Path> parts = new ArrayList<>(libraries());
    parts.add(ownClasses());
    String jar = pack("fat.jar", parts).toString();
    assertThat(java("-cp", jar, Probe.class.getName())).contains(REACHED);
    assertThat(
            java("-cp", jar, Probe.class.getName(), jar, jar)
                .lines()
                .filter(line -> line.startsWith(REACHED)))
        .hasSize(2);
  }

  @Test
  void everythingCanBeOnTheModulePathEvenBesideAPackageNamedLib() throws Exception {
    Path hiding = folder.resolve("hiding");
    Files.createFile(Files.createDirectories(hiding.resolve("lib")).resolve("Own.class"));
    List<String> modules =
        new ArrayList<>(
            List.of(
                pack("probe.jar", List.of(ownClasses())).toString(),
                pack("hiding.jar", List.of(hiding)).toString()));
    for (Path library : libraries()) {
      modules.add(
          (Files.isDirectory(library)
                  ? pack("module" + modules.size() + "x.jar", List.of(library))
                  : library)
              .toString());
    }
    assertThat(
            java(
                "-p",
                String.join(File.pathSeparator, modules),
                "-m",
                "probe/" + Probe.class.getName()))
        .contains(REACHED);
  }

  @Test
  void aLibraryThatDoesNotLinkIsReportedInTheSystemsOwnWords() throws Exception {
    Path driver = Files.writeString(folder.resolve("libcuda.so.1"), "cut short");
    String path = System.getProperty("java.class.path");
    // Without this, a newer JDK's own warning comes first.
    String allowed = "--enable-native-access=ALL-UNNAMED";
    assertThat(java(allowed, "-cp", path, Probe.class.getName()).lines().findFirst())
        .hasValueSatisfying(
            line ->
                assertThat(line)
                    .startsWith(
                        DeviceException.class.getName()
                            + ": JCuda's native library did not load: "
                            + driver
                            + ": file too short."));
    assertThat(java("-cp", path, Lister.class.getName()))
        .contains("No GPU is listed", "file too short")
        .doesNotContain("noexec");
  }

  static final class Lister {
    public static void main(String[] args) {
      System.out.println(Device.list());
    }
  }

  private static Path ownClasses() throws Exception {
    return Path.of(Probe.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static List<Path> libraries() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(NEEDED.asPredicate())
        .map(Path::of)
        .toList();
  }

  /** Of the tests' own classes, it takes only the probe. */
  private Path pack(String name, List<Path> parts) throws Exception {
    try (FileSystem jar =
        FileSystems.newFileSystem(folder.resolve(name), Map.of("create", "true"))) {
      for (Path part : parts) {
        Predicate<String> wanted =
            Pattern.compile(part.equals(ownClasses()) ? "loading.Probe|\\.cuh$" : "^(?!META-INF)")
                .asPredicate();
        if (Files.isDirectory(part)) {
          copy(part, jar, wanted);
        } else {
          try (FileSystem source = FileSystems.newFileSystem(part)) {
            copy(source.getPath("/"), jar, wanted);
          }
        }
      }
    }
    return folder.resolve(name);
  }

  private static void copy(Path root, FileSystem jar, Predicate<String> wanted) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path target = jar.getPath("/", root.relativize(file).toString());
        if (wanted.test(root.relativize(file).toString())) {
          Files.createDirectories(target.getParent());
          Files.copy(file, target);
        }
      }
    }
  }

  private void sharedLibrary(Path library, String code) throws Exception {
    Path source = Files.writeString(folder.resolve("library.cpp"), code);
    Tools.run(
        new ProcessBuilder("g++", "-shared", "-fPIC", source.toString(), "-o", library.toString()));
  }

  private String java(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary));
    command.addAll(List.of(arguments));
    ProcessBuilder java = new ProcessBuilder(command);
    java.environment()
        .merge("LD_LIBRARY_PATH", folder.toString(), (others, stub) -> stub + ":" + others);
    try {
      return Tools.run(java);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
