package dev.warpbean.runtime.internal.manifest;

import java.util.ArrayList;
import java.util.List;

/** What the processor learned about one class's kernels. */
public record Manifest(BuildOutput output, Entries entries, List<KernelSpec> kernels) {
  private static final int FORMAT = 2;
  private static final String ENDING = ".manifest";

  static Manifest read(BuildOutput output, String signature) {
    Entries entries =
        output
            .entries(ENDING)
            .orElseThrow(
                () ->
                    output.unusable(
                        output.path()
                            + ENDING
                            + " is missing. Compile the class with javac and Warpbean's processor,"
                            + " and keep META-INF/warpbean in the jar"));
    if (entries.number("format") > FORMAT) {
      throw output.unusable(
          "they were built by a newer Warpbean (format "
              + entries.number("format")
              + "). Upgrade warpbean-runtime");
    }
    BuildTool tool = BuildTool.of(entries);
    if (!entries.text("signature").equals(signature)) {
      throw output.unusable(
          "the manifest is stale: it describes other kernels than the launcher does. Rebuild with "
              + tool.cleanBuild);
    }
    List<KernelSpec> kernels = new ArrayList<>();
    for (Entries kernel : entries.list("kernel")) {
      kernels.add(KernelSpec.read(kernel));
    }
    return new Manifest(output.builtBy(tool), entries, kernels);
  }

  /** The hash of the CUDA source and its headers, which a fatbin must have been built from. */
  public String sourceHash() {
    return entries.text("source");
  }

  /** Has no keys if kernel number {@code kernel} has only one version. */
  public Entries usualVersion(int kernel) {
    return entries.under("kernel." + kernel + ".usual");
  }

  /** The static fields that kernel number {@code kernel} reads. */
  public List<Entries> statics(int kernel) {
    List<Entries> fields = new ArrayList<>();
    for (int number : entries.numbers("kernel." + kernel + ".statics")) {
      fields.add(entries.under("static." + number));
    }
    return fields;
  }
}
