package dev.warpbean.runtime.internal.manifest;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kernel in a hand-written file, and the Java that stands for it on the JVM, if any. */
public record HandWritten(
    Class<?> owner, String file, String name, @Nullable Consumer<Object[]> onJvm) {
  private static final String FOLDER = "META-INF/warpbean/cuda/";

  /** What one argument of a launch is. */
  public record Argument(ParameterSpec parameter, int bytes) {}

  public BuildOutput output() {
    return new BuildOutput(owner, FOLDER + file.substring(0, file.length() - ".cu".length()), file);
  }

  public KernelSpec spec(List<Argument> arguments) {
    return new KernelSpec(
        name,
        name,
        KernelSpec.Role.HAND_WRITTEN,
        null,
        0,
        0,
        false,
        false,
        false,
        false,
        false,
        0,
        -1,
        ThreadLimits.NONE,
        null,
        arguments.stream().map(Argument::parameter).toList());
  }
}
