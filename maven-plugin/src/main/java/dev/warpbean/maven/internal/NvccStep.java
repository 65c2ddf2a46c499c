package dev.warpbean.maven.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that the goals and the command line have in common: from the user's settings to fatbins. */
public record NvccStep(
    Spelling spelling,
    Parameters given,
    Places places,
    Consumer<String> info,
    Consumer<String> warning) {
  public static final String DEFAULT_TIMEOUT = "600";
  public static final String FAIL = "fail";

  /** As the user has written them. The goal's parameters of the same names describe them. */
  public record Parameters(
      @Nullable Path nvcc,
      @Nullable Path hostCompiler,
      String architectures,
      List<Path> includeDirectories,
      Map<String, String> defines,
      List<String> options,
      String keep,
      int threads,
      int timeout,
      boolean skip,
      String ifMissing) {}

  /**
   * The folders of one set of sources, such as the main ones.
   *
   * @param java where messages look for the Java files
   * @param output gets {@code META-INF/warpbean}, with the fatbins
   * @param cache is the step's alone, as is {@code report}
   */
  public record Places(
      List<Path> java, Path handWritten, Path classes, Path output, Path cache, Path report) {}

  public List<KernelFile> generatedFiles() throws BuildException, IOException {
    return KernelFile.findIn(places.classes, places.output, spelling);
  }

  public void run() throws BuildException, IOException {
    if (!Set.of(FAIL, "warn").contains(given.ifMissing)) {
      throw new BuildException(
          spelling.name("ifMissing") + " must be fail or warn, not \"" + given.ifMissing + "\".");
    } else if (given.threads < 0 || given.timeout < 1) {
      throw new BuildException(
          spelling.name("threads")
              + " cannot be negative, and "
              + spelling.name("timeout")
              + " is at least 1.");
    }
    Set<BuildSummary.Listing> kept = BuildSummary.parse(given.keep, spelling);
    List<Path> includes = includes();
    List<KernelFile> files = new ArrayList<>(generatedFiles());
    files.addAll(HandWrittenFiles.findIn(places.handWritten, places.output, includes));
    if (files.isEmpty()) {
      info.accept("There are no kernels in " + places.classes + ".");
      Folders.delete(places.cache);
      Folders.delete(places.report);
      return;
    }
    Optional<Nvcc> found = findNvcc();
    if (found.isEmpty()) {
      // An earlier build's may be older than a header, which the runtime could not tell.
      for (KernelFile file : files) {
        file.deleteFatbin();
      }
      return;
    }
    Nvcc nvcc = found.get();
    int threads = given.threads == 0 ? Runtime.getRuntime().availableProcessors() : given.threads;
    List<FatbinBuild.Built> built =
        new FatbinBuild(nvcc, settings(nvcc, includes), places.cache, threads, places.java, info)
            .run(files);
    if (built.stream().noneMatch(FatbinBuild.Built::fresh)) {
      info.accept("Nothing to compile: all fatbins are up to date.");
    }
    new BuildSummary(nvcc, places.report, kept, info, warning).write(built);
  }

  /** For the {@link InvalidPathException} that any file name can cause. */
  public static String explain(InvalidPathException e) {
    return "This locale cannot spell the file name "
        + e.getInput()
        + ". Run the build in one with UTF-8, as with LC_ALL=C.UTF-8.";
  }

  private List<Path> includes() throws BuildException {
    Path handWritten = places.handWritten;
    // Gradle's script names such a folder for each set of sources, whether or not it is there.
    if (!Files.isDirectory(handWritten)
        && !handWritten
            .toString()
            .replace(File.separatorChar, '/')
            .matches("(.*/)?src/\\w+/cuda")) {
      warning.accept("The folder for hand-written files, " + handWritten + ", is not there.");
    }
    Set<Path> includes = new LinkedHashSet<>(List.of(handWritten));
    for (Path folder : given.includeDirectories) {
      if (!Files.isDirectory(folder)) {
        throw new BuildException(
            "The include directory "
                + folder
                + (Files.exists(folder) ? " is a file." : " is not there."));
      }
      includes.add(folder);
    }
    return List.copyOf(includes);
  }

  private Settings settings(Nvcc nvcc, List<Path> includes) throws BuildException, IOException {
    return new Settings(
            Architectures.parse(given.architectures, nvcc.knownArchitectures(), spelling),
            includes,
            given.defines,
            given.options,
            given.hostCompiler != null
                ? given.hostCompiler
                : nvcc.condaHostCompiler(given.options).orElse(null))
        .checked(spelling);
  }

  private Optional<Nvcc> findNvcc() throws BuildException, IOException {
    if (given.skip) {
      info.accept("Skipping nvcc: the kernels will run only on the JVM backend.");
      return Optional.empty();
    }
    NvccLocator locator = NvccLocator.ofThisMachine();
    Optional<Path> found = locator.find(Optional.ofNullable(given.nvcc), spelling);
    if (found.isPresent()) {
      return Optional.of(
          Nvcc.at(found.get(), locator.path(), Duration.ofSeconds(given.timeout), spelling));
    } else if (given.ifMissing.equals(FAIL)) {
      throw new BuildException(
          locator.explainMissing(spelling)
              + " To build without it, for the JVM backend only, pass "
              + spelling.argument("ifMissing")
              + "=warn or "
              + spelling.argument("skip")
              + ".");
    }
    warning.accept(
        locator.explainMissing(spelling) + " The kernels will run only on the JVM backend.");
    return Optional.empty();
  }
}
