package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds nvcc: where the environment says, then where installers put it.
 *
 * @param usualFolders where NVIDIA's installer puts toolkits
 * @param home the user's, which this locale may be unable to spell as a path
 */
public record NvccLocator(
    UnaryOperator<@Nullable String> environment,
    String program,
    List<Path> usualFolders,
    String home) {
  /** The version that Warpbean's tests run. A later one's PTX needs a later driver. */
  static final String INSTALL =
      "conda create -y -n nvcc --override-channels -c conda-forge cuda-nvcc=13.0";

  private static final int SECONDS_FOR_PYTHON = 20;

  public static NvccLocator ofThisMachine() throws IOException {
    String home = System.getProperty("user.home");
    if (!System.getProperty("os.name").startsWith("Windows")) {
      return new NvccLocator(
          System::getenv, "nvcc", List.of(Path.of("/usr/local/cuda"), Path.of("/opt/cuda")), home);
    }
    Path toolkits =
        Path.of(
            Objects.requireNonNullElse(System.getenv("ProgramFiles"), "C:\\Program Files"),
            "NVIDIA GPU Computing Toolkit",
            "CUDA");
    return new NvccLocator(
        System::getenv,
        "nvcc.exe",
        Files.isDirectory(toolkits) ? lastFirst(Folders.list(toolkits, "*")) : List.of(toolkits),
        home);
  }

  /** A {@code configured} one that is not there is a mistake, never a reason to take another. */
  public Optional<Path> find(Optional<Path> configured, Spelling spelling)
      throws BuildException, IOException {
    if (configured.isPresent()) {
      if (!isProgram(configured.get())) {
        throw new BuildException(
            spelling.name("nvcc")
                + " is "
                + configured.get()
                + ", which is not a program. Give the path of "
                + program
                + " itself, or leave it unset.");
      }
      return configured;
    }
    List<Path> folders = new ArrayList<>(binOf(paths("CUDA_HOME")));
    folders.addAll(binOf(paths("CUDA_PATH")));
    folders.addAll(path());
    folders.addAll(binOf(usualFolders));
    Optional<Path> found = firstIn(folders, program);
    // Only now is it worth starting Python.
    found = found.isPresent() ? found : firstIn(binOf(pipToolkits()), program);
    return found.isPresent() ? found : firstIn(binOf(condaToolkits()), program);
  }

  String explainMissing(Spelling spelling) {
    return "There is no "
        + program
        + " in CUDA_HOME, CUDA_PATH, PATH, "
        + usualFolders
        + ", Python's packages or a conda environment. `"
        + INSTALL
        + "` installs one, which needs no GPU; micromamba takes the same arguments. Or name one"
        + " with "
        + spelling.argument("nvcc")
        + "=FILE.";
  }

  /** The folders of the PATH. */
  List<Path> path() {
    return paths("PATH");
  }

  /** The wheels of CUDA 13 and later have nvcc in {@code nvidia/cuNN}; those of 12 have none. */
  private List<Path> pipToolkits() throws BuildException, IOException {
    Optional<Path> python = firstIn(path(), program.endsWith(".exe") ? "python.exe" : "python3");
    List<Path> toolkits = new ArrayList<>();
    for (Path packages : python.isPresent() ? packageFolders(python.get()) : List.<Path>of()) {
      toolkits.addAll(lastFirst(Folders.list(packages.resolve("nvidia"), "cu[0-9]*")));
    }
    return toolkits;
  }

  /** Only Python knows, what with virtual environments, pyenv's shims and {@code pip --user}. */
  private static List<Path> packageFolders(Path python) throws BuildException {
    Process process = null;
    try {
      process =
          new ProcessBuilder(
                  python.toString(),
                  "-X",
                  "utf8",
                  "-c",
                  "import sys; print(*sys.path, sep=chr(10))")
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      return process.waitFor(SECONDS_FOR_PYTHON, TimeUnit.SECONDS)
          ? asPaths(process.inputReader(UTF_8).lines().toList())
          : List.of();
    } catch (IOException broken) {
      // A Python that cannot start has installed nothing.
      return List.of();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BuildException("Interrupted while looking for nvcc.", e);
    } finally {
      if (process != null) {
        process.destroyForcibly();
      }
    }
  }

  /** conda, mamba and micromamba add each environment to one list, so none need be active. */
  private List<Path> condaToolkits() throws IOException {
    List<Path> environments = new ArrayList<>(paths("CONDA_PREFIX"));
    for (Path list : asPaths(List.of(home + "/.conda/environments.txt"))) {
      if (Files.isRegularFile(list) && Files.isReadable(list)) {
        environments.addAll(
            lastFirst(asPaths(new String(Files.readAllBytes(list), UTF_8).lines().toList())));
      }
    }
    // On Windows, programs are one folder further in.
    return environments.stream()
        .flatMap(each -> List.of(each, each.resolve("Library")).stream())
        .toList();
  }

  private List<Path> paths(String variable) {
    return asPaths(
        List.of(
            Objects.requireNonNullElse(environment.apply(variable), "")
                .split(File.pathSeparator, -1)));
  }

  private static List<Path> asPaths(List<String> entries) {
    List<Path> paths = new ArrayList<>();
    for (String entry : entries) {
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

  private static List<Path> lastFirst(List<Path> paths) {
    List<Path> reversed = new ArrayList<>(paths);
    Collections.reverse(reversed);
    return reversed;
  }

  private static List<Path> binOf(List<Path> toolkits) {
    return toolkits.stream().map(toolkit -> toolkit.resolve("bin")).toList();
  }

  private static Optional<Path> firstIn(List<Path> folders, String name) {
    return folders.stream()
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(NvccLocator::isProgram)
        .findFirst();
  }

  private static boolean isProgram(Path file) {
    return Files.isRegularFile(file) && Files.isExecutable(file);
  }
}
