package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs one nvcc. Arguments reach it as they are, through no shell. */
public record Nvcc(Path program, String version, List<String> knownArchitectures) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(30);

  public static Nvcc at(Path program) throws BuildException, IOException {
    Path anywhere = program.toAbsolutePath().getRoot();
    String banner = run(program, List.of("--version"), anywhere);
    Matcher version = Pattern.compile(", V(([0-9]+)\\.[0-9.]+)").matcher(banner);
    if (!version.find() || Integer.parseInt(version.group(2)) < 12) {
      throw new BuildException(
          program + " is not the nvcc of CUDA 12 or later. It says:\n" + banner);
    }
    return new Nvcc(
        program,
        version.group(1),
        run(program, List.of("--list-gpu-code"), anywhere)
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("sm_"))
            .toList());
  }

  /** Returns what nvcc printed. */
  public String run(List<String> arguments, Path folder) throws BuildException, IOException {
    return run(program, arguments, folder);
  }

  private static String run(Path program, List<String> arguments, Path folder)
      throws BuildException, IOException {
    List<String> command = new ArrayList<>(List.of(program.toAbsolutePath().toString()));
    command.addAll(arguments);
    Path log = Files.createTempFile("nvcc", ".log");
    Process process = null;
    try {
      ProcessBuilder builder = new ProcessBuilder(command);
      // Line information holds absolute paths. This name for the folder keeps its real one out of
      // them.
      builder.environment().put("PWD", "/proc/self/cwd");
      process =
          builder
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      if (!process.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        throw new BuildException(
            "nvcc did not finish in " + TIME_LIMIT.toMinutes() + " minutes: " + command);
      }
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      if (process.exitValue() != 0) {
        throw new BuildException(
            "nvcc failed with status "
                + process.exitValue()
                + ":\n"
                + output
                + "\nThe command was: "
                + String.join(" ", command));
      }
      return output;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BuildException("Interrupted while nvcc ran.", e);
    } finally {
      if (process != null) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
      Files.deleteIfExists(log);
    }
  }
}
