package dev.warpbean.maven.internal;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds a project's own {@code .cu} files, and puts copies among its resources, where their fatbins
 * go.
 */
public final class HandWrittenFiles {
  private static final String ENDING = ".cu";

  private HandWrittenFiles() {}

  /** Also deletes what is left of files that are gone. */
  public static List<KernelFile> findIn(Path sources, Path resources, List<Path> includes)
      throws BuildException, IOException {
    Path output = KernelFile.folderIn(resources).resolve("cuda");
    List<KernelFile> files = new ArrayList<>();

    for (Path source : Folders.sources(sources)) {
      String name = sources.relativize(source).toString().replace(File.separatorChar, '/');
      if (name.endsWith(ENDING)) {
        if (name.matches("(?s).*[\"\\p{Cntrl}].*")) {
          throw new BuildException(
              "C++ cannot name " + source + ". Rename it, without quotes or control characters.");
        }
        KernelFile file =
            new KernelFile(
                output,
                output,
                name.substring(0, name.length() - ENDING.length()),
                SourceFiles.of(source, sources, SourceFiles.HAND_WRITTEN, includes).hash(),
                false,
                source,
                Map.of());
        Files.createDirectories(requireNonNull(file.file(ENDING).getParent()));
        Folders.writeIfChanged(file.file(ENDING), Files.readAllBytes(source));
        files.add(file);
      }
    }
    for (Path old : Folders.contents(output)) {
      // A fatbin stays only while it is this source's, since no manifest would show it to be stale.
      if (Files.isDirectory(old) ? Folders.list(old, "*").isEmpty() : !isCurrent(old, files)) {
        Files.delete(old);
      }
    }
    return files;
  }

  private static boolean isCurrent(Path output, List<KernelFile> files) throws IOException {
    for (KernelFile file : files) {
      if (output.equals(file.file(ENDING))) {
        return true;
      } else if (output.equals(file.fatbin()) || output.equals(file.stamp())) {
        return Files.exists(file.stamp())
            && file.sourceHash().equals(KernelFile.read(file.stamp()).getProperty("source"));
      }
    }
    return false;
  }
}
