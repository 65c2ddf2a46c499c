package dev.warpbean.processor.internal;

/** What runs javac, so that advice from the build and from the runtime can speak of it. */
public enum BuildTool {
  MAVEN,
  GRADLE,
  /** Also either of those, if it starts javac as a program. */
  OTHER;

  /** Neither tells a processor of itself, but each calls it from a task of its own. */
  public static BuildTool callingThisThread() {
    for (StackTraceElement frame : Thread.currentThread().getStackTrace()) {
      if (frame.getClassName().startsWith("org.apache.maven.plugin.compiler.")) {
        return MAVEN;
      } else if (frame.getClassName().startsWith("org.gradle.api.internal.tasks.compile.")) {
        return GRADLE;
      }
    }
    return OTHER;
  }

  /**
   * A Gradle script shows that it has the task by putting the task's jar on the processor path. An
   * option would make javac warn, in sources without kernels, that no processor has taken it.
   */
  public boolean lacksNvccTask() {
    return this == GRADLE
        && BuildTool.class.getResource(
                "/META-INF/maven/dev.warpbean/cuda-maven-plugin/pom.properties")
            == null;
  }
}
