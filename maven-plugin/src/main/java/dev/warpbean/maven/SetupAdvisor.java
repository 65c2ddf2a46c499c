package dev.warpbean.maven;

import java.util.Optional;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.BuildFailure;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Speaks of the mistakes that keep the goal from running at all. Maven uses it if the plugin has
 * {@code <extensions>true</extensions>}. It changes nothing in the build.
 */
public final class SetupAdvisor extends AbstractMavenLifecycleParticipant {
  private static final Logger LOG = LoggerFactory.getLogger(SetupAdvisor.class);

  /** For Maven. */
  public SetupAdvisor() {}

  @Override
  public void afterProjectsRead(MavenSession session) {
    if (session.getGoals().stream().noneMatch(goal -> goal.contains("cuda"))) {
      session
          .getProjects()
          .forEach(project -> setupOf(project).flatMap(Setup::missingGoal).ifPresent(LOG::warn));
    }
  }

  /** Without the processor javac cannot find a launcher, and says no more than that. */
  @Override
  public void afterSessionEnd(MavenSession session) {
    for (MavenProject project : session.getProjects()) {
      if (session.getResult().getBuildSummary(project) instanceof BuildFailure failure
          && String.valueOf(failure.getCause().getMessage()).contains("maven-compiler-plugin")) {
        setupOf(project)
            .flatMap(setup -> setup.missingProcessor().or(setup::mismatchedVersions))
            .ifPresent(advice -> advice.lines().forEach(LOG::error));
      }
    }
  }

  private static Optional<Setup> setupOf(MavenProject project) {
    return Optional.ofNullable(project.getPlugin(Setup.PLUGIN))
        .filter(plugin -> !project.getPackaging().equals("pom"))
        .map(plugin -> new Setup(project, plugin.getVersion()));
  }
}
