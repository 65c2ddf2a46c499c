package dev.warpbean.maven.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Tells what nvcc made: the kernels' resources, its warnings, and listings for reading.
 *
 * @param folder for the files, all of which it replaces
 */
public record BuildSummary(
    Nvcc nvcc, Path folder, Set<Listing> kept, Consumer<String> info, Consumer<String> warning) {
  /** What can be kept. */
  public enum Listing {
    PTX,
    SASS
  }

  public static Set<Listing> parse(String setting, Spelling spelling) throws BuildException {
    Set<Listing> kept = EnumSet.noneOf(Listing.class);
    for (String name :
        Pattern.compile("[,\\s]+")
            .splitAsStream(setting.strip())
            .filter(name -> !name.isEmpty())
            .toList()) {
      if (!Set.of("ptx", "sass").contains(name)) {
        throw new BuildException(
            spelling.name("keep") + " takes ptx, sass or both, not \"" + name + "\".");
      }
      kept.add(Listing.valueOf(name.toUpperCase(Locale.ROOT)));
    }
    return kept;
  }

  public void write(List<FatbinBuild.Built> files) throws BuildException, IOException {
    Folders.delete(folder);
    Files.createDirectories(folder);
    List<String> table =
        new ArrayList<>(
            List.of(
                "file\tkernel\tarchitecture\tregisters\tshared bytes\tspilled bytes\tstack bytes"));
    for (FatbinBuild.Built built : files) {
      for (UsageAdvice kernel :
          UsageAdvice.forKernelsOf(
              built.file(),
              Files.readString(built.entry().log()),
              RecursionStacks.read(built.entry().stacks()))) {
        if (built.fresh()) {
          info.accept("  " + kernel.symbol() + ": " + ResourceUsage.describe(kernel.usage()));
        }
        kernel.spillWarning().ifPresent(warning);
        kernel.stackWarning().ifPresent(warning);
        kernel.usage().forEach(one -> table.add(built.file().name() + "\t" + one.asRow()));
      }
      Files.readString(built.entry().warnings()).lines().forEach(warning);
      keep(built);
    }
    Files.write(folder.resolve("resources.tsv"), table);
    if (kept.contains(Listing.SASS) && nvcc.tool("cuobjdump").isEmpty()) {
      warning.accept("There is no cuobjdump beside nvcc or on the PATH, so no SASS was kept.");
    }
    if (!kept.isEmpty()) {
      info.accept("The listings are in " + folder);
    }
  }

  private void keep(FatbinBuild.Built built) throws BuildException, IOException {
    String name = built.file().name();
    if (!kept.isEmpty()) {
      Files.createDirectories(requireNonNull(folder.resolve(name).getParent()));
    }
    if (kept.contains(Listing.PTX)) {
      for (String number : built.architectures().numbers()) {
        Files.copy(built.entry().ptx(number), folder.resolve(name + "." + NvccCall.ptx(number)));
      }
    }
    if (kept.contains(Listing.SASS) && nvcc.tool("cuobjdump").isPresent()) {
      Files.writeString(
          folder.resolve(name + ".sass"),
          nvcc.runTool("cuobjdump", List.of("-sass", NvccCall.FATBIN), built.entry().folder()));
    }
  }
}
