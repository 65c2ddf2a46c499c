package dev.warpbean.maven;

import dev.warpbean.maven.internal.BuildException;
import dev.warpbean.maven.internal.KernelFile;
import dev.warpbean.maven.internal.UnprocessedClasses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.artifact.versioning.ComparableVersion;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the mistakes in how a project uses Warpbean, and says how to mend each.
 *
 * @param version this plugin's
 */
record Setup(MavenProject project, String version) {
  static final String PLUGIN = "dev.warpbean:cuda-maven-plugin";
  private static final String PROCESSOR = "warpbean-processor";
  private static final List<String> PHASES =
      List.of(
          "validate",
          "initialize",
          "generate-sources",
          "process-sources",
          "generate-resources",
          "process-resources",
          "compile",
          "process-classes",
          "generate-test-sources",
          "process-test-sources",
          "generate-test-resources",
          "process-test-resources",
          "test-compile");

  /** {@code phase} is null if the goal was named on the command line. */
  void check(
      CudaMojo.Sources sources,
      @Nullable String phase,
      List<KernelFile> generated,
      Consumer<String> warning)
      throws BuildException, IOException {
    Path classes = Path.of(sources.classes());
    if (phase != null && PHASES.subList(0, PHASES.indexOf(sources.phase())).contains(phase)) {
      throw new BuildException(
          "cuda:"
              + sources.phase()
              + " is bound to "
              + phase
              + ", which comes before javac. Remove <phase>"
              + phase
              + "</phase> from its execution.");
    } else if (UnprocessedClasses.hasNoClasses(classes)
        && UnprocessedClasses.hasJavaFiles(sources.java().stream().map(Path::of).toList())) {
      throw new BuildException(
          "cuda:"
              + sources.phase()
              + " needs what javac makes, and javac has not run. Run `mvn "
              + sources.phase()
              + "`, with the goal in the pom, or `mvn "
              + sources.phase()
              + " cuda:"
              + sources.phase()
              + "`.");
    }
    Optional<String> mismatch = mismatchedVersions();
    if (mismatch.isPresent()) {
      throw new BuildException(mismatch.get());
    }
    List<String> unprocessed = UnprocessedClasses.in(classes, generated);
    if (unprocessed.isEmpty()) {
      return;
    }
    UnprocessedClasses.requireNotAllLocal(unprocessed);
    String problem = UnprocessedClasses.problem(unprocessed);
    if (compilerSettings("compilerId").stream().anyMatch(id -> !"javac".equals(id.getValue()))) {
      warning.accept(
          problem + "Only javac shows a processor method bodies: remove <compilerId> to run them.");
    } else {
      throw new BuildException(
          problem
              + missingProcessor()
                  .orElse(
                      "Another compiler has built the classes, as an IDE may, or <proc> is none."
                          + " Run `mvn clean "
                          + sources.phase()
                          + "`."));
    }
  }

  Optional<String> missingProcessor() {
    return processorPaths().isEmpty()
        ? Optional.of(
            String.join(
                "\n",
                "Warpbean's processor writes the launchers and the CUDA. Add it to the"
                    + " <configuration> of maven-compiler-plugin, version 3.5 or later:",
                "  <annotationProcessorPaths>",
                "    <path>",
                "      <groupId>dev.warpbean</groupId>",
                "      <artifactId>" + PROCESSOR + "</artifactId>",
                "      <version>" + version + "</version>",
                "    </path>",
                "  </annotationProcessorPaths>"))
        : Optional.empty();
  }

  Optional<String> missingGoal() {
    Plugin plugin = project.getPlugin(PLUGIN);
    return plugin.getExecutions().stream().allMatch(execution -> execution.getGoals().isEmpty())
        ? Optional.of(
            "cuda-maven-plugin has no goal in "
                + project.getArtifactId()
                + ", so no kernel will run on a GPU. Add to the plugin:"
                + " <executions><execution><goals><goal>compile</goal></goals></execution></executions>")
        : Optional.empty();
  }

  /** A newer runtime is no mistake: it runs what older releases have built. */
  Optional<String> mismatchedVersions() {
    List<String> others = new ArrayList<>();
    for (Xpp3Dom path : processorPaths()) {
      Xpp3Dom given = path.getChild("version");
      if (given != null && !version.equals(given.getValue())) {
        others.add(PROCESSOR + " is " + given.getValue());
      }
    }
    for (Artifact artifact : project.getArtifacts()) {
      if (artifact.getGroupId().equals("dev.warpbean")
          && new ComparableVersion(artifact.getBaseVersion())
                  .compareTo(new ComparableVersion(version))
              < 0) {
        others.add(artifact.getArtifactId() + " is " + artifact.getBaseVersion());
      }
    }
    return others.stream()
        .distinct()
        .reduce((a, b) -> a + " and " + b)
        .map(
            list ->
                "cuda-maven-plugin is "
                    + version
                    + ", but "
                    + list
                    + ". Give all of Warpbean one version, as with"
                    + " <version>${warpbean.version}</version>.");
  }

  private List<Xpp3Dom> processorPaths() {
    return compilerSettings("annotationProcessorPaths").stream()
        .flatMap(paths -> Arrays.stream(paths.getChildren()))
        .filter(
            path ->
                path.getChild("artifactId") != null
                    && PROCESSOR.equals(path.getChild("artifactId").getValue()))
        .toList();
  }

  private List<Xpp3Dom> compilerSettings(String name) {
    Plugin compiler = project.getPlugin("org.apache.maven.plugins:maven-compiler-plugin");
    List<Xpp3Dom> found = new ArrayList<>();
    for (PluginExecution execution :
        compiler == null ? List.<PluginExecution>of() : compiler.getExecutions()) {
      if (execution.getConfiguration() instanceof Xpp3Dom configuration) {
        found.addAll(List.of(configuration.getChildren(name)));
      }
    }
    return found;
  }
}
