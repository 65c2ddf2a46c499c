package dev.warpbean;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.maven.internal.CommandLine;
import dev.warpbean.maven.internal.NvccLocator;
import dev.warpbean.maven.internal.Spelling;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The programs that some tests need. Without one a test is skipped, except in CI. */
public final class Tools {
  private Tools() {}

  public static Path nvcc() throws Exception {
    Optional<Path> nvcc = findNvcc();
    require(nvcc.isPresent(), "nvcc");
    return nvcc.orElseThrow();
  }

  /** For the Invoker projects. In CI one runs regardless, and fails. */
  public static boolean canRunProjectThatNeedsNvcc() throws Exception {
    boolean runs = isCi() || findNvcc().isPresent();
    if (!runs) {
      System.out.println("Skipping an Invoker project: there is no nvcc.");
    }
    return runs;
  }

  /** What a user's program needs at run time, from the Invoker projects' repository. */
  public static List<File> runtimeJars(File repository) throws IOException {
    try (java.util.stream.Stream<Path> files = Files.walk(repository.toPath())) {
      return files
          .map(Path::toFile)
          .filter(
              file ->
                  file.getName()
                      .matches(
                          "(warpbean-runtime|warpbean-annotations|jcuda)-(?!0\\.0\\.1).*(?<!-sources|-javadoc)\\.jar"))
          .toList();
    }
  }

  private static Optional<Path> findNvcc() throws Exception {
    return NvccLocator.ofThisMachine()
        .find(Optional.ofNullable(System.getProperty("cuda.nvcc")).map(Path::of), Spelling.MAVEN);
  }

  private static boolean isCi() {
    return "true".equals(System.getenv("CI"));
  }

  /** As {@code cuda:compile} does. */
  public static void buildFatbins(Path folder, String architecture, String... settings)
      throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--nvcc=" + nvcc(),
                "--architectures=" + architecture,
                "--classes=" + folder,
                "--output=" + folder,
                "--work=" + folder,
                "--sourceDirectory=" + folder.resolve("src/main/cuda"),
                "--javaDirectories=" + folder));
    arguments.addAll(List.of(settings));
    List<String> problems = new ArrayList<>();
    int status = CommandLine.run(arguments, progress -> {}, problems::add);
    assertThat(status).as(String.join("\n", problems)).isZero();
  }

  public static void require(String program) {
    require(isOnPath(program), program);
  }

  public static boolean isOnPath(String program) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .anyMatch(folder -> new File(folder, program).canExecute());
  }

  /** Copies resources, named from this package, into a folder. */
  public static void copyResources(Path folder, String... names) throws IOException {
    Files.createDirectories(folder);
    for (String name : names) {
      try (InputStream in = Tools.class.getResourceAsStream(name)) {
        Files.write(folder.resolve(Path.of(name).getFileName()), in.readAllBytes());
      }
    }
  }

  /** Compiles a file into its own folder; with the processor, unless the options say otherwise. */
  public static void javac(Path file, String... options) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-nowarn",
                "-processor",
                "dev.warpbean.processor.WarpbeanProcessor",
                "-cp",
                System.getProperty("java.class.path") + File.pathSeparator + file.getParent(),
                "-d",
                file.getParent().toString(),
                file.toString()));
    arguments.addAll(List.of(options));
    ByteArrayOutputStream messages = new ByteArrayOutputStream();
    int status =
        javax.tools.ToolProvider.getSystemJavaCompiler()
            .run(null, messages, messages, arguments.toArray(String[]::new));

    assertThat(status).as(messages.toString(UTF_8)).isZero();
  }

  /**
   * As {@link #run}, for a new JVM, with this one's class path unless the arguments give another.
   */
  public static String runJava(String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    return run(new ProcessBuilder(command));
  }

  /** Returns what the program printed, and fails the test if the program fails. */
  public static String run(ProcessBuilder program) throws IOException, InterruptedException {
    Process process = program.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as(
            "%s printed: %s",
            program.command().get(0), output.substring(Math.max(0, output.length() - 3000)))
        .isZero();
    return output;
  }

  /**
   * Builds {@code libcuda.so.1} in the folder, from the stand-in driver's parts and these units.
   */
  public static void buildStandInDriver(Path folder, List<String> units) throws Exception {
    copyResources(
        folder,
        "cuda-on-host.h",
        "guards/stand-in.h",
        "guards/stand-in-driver.cpp",
        "guards/stand-in-threads.cpp");
    List<String> command =
        new ArrayList<>(
            List.of(
                "g++",
                "-std=c++17",
                "-w",
                "-shared",
                "-fPIC",
                "-fno-extern-tls-init",
                "-o",
                "libcuda.so.1",
                "stand-in-threads.cpp"));
    command.addAll(units);
    run(new ProcessBuilder(command).directory(folder.toFile()));
  }

  private static void require(boolean present, String tool) {
    if (isCi()) {
      assertThat(present).as("CI must have " + tool).isTrue();
    }
    assumeTrue(present, "there is no " + tool);
  }
}
