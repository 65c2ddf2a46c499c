package dev.warpbean.runtime.internal.manifest;

import dev.warpbean.runtime.DeviceException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** The resources that the build left for one kernel class, which differ in their endings. */
public record BuildOutput(Class<?> launcher, String path, String className, BuildTool tool) {
  /** Before a manifest has named the tool. */
  BuildOutput(Class<?> launcher, String path, String className) {
    this(launcher, path, className, BuildTool.OTHER);
  }

  BuildOutput builtBy(BuildTool known) {
    return new BuildOutput(launcher, path, className, known);
  }

  public Optional<byte[]> read(String ending) {
    try (InputStream in = launcher.getResourceAsStream("/" + path + ending)) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new DeviceException("Cannot read " + path + ending + ": " + e.getMessage(), e);
    }
  }

  public Optional<Entries> entries(String ending) {
    return read(ending).map(bytes -> Entries.parse(bytes, () -> damaged(ending)));
  }

  public DeviceException damaged(String ending) {
    return unusable(
        path
            + ending
            + " is damaged. Rebuild with "
            + tool.cleanBuild
            + ", and keep resource filtering away from it");
  }

  public DeviceException unusable(String reasonAndRemedy) {
    return new DeviceException(
        "Cannot load the kernels of " + className + ": " + reasonAndRemedy + ".");
  }
}
