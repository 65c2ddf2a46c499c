package dev.warpbean.maven;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** Runs nvcc on the kernels of the test sources, and puts the fatbins among their resources. */
@Mojo(
    name = "test-compile",
    defaultPhase = LifecyclePhase.TEST_COMPILE,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
public final class TestCompileMojo extends CudaMojo {
  @Parameter(defaultValue = "${maven.test.skip}", readonly = true)
  private boolean testsSkipped;

  /**
   * As {@code sourceDirectory}, for the tests. They can include the headers of both.
   *
   * <pre>{@code <testSourceDirectory>native-tests</testSourceDirectory>}</pre>
   */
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
  Sources sources(MavenProject project, Path mainHandWritten)
      throws DependencyResolutionRequiredException {
    return new Sources(
        "test-compile",
        project.getTestCompileSourceRoots(),
        requireNonNull(testSourceDirectory).toPath(),
        project.getBuild().getTestOutputDirectory(),
        project.getTestClasspathElements());
  }
}
