package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs one nvcc and its tools. Arguments reach them as they are, through no shell.
 *
 * @param toolFolders where its tools may be
 * @param timeLimit for each run
 */
public record Nvcc(
    Path program,
    String version,
    List<String> knownArchitectures,
    List<Path> toolFolders,
    Duration timeLimit,
    Spelling spelling) {
  private static final Pattern VERSION = Pattern.compile(", V(([0-9]+)\\.[0-9.]+)");
  private static final Pattern OWN_FOLDER = Pattern.compile("(?m)^#\\$ _HERE_=(.*?)\\s*$");

  /** {@code path} is the folders of the PATH. */
  public static Nvcc at(Path program, List<Path> path, Duration timeLimit, Spelling spelling)
      throws BuildException, IOException {
    Path real = program.toRealPath();
    Nvcc unknown =
        new Nvcc(program.toAbsolutePath(), "", List.of(), List.of(), timeLimit, spelling);
    Path anywhere = real.getRoot();
    String banner = unknown.run(List.of("--version"), anywhere);
    Matcher version = VERSION.matcher(banner);
    if (!version.find() || Integer.parseInt(version.group(2)) < 12) {
      throw new BuildException(
          program + " is not the nvcc of CUDA 12 or later. It says:\n" + banner);
    }
    List<Path> folders = new ArrayList<>(List.of(requireNonNull(real.getParent())));
    folders.addAll(path);
    return new Nvcc(
        unknown.program,
        version.group(1),
        unknown
            .run(List.of("--list-gpu-code"), anywhere)
            .lines()
            .map(String::strip)
            .filter(line -> line.startsWith("sm_"))
            .toList(),
        folders,
        timeLimit,
        spelling);
  }

  /** The ptxas of CUDA 12.0 and 12.1 crashes on line information for sm_90. */
  boolean takesLineInformation() {
    return !version.matches("12\\.[01](\\..*)?");
  }

  /** conda brings a C++ compiler that fits, but tells nvcc of it only in an active environment. */
  Optional<Path> condaHostCompiler(List<String> options) throws IOException {
    return Options.nameAHostCompiler(options, System.getenv())
        ? Optional.empty()
        : Folders.list(toolFolders.get(0), "*-conda-linux-gnu-g++").stream().findFirst();
  }

  /** NVIDIA's pip packages keep their libraries in lib, and their nvcc looks in lib64. */
  Optional<Path> unsearchedLibraries() {
    Path libraries = toolFolders.get(0).resolveSibling("lib");
    return Files.exists(libraries.resolve("libcudadevrt.a"))
            && !Files.exists(libraries.resolveSibling("lib64"))
        ? Optional.of(libraries)
        : Optional.empty();
  }

  /** Returns what nvcc printed. */
  String run(List<String> arguments, Path folder) throws BuildException, IOException {
    return run(program, arguments, folder);
  }

  String runTool(String name, List<String> arguments, Path folder)
      throws BuildException, IOException {
    return run(
        tool(name)
            .orElseThrow(
                () ->
                    new BuildException(
                        "There is no "
                            + name
                            + " beside "
                            + program
                            + ". Install the whole of nvcc.")),
        arguments,
        folder);
  }

  /** Where nvcc is a script that leads to the real one, that one's folder comes before the PATH. */
  Optional<Path> tool(String name) throws BuildException, IOException {
    String file = program.toString().endsWith(".exe") ? name + ".exe" : name;
    List<Path> folders = new ArrayList<>(toolFolders);
    if (!Files.isExecutable(folders.get(0).resolve(file))) {
      OWN_FOLDER
          .matcher(run(List.of("--dryrun", "-ptx", NvccCall.SOURCE), folders.get(0)))
          .results()
          .findFirst()
          .ifPresent(own -> folders.add(0, Path.of(own.group(1))));
    }
    return folders.stream()
        .map(each -> each.resolve(file).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  private String run(Path tool, List<String> arguments, Path folder)
      throws BuildException, IOException {
    List<String> command = new ArrayList<>(List.of(tool.toString()));
    command.addAll(arguments);
    Path log = Files.createTempFile("nvcc", ".log");
    Process process = null;
    try {
      process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      process.getOutputStream().close();
      if (!process.waitFor(timeLimit.toSeconds(), TimeUnit.SECONDS)) {
        throw new BuildException(
            tool.getFileName()
                + " did not finish in "
                + timeLimit.toSeconds()
                + " seconds, and was stopped. If it only needs longer, raise "
                + spelling.argument("timeout")
                + ".");
      }
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      if (process.exitValue() != 0) {
        throw new BuildException(
            tool.getFileName()
                + " failed with status "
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
