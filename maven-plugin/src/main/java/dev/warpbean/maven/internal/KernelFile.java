package dev.warpbean.maven.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One class's generated CUDA source, as its manifest describes it; or the copy of a hand-written
 * one.
 *
 * @param output the folder for its fatbin and its stamp
 * @param name of its files, without their endings
 * @param sourceHash covers the source and Warpbean's headers
 * @param handWritten the original, if it is hand-written
 * @param kernels by symbol; none if it is hand-written
 */
public record KernelFile(
    Path folder,
    Path output,
    String name,
    String sourceHash,
    boolean deviceLink,
    @Nullable Path handWritten,
    Map<String, GeneratedKernel> kernels) {
  private static final List<String> FORMATS = List.of("1", "2");
  private static final String MANIFEST = ".manifest";

  /**
   * The fatbins will go under {@code resources}, which may be {@code classes}. What is left there
   * of classes that no longer have kernels is deleted.
   */
  public static List<KernelFile> findIn(Path classes, Path resources, Spelling spelling)
      throws BuildException, IOException {
    Path folder = folderIn(classes);
    Path output = folderIn(resources);
    List<KernelFile> files = new ArrayList<>();
    for (Path manifest : Folders.list(folder, "*" + MANIFEST)) {
      Properties entries = read(manifest);
      if (!FORMATS.contains(entries.getProperty("format", ""))) {
        throw new BuildException(
            manifest
                + " is damaged, or was written by a newer processor. Give cuda-maven-plugin and"
                + " warpbean-processor the same version, and "
                + spelling.cleanBuild()
                + ".");
      }
      if (Files.exists(
          classes.resolve(entries.getProperty("launcher", "").replace('.', '/') + ".class"))) {
        files.add(
            new KernelFile(
                folder,
                output,
                withoutEnding(manifest),
                entries.getProperty("source", ""),
                Boolean.parseBoolean(entries.getProperty("deviceLink")),
                null,
                GeneratedKernel.bySymbol(entries)));
      } else if (output.equals(folder)) {
        Files.delete(manifest);
        Files.deleteIfExists(folder.resolve(withoutEnding(manifest) + ".cu"));
      }
    }
    for (Path old : Folders.list(output, "*.{fatbin,stamp}")) {
      if (files.stream().noneMatch(file -> file.name.equals(withoutEnding(old)))) {
        Files.delete(old);
      }
    }
    return files;
  }

  static Path folderIn(Path resources) {
    return resources.resolve("META-INF").resolve("warpbean");
  }

  SourceFiles sources(List<Path> includes) throws IOException {
    if (handWritten == null) {
      return SourceFiles.of(file(".cu"), folder, SourceFiles.GENERATED, includes);
    }
    Path root = handWritten;
    for (int depth = Path.of(name).getNameCount(); depth > 0; depth--) {
      root = requireNonNull(root.getParent());
    }
    return SourceFiles.of(handWritten, root, SourceFiles.HAND_WRITTEN, includes);
  }

  /** The depth of each version of each kernel with recursion, by symbol. */
  Map<String, Integer> callDepths() {
    Map<String, Integer> depths = new TreeMap<>();
    kernels.forEach((symbol, kernel) -> depths.put(symbol, kernel.callDepth()));
    depths.values().removeIf(depth -> depth == 0);
    return depths;
  }

  /** The stamp goes first, as it vouches for the fatbin. */
  void deleteFatbin() throws IOException {
    Files.deleteIfExists(stamp());
    Files.deleteIfExists(fatbin());
  }

  Path fatbin() {
    return output.resolve(name + ".fatbin");
  }

  Path stamp() {
    return output.resolve(name + ".stamp");
  }

  Path file(String ending) {
    return folder.resolve(name + ending);
  }

  static Properties read(Path file) throws IOException {
    Properties entries = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      entries.load(in);
    }
    return entries;
  }

  private static String withoutEnding(Path file) {
    return file.getFileName().toString().replaceFirst("\\.[a-z]+$", "");
  }
}
