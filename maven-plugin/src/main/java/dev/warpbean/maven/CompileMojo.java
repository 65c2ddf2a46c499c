package dev.warpbean.maven;

import java.nio.file.Path;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/** Runs nvcc on the kernels of the main sources, and puts the fatbins among their resources. */
@Mojo(
    name = "compile",
    defaultPhase = LifecyclePhase.COMPILE,
    requiresDependencyResolution = ResolutionScope.COMPILE,
    threadSafe = true)
public final class CompileMojo extends CudaMojo {
  /** For Maven. */
  public CompileMojo() {}

  @Override
  Sources sources(MavenProject project, Path mainHandWritten)
      throws DependencyResolutionRequiredException {
    return new Sources(
        "compile",
        project.getCompileSourceRoots(),
        mainHandWritten,
        project.getBuild().getOutputDirectory(),
        project.getCompileClasspathElements());
  }
}
