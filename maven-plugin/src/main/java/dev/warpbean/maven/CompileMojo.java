package dev.warpbean.maven;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Runs nvcc on the kernels of the main sources, and puts the fatbins among their resources. */
@Mojo(name = "compile", defaultPhase = LifecyclePhase.COMPILE, threadSafe = true)
public final class CompileMojo extends CudaMojo {
  @Parameter(defaultValue = "${project.build.outputDirectory}", readonly = true)
  private @Nullable File classes;

  @Parameter(defaultValue = "${project.packaging}", readonly = true)
  private String packaging = "jar";

  /** Where the hand-written {@code .cu} files are. Each gets a fatbin, for {@code CudaKernel}. */
  @Parameter(property = "cuda.sourceDirectory", defaultValue = "${project.basedir}/src/main/cuda")
  private @Nullable File sourceDirectory;

  /** For Maven. */
  public CompileMojo() {}

  @Override
  File handWritten() {
    return requireNonNull(sourceDirectory);
  }

  @Override
  File classes() {
    return requireNonNull(classes);
  }

  @Override
  void noKernels(Path folder) {
    if (packaging.equals("pom")) {
      // A parent that only hands the goal on to its modules.
      return;
    }
    getLog()
        .warn(
            "There are no kernels in "
                + folder
                + ". This goal must run after javac, as it does in `mvn compile`, and"
                + " dev.warpbean:warpbean-processor must be in the compiler plugin's"
                + " annotationProcessorPaths.");
  }
}
