package dev.warpbean.maven.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * One class's generated CUDA source, as its manifest describes it; or the copy of a hand-written
 * one.
 *
 * @param name of its files, without their endings
 * @param sourceHash covers the source and Warpbean's headers
 * @param handWritten the original, if it is hand-written
 */
public record KernelFile(
    Path folder, String name, String sourceHash, boolean deviceLink, @Nullable Path handWritten) {
  private static final int FORMAT = 1;
  private static final String MANIFEST = ".manifest";

  /** Also deletes what is left of classes that no longer have kernels. */
  public static List<KernelFile> findIn(Path classes) throws BuildException, IOException {
    Path folder = classes.resolve("META-INF").resolve("warpbean");
    List<KernelFile> files = new ArrayList<>();
    for (Path manifest : list(folder, "*" + MANIFEST)) {
      Properties entries = read(manifest);
      if (!entries.getProperty("format", "").equals(String.valueOf(FORMAT))) {
        throw new BuildException(
            manifest
                + " is damaged, or was written by a newer processor. Give cuda-maven-plugin and"
                + " warpbean-processor the same version, and run `mvn clean`.");
      }
      if (Files.exists(
          classes.resolve(entries.getProperty("launcher", "").replace('.', '/') + ".class"))) {
        files.add(
            new KernelFile(
                folder,
                withoutEnding(manifest),
                entries.getProperty("source", ""),
                Boolean.parseBoolean(entries.getProperty("deviceLink")),
                null));
      } else {
        Files.delete(manifest);
        Files.deleteIfExists(folder.resolve(withoutEnding(manifest) + ".cu"));
      }
    }
    for (Path output : list(folder, "*.{fatbin,stamp}")) {
      if (!Files.exists(folder.resolve(withoutEnding(output) + MANIFEST))) {
        Files.delete(output);
      }
    }
    return files;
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

  private static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, glob)) {
        matches.forEach(files::add);
      }
    }
    Collections.sort(files);
    return files;
  }
}
