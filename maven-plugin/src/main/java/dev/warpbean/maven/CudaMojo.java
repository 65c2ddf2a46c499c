package dev.warpbean.maven;

import static java.util.Objects.requireNonNull;

import dev.warpbean.maven.internal.Architectures;
import dev.warpbean.maven.internal.BuildException;
import dev.warpbean.maven.internal.FatbinBuild;
import dev.warpbean.maven.internal.HandWrittenFiles;
import dev.warpbean.maven.internal.KernelFile;
import dev.warpbean.maven.internal.Nvcc;
import dev.warpbean.maven.internal.NvccLocator;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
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
   * What the fatbins hold, separated by commas: {@code sm_NN} for machine code, and {@code
   * compute_NN} for PTX, which the driver compiles for any later card. The default, {@code
   * all-major}, is machine code for every major architecture that nvcc knows, plus PTX.
   *
   * <pre>{@code <architectures>sm_80,sm_90,compute_90</architectures>}</pre>
   */
  @Parameter(property = "cuda.architectures", defaultValue = Architectures.ALL_MAJOR)
  private String architectures = Architectures.ALL_MAJOR;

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

  /** Where {@code @CudaCode}'s own headers are. */
  @Parameter(property = "cuda.includeDirectory", defaultValue = "${project.basedir}/src/main/cuda")
  private @Nullable File includeDirectory;

  @Parameter(defaultValue = "${project.build.directory}", readonly = true)
  private @Nullable File buildDirectory;

  /** The folder that javac wrote to. */
  abstract File classes();

  /** The folder of the hand-written {@code .cu} files. */
  abstract File handWritten();

  /** What to say when there are no kernels. */
  abstract void noKernels(Path classes);

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    try {
      build(classes().toPath());
    } catch (BuildException e) {
      throw new MojoFailureException(e.getMessage(), e);
    } catch (IOException e) {
      throw new MojoExecutionException("Cannot build the fatbins: " + e, e);
    }
  }

  private void build(Path classes) throws BuildException, IOException {
    if (!Set.of("fail", "warn").contains(ifMissing)) {
      throw new BuildException("cuda.ifMissing must be fail or warn, not \"" + ifMissing + "\".");
    }
    List<KernelFile> files =
        new ArrayList<>(HandWrittenFiles.findIn(handWritten().toPath(), classes));
    if (skip) {
      getLog().info("Skipping nvcc: the kernels will run only on the JVM backend.");
      return;
    }
    files.addAll(KernelFile.findIn(classes));
    if (files.isEmpty()) {
      noKernels(classes);
      return;
    }
    NvccLocator locator = NvccLocator.ofThisMachine();
    Optional<Path> found = locator.find(Optional.ofNullable(nvcc).map(File::toPath));
    if (found.isEmpty() && ifMissing.equals("fail")) {
      throw new BuildException(
          locator.explainMissing()
              + " To build without it, for the JVM backend only, pass -Dcuda.ifMissing=warn or"
              + " -Dcuda.skip.");
    } else if (found.isEmpty()) {
      getLog().warn(locator.explainMissing() + " The kernels will run only on the JVM backend.");
      return;
    }
    Nvcc compiler = Nvcc.at(found.get());
    Path cache =
        requireNonNull(buildDirectory).toPath().resolve("cuda").resolve(classes.getFileName());
    new FatbinBuild(
            compiler,
            Architectures.parse(architectures, compiler.knownArchitectures()),
            requireNonNull(includeDirectory).toPath(),
            cache,
            getLog()::info,
            getLog()::warn)
        .run(files);
  }
}
