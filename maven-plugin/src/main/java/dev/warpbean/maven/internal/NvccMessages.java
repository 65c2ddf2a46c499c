package dev.warpbean.maven.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts what nvcc prints into the build tool's format, at the files that the user has written.
 *
 * @param sourceRoots where the Java files are
 */
record NvccMessages(
    KernelFile file, SourceFiles sources, List<Path> sourceRoots, Spelling spelling) {
  /** nvcc's own front end, and the host's preprocessor. */
  private static final Pattern LOCATED =
      Pattern.compile(
          "(.+?)(?:\\((\\d+)\\) ?|:(\\d+):(\\d+)): (?:fatal |catastrophic )?(?:error|warning)(?:"
              + " #?[\\w-]+)?: (.*)");

  private static final Pattern IN_PTX =
      Pattern.compile("ptxas (\\S+), line (\\d+); (?:error|warning) *: (.*)");

  /** {@code work} is the folder that nvcc ran in. */
  String translate(String output, Path work) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line : output.lines().toList()) {
      Matcher located = LOCATED.matcher(line);
      Matcher inPtx = IN_PTX.matcher(line);
      if (inPtx.matches() && Files.exists(work.resolve(inPtx.group(1)))) {
        Optional<Ptx.Place> origin =
            Ptx.read(work.resolve(inPtx.group(1)))
                .origin(
                    Integer.parseInt(inPtx.group(2)),
                    name ->
                        name.endsWith(".java") || name.startsWith(SourceFiles.HAND_WRITTEN + "/"));
        lines.add(
            origin.isEmpty()
                ? line
                : at(
                    origin.get().file(), String.valueOf(origin.get().line()), "1", inPtx.group(3)));
      } else if (located.matches()) {
        lines.add(
            at(
                located.group(1),
                Objects.requireNonNullElse(located.group(2), located.group(3)),
                Objects.requireNonNullElse(located.group(4), "1"),
                located.group(5)));
      } else if (!line.isBlank()) {
        lines.add(line);
      }
    }
    return String.join("\n", lines);
  }

  private String at(String name, String line, String column, String message) throws IOException {
    return spelling.place(original(name.replace('\\', '/')), line, column) + " " + message;
  }

  private String original(String name) throws IOException {
    if (!name.endsWith(".java")) {
      return Objects.toString(sources.byName().get(name), name);
    }
    List<Path> namesakes = new ArrayList<>();
    for (Path root : sourceRoots) {
      Folders.contents(root).stream()
          .filter(path -> path.getFileName().toString().equals(name))
          .forEach(namesakes::add);
    }
    // A helper's file may be in another package than the kernel's, or in a library.
    String folder =
        file.name().substring(0, file.name().lastIndexOf('.') + 1).replace('.', File.separatorChar);
    return namesakes.stream()
        .filter(
            path ->
                namesakes.size() == 1 || path.toString().endsWith(File.separator + folder + name))
        .findFirst()
        .map(Path::toString)
        .orElse(name);
  }
}
