package dev.warpbean.runtime.internal.manifest;

import java.util.Arrays;

/** What has built a class's kernels, and so the words in which to ask for another build. */
public enum BuildTool {
  MAVEN(
      "`mvn clean package`",
      "cuda.architectures",
      "cuda:compile",
      "Give cuda-maven-plugin an execution with <goal>compile</goal> in the pom (test-compile for"
          + " kernels in tests), and run `mvn package` where nvcc is installed"),
  GRADLE(
      "`gradle clean assemble`",
      "the nvcc task's --architectures",
      "the nvcc task",
      "Add that task to the build script, as in Warpbean's docs/gradle.md, and run `gradle"
          + " assemble` where nvcc is installed"),
  /** Also for a hand-written file, which has no manifest to tell. */
  OTHER(
      "a clean build",
      "the nvcc step's architectures",
      "the nvcc step",
      "Run that step after javac, where nvcc is installed: the goal cuda:compile in Maven, the task"
          + " in Warpbean's docs/gradle.md, or java -jar cuda-maven-plugin.jar");

  public final String cleanBuild;
  public final String architectures;
  public final String nvccStep;
  public final String howToRunNvcc;

  BuildTool(String cleanBuild, String architectures, String nvccStep, String howToRunNvcc) {
    this.cleanBuild = cleanBuild;
    this.architectures = architectures;
    this.nvccStep = nvccStep;
    this.howToRunNvcc = howToRunNvcc;
  }

  /** The first release named none, and had only the Maven goal. */
  static BuildTool of(Entries manifest) {
    String name = manifest.has("buildTool") ? manifest.text("buildTool") : MAVEN.name();
    return Arrays.stream(values())
        .filter(tool -> tool.name().equals(name))
        .findFirst()
        .orElse(OTHER);
  }
}
