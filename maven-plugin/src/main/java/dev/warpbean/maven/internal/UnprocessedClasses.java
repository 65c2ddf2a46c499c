package dev.warpbean.maven.internal;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the classes that have kernels but no CUDA source. */
public final class UnprocessedClasses {
  /** As a class file's constant pool has their names: a tag, two bytes of length, and the text. */
  private static final List<String> ANNOTATIONS =
      List.of("GpuKernel", "GpuTiles", "GpuMap", "GpuReduce").stream()
          .map(name -> "Ldev/warpbean/" + name + ";")
          .map(type -> "\1\0" + (char) type.length() + type)
          .toList();

  private UnprocessedClasses() {}

  public static boolean hasNoClasses(Path classes) throws IOException {
    return Folders.contents(classes).stream().noneMatch(file -> file.toString().endsWith(".class"));
  }

  public static boolean hasJavaFiles(List<Path> sourceRoots) throws IOException {
    for (Path root : sourceRoots) {
      if (Folders.contents(root).stream()
          .anyMatch(
              file -> file.toString().endsWith(".java") && !file.endsWith("package-info.java"))) {
        return true;
      }
    }
    return false;
  }

  /** The start of a message about some of them. */
  public static String problem(List<String> names) {
    return "No CUDA was generated for the kernels of " + String.join(", ", names) + ". ";
  }

  /** Refuses classes that no build could have processed. */
  public static void requireNotAllLocal(List<String> names) throws BuildException {
    if (names.stream().allMatch(name -> name.matches(".*\\$[0-9].*"))) {
      throw new BuildException(
          problem(names)
              + "javac shows a processor no local or anonymous class. Move them to a top-level or"
              + " member class.");
    }
  }

  /** Their binary names. */
  public static List<String> in(Path classes, List<KernelFile> generated) throws IOException {
    Set<String> processed = new HashSet<>();
    for (KernelFile file : generated) {
      processed.add(KernelFile.read(file.file(".manifest")).getProperty("class"));
    }
    List<String> found = new ArrayList<>();
    for (Path file : Folders.contents(classes)) {
      String path = classes.relativize(file).toString();
      String name = path.replace(File.separatorChar, '.').replaceFirst("\\.class$", "");
      if (path.endsWith(".class") && !processed.contains(name)) {
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        if (bytes.contains("RuntimeInvisibleAnnotations")
            && ANNOTATIONS.stream().anyMatch(bytes::contains)) {
          found.add(name);
        }
      }
    }
    return found;
  }
}
