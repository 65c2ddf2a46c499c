package dev.warpbean.builds;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's script, in a real Gradle, on the jars that this build has made. */
class GradleIT {
  private static final String LIBRARY = "dependencies { implementation(project(\":library\")) }\n";
  private static final String STRICT =
      "tasks.withType<JavaCompile> { options.compilerArgs.add(\"-Werror\") }\n";
  private static final String WALK = "META-INF/warpbean/demo.Walk";

  @TempDir Path folder;
  private Path project;
  private String script;

  @BeforeEach
  void copyTheProject() throws Exception {
    Tools.require("gradle");
    Tools.nvcc();
    project = folder.resolve("my project");
    Path source = Path.of("src", "gradle");
    try (java.util.stream.Stream<Path> files = Files.walk(source)) {
      for (Path file : files.toList()) {
        Files.copy(file, project.resolve(source.relativize(file).toString()));
      }
    }
    Files.copy(
        Path.of("src/it/minimal/src/main/java/demo/Blas.java"),
        project.resolve("src/main/java/demo/Blas.java"));
    script = Files.readString(project.resolve("build.gradle.kts"));
  }

  @AfterAll
  static void stopTheDaemon() throws Exception {
    if (Tools.isOnPath("gradle")) {
      Tools.run(command("--stop"));
    }
  }

  @Test
  void theScriptBuildsOnceAndAgainOnlyWhatHasChanged() throws Exception {
    Files.writeString(
        project.resolve("build.gradle.kts"),
        script
            + LIBRARY
            + STRICT
            + Files.readString(project.resolve("one-card.kts"))
            + Files.readString(project.resolve("on-the-jvm.kts")));
    assertThat(gradle("build", "run"))
        .contains(
            "Compiling demo.Blas for sm_90",
            "Compiling demo.ProbeTest for sm_90",
            "[14.0, 28.0, 42.0]")
        .contains("Configuration cache entry stored")
        .doesNotContain("WB0410");
    assertThat(project.resolve("build/test-results/test/TEST-demo.ProbeTest.xml"))
        .content()
        .contains("tests=\"2\" skipped=\"0\" failures=\"0\"")
        .doesNotContain("Kernels run on the JVM");
    assertThat(inJar(WALK + ".manifest")).contains("buildTool=GRADLE");
    String fatbin = inJar(WALK + ".fatbin");

    assertThat(
            gradle("build", "run")
                .lines()
                .filter(line -> line.matches("> Task \\S+|.*cache entry.*")))
        .containsExactly("> Task :run", "Configuration cache entry reused.");

    Path steps = project.resolve("library/src/main/java/library/Steps.java");
    Files.writeString(steps, Files.readString(steps).replace("1001", "2003"));
    assertThat(gradle("build", "run"))
        .contains(
            "Compiling demo.Walk", "Compiling demo.ProbeTest", "Configuration cache entry reused")
        .doesNotContain("Compiling demo.Blas");
    assertThat(inJar(WALK + ".fatbin")).isNotEqualTo(fatbin);
    assertThat(
            project.resolve(
                "build/tmp/compileTestCuda/warpbean-report/demo.ProbeTest.compute_90.ptx"))
        .content()
        .contains(", 2003;");

    Files.writeString(
        project.resolve("src/main/cuda/demo/twice.cuh"), "#define twice(x) (x + x)\n");
    assertThat(gradle("build", "run"))
        .contains("Compiling demo/own")
        .doesNotContain("Compiling demo.");

    Files.writeString(
        project.resolve("src/main/java/demo/Walk.java"), "package demo; class Walk {}");
    Files.writeString(
        project.resolve("src/test/java/demo/ProbeTest.java"), "package demo; class ProbeTest {}");
    gradle("jar", "testClasses");
    try (ZipFile jar = jar()) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains("META-INF/warpbean/demo.Blas.fatbin")
          .noneMatch(name -> name.startsWith(WALK));
    }
  }

  @Test
  void aBuildWithoutTheTaskSaysSo() throws Exception {
    Files.writeString(
        project.resolve("build.gradle.kts"),
        script.substring(0, script.indexOf("sourceSets.configureEach")) + LIBRARY + STRICT);
    assertThat(gradle("jar"))
        .containsOnlyOnce("[WB0410] This Gradle build has no task that runs nvcc");
  }

  private String gradle(String... tasks) throws Exception {
    ProcessBuilder gradle =
        command(
            "--console=plain",
            "--configuration-cache",
            "--warning-mode=fail",
            "-Dmaven.repo.local=" + Path.of("target", "invoker-repository").toAbsolutePath());
    gradle.command().addAll(List.of(tasks));
    return Tools.run(gradle.directory(project.toFile()));
  }

  /** With a home of its own, so that no one's daemon is used or stopped. */
  private static ProcessBuilder command(String... arguments) {
    ProcessBuilder gradle = new ProcessBuilder("gradle");
    gradle.command().addAll(List.of(arguments));
    gradle
        .environment()
        .put("GRADLE_USER_HOME", Path.of("target", "gradle-home").toAbsolutePath().toString());
    gradle.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return gradle;
  }

  private ZipFile jar() throws IOException {
    return new ZipFile(project.resolve("build/libs/demo.jar").toFile());
  }

  private String inJar(String name) throws IOException {
    try (ZipFile jar = jar()) {
      return new String(jar.getInputStream(jar.getEntry(name)).readAllBytes(), ISO_8859_1);
    }
  }
}
