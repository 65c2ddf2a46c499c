package dev.warpbean.maven;

import static java.util.Objects.requireNonNull;

import dev.warpbean.maven.internal.Architectures;
import dev.warpbean.maven.internal.BuildException;
import dev.warpbean.maven.internal.KernelFile;
import dev.warpbean.maven.internal.NvccStep;
import dev.warpbean.maven.internal.Spelling;
import dev.warpbean.maven.internal.UsedLibraries;
import java.io.File;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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
   * PATH}, the toolkit's usual folder, Python's packages and conda's environments.
   *
   * <pre>{@code <nvcc>/opt/cuda-12.6/bin/nvcc</nvcc>}</pre>
   */
  @Parameter(property = "cuda.nvcc")
  private @Nullable File nvcc;

  /**
   * The C++ compiler whose preprocessor nvcc uses. If unset, nvcc chooses; one from conda gets that
   * environment's.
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
  @Parameter(property = "cuda.timeout", defaultValue = NvccStep.DEFAULT_TIMEOUT)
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
  @Parameter(property = "cuda.ifMissing", defaultValue = NvccStep.FAIL)
  private String ifMissing = NvccStep.FAIL;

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
      throw new MojoFailureException(NvccStep.explain(e), e);
    } catch (IOException | DependencyResolutionRequiredException e) {
      throw new MojoExecutionException("Cannot build the fatbins: " + e, e);
    }
  }

  private void build(MavenProject project, Sources sources) throws BuildException, IOException {
    Path classes = Path.of(sources.classes);
    Path work = Path.of(project.getBuild().getDirectory(), "cuda");
    NvccStep step =
        new NvccStep(
            Spelling.MAVEN,
            parameters(),
            new NvccStep.Places(
                sources.java.stream().map(Path::of).toList(),
                sources.handWritten,
                classes,
                classes,
                work.resolve("cache").resolve(classes.getFileName()),
                work.resolve(classes.getFileName())),
            getLog()::info,
            getLog()::warn);
    List<KernelFile> generated = step.generatedFiles();
    new Setup(project, requireNonNull(execution).getVersion())
        .check(sources, requireNonNull(execution).getLifecyclePhase(), generated, getLog()::warn);
    recompileForLibraries(sources, generated);
    step.run();
  }

  private NvccStep.Parameters parameters() {
    // Tests can include the main sources' headers.
    List<Path> includes = new ArrayList<>();
    if (requireNonNull(sourceDirectory).isDirectory()) {
      includes.add(sourceDirectory.toPath());
    }
    includeDirectories.forEach(folder -> includes.add(folder.toPath()));
    Map<String, String> macros = new TreeMap<>();
    // As with -D, a name alone is 1.
    defines.forEach((name, value) -> macros.put(name, Objects.requireNonNullElse(value, "1")));
    return new NvccStep.Parameters(
        nvcc == null ? null : nvcc.toPath(),
        hostCompiler == null ? null : hostCompiler.toPath(),
        architectures,
        includes,
        macros,
        options.stream().filter(Objects::nonNull).toList(),
        keep,
        threads,
        timeout,
        skip,
        ifMissing);
  }

  private void recompileForLibraries(Sources sources, List<KernelFile> generated)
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
  }
}
