package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.manifest.BuildOutput;
import dev.warpbean.runtime.internal.manifest.Entries;
import dev.warpbean.runtime.internal.manifest.HandWritten;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** A class's compiled kernels, checked against what the build recorded of them. */
final class Fatbin {
  private final BuildOutput output;
  final Entries stamp;
  private final byte[] image;
  private final boolean deviceLinked;

  private Fatbin(BuildOutput output, Entries stamp, byte[] image, boolean deviceLinked) {
    this.deviceLinked = deviceLinked;
    this.output = output;
    this.stamp = stamp;
    this.image = image;
  }

  static Fatbin of(Manifest manifest) {
    Fatbin fatbin = read(manifest.output(), manifest.entries().flag("deviceLink"));
    if (!fatbin.stamp.text("source").equals(manifest.sourceHash())) {
      throw manifest
          .output()
          .unusable(
              "the fatbin is stale: the kernels were changed after "
                  + manifest.output().tool().nvccStep
                  + " had run. "
                  + manifest.output().tool().howToRunNvcc);
    }
    return fatbin;
  }

  static Fatbin of(HandWritten kernel) {
    return read(kernel.output(), false);
  }

  private static Fatbin read(BuildOutput output, boolean deviceLinked) {
    byte[] image = output.read(".fatbin").orElseThrow(() -> missing(output, ".fatbin"));
    Entries stamp = output.entries(".stamp").orElseThrow(() -> missing(output, ".stamp"));

    // The driver takes no length, and would read past the end of a truncated image.
    CRC32C checksum = new CRC32C();
    checksum.update(image);
    if (image.length != stamp.number("bytes")
        || !Long.toHexString(checksum.getValue()).equals(stamp.text("crc32c"))) {
      throw output.damaged(".fatbin");
    }
    return new Fatbin(output, stamp, image, deviceLinked);
  }

  private static DeviceException missing(BuildOutput output, String ending) {
    return output.unusable(
        output.path()
            + ending
            + " is missing: "
            + output.tool().nvccStep
            + " was not in the build, was skipped, or found no nvcc. "
            + output.tool().howToRunNvcc
            + ", or choose the JVM with -Dwarpbean.device=jvm");
  }

  /** The stack that a thread needs, in either version of a kernel with recursion. */
  int stackBytes(KernelSpec kernel, boolean fromPtx) {
    String key = (fromPtx ? "stackFromPtx." : "stack.") + kernel.symbol();
    if (!stamp.has(key)) {
      throw output.unusable(
          "the stamp does not say what stack the recursion of "
              + kernel.name()
              + " needs. Give cuda-maven-plugin and warpbean-processor the same version, and"
              + " rebuild with "
              + output.tool().cleanBuild);
    }
    long bytes = stamp.parsed(key, Long::valueOf);
    return (int) Math.min(Integer.MAX_VALUE, bytes);
  }

  /** Whether loaded code for this architecture is nvcc's, and not the driver's from PTX. */
  boolean isMachineCode(String architecture) {
    return Stream.of("CUDA_FORCE_PTX_JIT", "CUDA_FORCE_JIT")
            .allMatch(variable -> System.getenv().getOrDefault(variable, "0").equals("0"))
        && Stream.of(stamp.text("architectures").split(", "))
            .anyMatch(target -> target.matches(architecture + "[af]?"));
  }

  Driver.Handle load(Driver driver) {
    return driver.loadModule(image, refusals(driver));
  }

  /** The driver may put off part of a module's loading, and so its refusal, until this. */
  Driver.Handle function(Driver driver, Driver.Handle module, String symbol) {
    return driver.function(module, symbol, refusals(driver));
  }

  private DriverErrors.Explainer refusals(Driver driver) {
    return error ->
        new LoadAdvice(driver.info(), driver.version(), stamp, deviceLinked, output.tool())
            .forError(error.code())
            .map(
                reason -> {
                  DeviceException explained = output.unusable(reason);
                  explained.initCause(error.asException());
                  return explained;
                });
  }
}
