package dev.warpbean.maven;

import dev.warpbean.maven.internal.BuildException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.lifecycle.LifecycleExecutor;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.plugin.BuildPluginManager;
import org.apache.maven.plugin.MojoExecution;

/** Has javac run again. Its plugin does not notice when a dependency becomes another version. */
record Recompilation(
    MavenSession session, LifecycleExecutor lifecycle, BuildPluginManager plugins) {
  void run(CudaMojo.Sources sources) throws BuildException, IOException {
    // The plugin goes by dates. If this build fails, the next one then compiles too.
    try (Stream<Path> files = Files.walk(Path.of(sources.classes()))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
      }
    }
    try {
      for (MojoExecution execution :
          lifecycle.calculateExecutionPlan(session, sources.phase()).getMojoExecutions()) {
        if (execution.getArtifactId().equals("maven-compiler-plugin")
            && sources.phase().equals(execution.getLifecyclePhase())) {
          plugins.executeMojo(session, execution);
        }
      }
    } catch (Exception e) {
      // Maven declares a dozen kinds, and javac's errors are in the long message of one.
      throw new BuildException(
          "The kernels do not compile with the changed library: "
              + (e instanceof AbstractMojoExecutionException failure
                      && failure.getLongMessage() != null
                  ? failure.getLongMessage()
                  : e.getMessage()));
    }
  }
}
