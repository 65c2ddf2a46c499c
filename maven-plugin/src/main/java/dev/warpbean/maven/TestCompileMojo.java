package dev.warpbean.maven;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs nvcc on the kernels of the test sources, and puts the fatbins among their resources. */
@Mojo(name = "test-compile", defaultPhase = LifecyclePhase.TEST_COMPILE, threadSafe = true)
public final class TestCompileMojo extends CudaMojo {
  @Parameter(defaultValue = "${project.build.testOutputDirectory}", readonly = true)
  private @Nullable File classes;

  @Parameter(defaultValue = "${maven.test.skip}", readonly = true)
  private boolean testsSkipped;

  /** Where the hand-written {@code .cu} files are. Each gets a fatbin, for {@code CudaKernel}. */
  @Parameter(
      property = "cuda.testSourceDirectory",
      defaultValue = "${project.basedir}/src/test/cuda")
  private @Nullable File testSourceDirectory;

  /** For Maven. */
  public TestCompileMojo() {}

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (!testsSkipped) {
      super.execute();
    }
  }

  @Override
  File handWritten() {
    return requireNonNull(testSourceDirectory);
  }

  @Override
  File classes() {
    return requireNonNull(classes);
  }

  @Override
  void noKernels(Path folder) {
    getLog().info("There are no kernels in " + folder + ".");
  }
}
