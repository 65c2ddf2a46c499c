package dev.warpbean.maven.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds nvcc.
 *
 * @param usualFolders toolkit folders to try last
 */
public record NvccLocator(
    UnaryOperator<@Nullable String> environment, String program, List<Path> usualFolders) {
  public static NvccLocator ofThisMachine() throws IOException {
    if (!System.getProperty("os.name").startsWith("Windows")) {
      return new NvccLocator(
          System::getenv, "nvcc", List.of(Path.of("/usr/local/cuda"), Path.of("/opt/cuda")));
    }
    Path toolkits =
        Path.of(
            Objects.requireNonNullElse(System.getenv("ProgramFiles"), "C:\\Program Files"),
            "NVIDIA GPU Computing Toolkit",
            "CUDA");
    if (!Files.isDirectory(toolkits)) {
      return new NvccLocator(System::getenv, "nvcc.exe", List.of(toolkits));
    }
    try (Stream<Path> versions = Files.list(toolkits)) {
      return new NvccLocator(
          System::getenv, "nvcc.exe", versions.sorted(Comparator.reverseOrder()).toList());
    }
  }

  /** A {@code configured} one that is not there is a mistake, never a reason to take another. */
  public Optional<Path> find(Optional<Path> configured) throws BuildException {
    if (configured.isPresent() && !isProgram(configured.get())) {
      throw new BuildException(
          "cuda.nvcc is "
              + configured.get()
              + ", which is not a program. Give the path of "
              + program
              + " itself, or leave it unset.");
    }
    return configured.or(() -> candidates().stream().filter(NvccLocator::isProgram).findFirst());
  }

  public String explainMissing() {
    return "There is no "
        + program
        + " in CUDA_HOME, CUDA_PATH, PATH or "
        + usualFolders
        + ". Install the CUDA Toolkit (https://developer.nvidia.com/cuda-downloads; it needs no"
        + " GPU), or name one with -Dcuda.nvcc=FILE.";
  }

  /** The folders of the PATH. */
  public List<Path> path() {
    return paths("PATH");
  }

  private List<Path> candidates() {
    List<Path> folders = new ArrayList<>();
    for (String variable : List.of("CUDA_HOME", "CUDA_PATH")) {
      paths(variable).forEach(toolkit -> folders.add(toolkit.resolve("bin")));
    }
    folders.addAll(paths("PATH"));
    usualFolders.forEach(toolkit -> folders.add(toolkit.resolve("bin")));
    return folders.stream().map(folder -> folder.resolve(program).toAbsolutePath()).toList();
  }

  private List<Path> paths(String variable) {
    List<Path> paths = new ArrayList<>();
    for (String entry :
        Objects.requireNonNullElse(environment.apply(variable), "").split(File.pathSeparator, -1)) {
      try {
        if (!entry.isBlank()) {
          paths.add(Path.of(entry));
        }
      } catch (InvalidPathException notAPath) {
        // As a shell does, pass over an entry that names nothing.
      }
    }
    return paths;
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }
}
