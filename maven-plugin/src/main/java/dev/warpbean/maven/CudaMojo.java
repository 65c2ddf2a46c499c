package dev.warpbean.maven;

import static java.util.Objects.requireNonNull;

import dev.warpbean.maven.internal.Architectures;
import dev.warpbean.maven.internal.BuildException;
import dev.warpbean.maven.internal.BuildSummary;
import dev.warpbean.maven.internal.FatbinBuild;
import dev.warpbean.maven.internal.Folders;
import dev.warpbean.maven.internal.HandWrittenFiles;
import dev.warpbean.maven.internal.KernelFile;
import dev.warpbean.maven.internal.Nvcc;
import dev.warpbean.maven.internal.NvccLocator;
import dev.warpbean.maven.internal.Settings;
import dev.warpbean.maven.internal.UsedLibraries;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import javax.inject.Inject;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** What the two goals share: their parameters, and the way from those to a build. */
abstract class CudaMojo extends AbstractMojo {
  /**
   * The nvcc to run. If unset, the first found in {@code CUDA_HOME}, {@code CUDA_PATH}, {@code
   * PATH} and the toolkit's usual folder.
   *
   * <pre>{@code <nvcc>/opt/cuda-12.6/bin/nvcc</nvcc>}</pre>
   */
  @Parameter(property = "cuda.nvcc")
  private @Nullable File nvcc;

  /**
   * The C++ compiler whose preprocessor nvcc uses. If unset, nvcc chooses.
   *
   * <pre>{@code <hostCompiler>/usr/bin/g++-12</hostCompiler>}</pre>
   */
  @Parameter(property = "cuda.hostCompiler")
  private @Nullable File hostCompiler;

  /**
   * What the fatbins hold, separated by commas: {@code sm_NN} for machine code, and {@code
   * compute_NN} for PTX, which the driver compiles for any later card. The default, {@code
   * all-major}, is machine code for every major architecture that nvcc knows, plus PTX.
   *
   * <pre>{@code <architectures>sm_80,sm_90,compute_90</architectures>}</pre>
   */
  @Parameter(property = "cuda.architectures", defaultValue = Architectures.ALL_MAJOR)
  private String architectures = Architectures.ALL_MAJOR;

  /**
   * Where headers are, for {@code @CudaCode} and hand-written files, after the folders of those
   * files.
   *
   * <pre>{@code <includeDirectories><directory>vendor/include</directory></includeDirectories>}
   * </pre>
   */
  @Parameter(property = "cuda.includeDirectories")
  private List<File> includeDirectories = List.of();

  /**
   * Macros for every file. A value is any one line of C++.
   *
   * <pre>{@code <defines><TILE>32</TILE></defines>}</pre>
   */
  @Parameter private Map<String, @Nullable String> defines = Map.of();

  /**
   * More arguments for nvcc. Those that make arithmetic inexact, and {@code -rdc=true}, apply only
   * to hand-written files.
   *
   * <pre>{@code <options><option>-maxrregcount=64</option></options>}</pre>
   */
  @Parameter(property = "cuda.options")
  private List<String> options = List.of();

  /**
   * The listings to keep in {@code target/cuda}: {@code ptx}, {@code sass} or both. SASS needs
   * cuobjdump.
   *
   * <pre>{@code <keep>ptx,sass</keep>}</pre>
   */
  @Parameter(property = "cuda.keep")
  private String keep = "";

  /**
   * How many runs of nvcc go on at once; with 0, one for each core.
   *
   * <pre>{@code <threads>4</threads>}</pre>
   */
  @Parameter(property = "cuda.threads", defaultValue = "0")
  private int threads;

  /**
   * The seconds after which a run of nvcc is stopped.
   *
   * <pre>{@code <timeout>3600</timeout>}</pre>
   */
  @Parameter(property = "cuda.timeout", defaultValue = "600")
  private int timeout;

  /**
   * Builds no fatbins, so the kernels run only on the JVM backend.
   *
   * <pre>{@code <skip>true</skip>}</pre>
   */
  @Parameter(property = "cuda.skip", defaultValue = "false")
  private boolean skip;

  /**
   * What to do if there is no nvcc: {@code fail}, or {@code warn} and build no fatbins.
   *
   * <pre>{@code <ifMissing>warn</ifMissing>}</pre>
   */
  @Parameter(property = "cuda.ifMissing", defaultValue = "fail")
  private String ifMissing = "fail";

  /**
   * Where the main sources' hand-written {@code .cu} files and headers are. Each such file gets a
   * fatbin, for {@code CudaKernel}.
   *
   * <pre>{@code <sourceDirectory>native</sourceDirectory>}</pre>
   */
  @Parameter(property = "cuda.sourceDirectory", defaultValue = "${project.basedir}/src/main/cuda")
  private @Nullable File sourceDirectory;

  @Parameter(defaultValue = "${project}", readonly = true)
  private @Nullable MavenProject project;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true)
  private @Nullable MojoExecution execution;

  @Parameter(defaultValue = "${session}", readonly = true)
  private @Nullable MavenSession session;

  @Inject private @Nullable LifecycleExecutor lifecycle;
  @Inject private @Nullable BuildPluginManager plugins;

  /**
   * The sources that a goal is for.
   *
   * @param phase in which javac compiles them
   * @param classes the folder that javac writes to
   */
  record Sources(
      String phase, List<String> java, Path handWritten, String classes, List<String> classPath) {}

  abstract Sources sources(MavenProject project, Path mainHandWritten)
      throws DependencyResolutionRequiredException;

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    try {
      MavenProject own = requireNonNull(project);
      // A parent only hands the goal on to its modules.
      if (!own.getPackaging().equals("pom")) {
        build(own, sources(own, requireNonNull(sourceDirectory).toPath()));
      }
    } catch (BuildException e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (InvalidPathException e) {
      throw new MojoFailureException(
          "This locale cannot spell the file name "
              + e.getInput()
              + ". Run Maven in one with UTF-8, as with LC_ALL=C.UTF-8.",
          e);
    } catch (IOException | DependencyResolutionRequiredException e) {
      throw new MojoExecutionException("Cannot build the fatbins: " + e, e);
    }
  }

  private void build(MavenProject project, Sources sources) throws BuildException, IOException {
    if (!Set.of("fail", "warn").contains(ifMissing)) {
      throw new BuildException("cuda.ifMissing must be fail or warn, not \"" + ifMissing + "\".");
    } else if (threads < 0 || timeout < 1) {
      throw new BuildException("cuda.threads cannot be negative, and cuda.timeout is at least 1.");
    }
    Set<BuildSummary.Listing> kept = BuildSummary.parse(keep);
    Path classes = Path.of(sources.classes);
    List<Path> includes = includes(sources);
    List<KernelFile> files = new ArrayList<>(KernelFile.findIn(classes));
    new Setup(project, requireNonNull(execution).getVersion())
        .check(sources, requireNonNull(execution).getLifecyclePhase(), files, getLog()::warn);
    if (recompileForLibraries(sources, files)) {
      files = new ArrayList<>(KernelFile.findIn(classes));
    }
    if (!Files.isDirectory(sources.handWritten)
        && !sources.handWritten.endsWith("src/main/cuda")
        && !sources.handWritten.endsWith("src/test/cuda")) {
      getLog()
          .warn("The folder for hand-written files, " + sources.handWritten + ", is not there.");
    }
    files.addAll(HandWrittenFiles.findIn(sources.handWritten, classes, includes));
    Path output = Path.of(project.getBuild().getDirectory(), "cuda");
    Path cache = output.resolve("cache").resolve(classes.getFileName());
    Path summary = output.resolve(classes.getFileName());
    if (files.isEmpty()) {
      getLog().info("There are no kernels in " + classes + ".");
      Folders.delete(cache);
      Folders.delete(summary);
      return;
    }
    Optional<Nvcc> compiler = findNvcc();
    if (compiler.isEmpty()) {
      // An earlier build's may be older than a header, which the runtime could not tell.
      for (KernelFile file : files) {
        file.deleteFatbin();
      }
      return;
    }
    List<FatbinBuild.Built> built =
        new FatbinBuild(
                compiler.get(),
                settings(compiler.get(), includes),
                cache,
                threads == 0 ? Runtime.getRuntime().availableProcessors() : threads,
                sources.java.stream().map(Path::of).toList(),
                getLog()::info)
            .run(files);
    if (built.stream().noneMatch(FatbinBuild.Built::fresh)) {
      getLog().info("Nothing to compile: all fatbins are up to date.");
    }
    new BuildSummary(compiler.get(), summary, kept, getLog()::info, getLog()::warn).write(built);
  }

  /** False if all that the kernels include is as it was. */
  private boolean recompileForLibraries(Sources sources, List<KernelFile> generated)
      throws BuildException, IOException {
    SortedSet<String> changed =
        UsedLibraries.changed(generated, sources.classPath.stream().map(Path::of).toList());
    if (!changed.isEmpty()) {
      getLog()
          .info(
              "The kernels include "
                  + changed.first()
                  + ", which has changed, so javac runs again.");
      new Recompilation(requireNonNull(session), requireNonNull(lifecycle), requireNonNull(plugins))
          .run(sources);
    }
    return !changed.isEmpty();
  }

  private List<Path> includes(Sources sources) throws BuildException {
    Set<Path> includes =
        new LinkedHashSet<>(List.of(sources.handWritten, requireNonNull(sourceDirectory).toPath()));
    for (File folder : includeDirectories) {
      if (!folder.isDirectory()) {
        throw new BuildException("The include directory " + folder + " is not there.");
      }
      includes.add(folder.toPath());
    }
    return List.copyOf(includes);
  }

  private Settings settings(Nvcc compiler, List<Path> includes) throws BuildException {
    Map<String, String> macros = new TreeMap<>();
    // As with -D, a name alone is 1.
    defines.forEach((name, value) -> macros.put(name, Objects.requireNonNullElse(value, "1")));
    return new Settings(
            Architectures.parse(architectures, compiler.knownArchitectures()),
            includes,
            macros,
            options.stream().filter(Objects::nonNull).toList(),
            hostCompiler == null ? null : hostCompiler.toPath())
        .checked();
  }

  private Optional<Nvcc> findNvcc() throws BuildException, IOException {
    if (skip) {
      getLog().info("Skipping nvcc: the kernels will run only on the JVM backend.");
      return Optional.empty();
    }
    NvccLocator locator = NvccLocator.ofThisMachine();
    Optional<Path> found = locator.find(Optional.ofNullable(nvcc).map(File::toPath));
    if (found.isPresent()) {
      return Optional.of(Nvcc.at(found.get(), locator.path(), Duration.ofSeconds(timeout)));
    } else if (ifMissing.equals("fail")) {
      throw new BuildException(
          locator.explainMissing()
              + " To build without it, for the JVM backend only, pass -Dcuda.ifMissing=warn or"
              + " -Dcuda.skip.");
    }
    getLog().warn(locator.explainMissing() + " The kernels will run only on the JVM backend.");
    return Optional.empty();
  }
}
