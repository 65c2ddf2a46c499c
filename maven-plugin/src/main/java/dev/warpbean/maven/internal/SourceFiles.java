package dev.warpbean.maven.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A source and the project's headers that it may include, by the names that they have where nvcc
 * runs. nvcc hands paths to a shell of its own, which mangles some, so it works on copies.
 */
record SourceFiles(Map<String, Path> byName) {
  static final String HAND_WRITTEN = "cuda";
  static final String GENERATED = "generated";

  private static final String GAP = "(?:[ \\t]|\\\\\\R|/\\*.*?\\*/)*+";
  private static final String DIRECTIVE = "#" + GAP + "include(?:_next)?";
  private static final String TEST = "__has_include" + GAP + "\\(";
  private static final String BY_NAME =
      "(?:" + DIRECTIVE + "|" + TEST + ")" + GAP + "[\"<]([^\">\\v]+)[\">]";

  /** A directive counts only at the start of a line, since a comment's prose looks the same. */
  private static final String BY_MACRO =
      "(?:(?m:^)\uFEFF?" + GAP + DIRECTIVE + "\\b|" + TEST + ")" + GAP + "[A-Za-z_]";

  /** Conditions are not evaluated, so this finds too many rather than too few. */
  private static final Pattern INCLUDE = Pattern.compile(BY_NAME + "|" + BY_MACRO);

  private record Root(String name, Path folder) {}

  private record Found(Root root, Path file) {}

  /** The source comes first. */
  static SourceFiles of(Path source, Path folder, String folderName, List<Path> includes)
      throws IOException {
    Root own = new Root(folderName, folder.normalize());
    List<Root> roots =
        IntStream.range(0, includes.size())
            .mapToObj(i -> new Root(includeFolder(i), includes.get(i).normalize()))
            .toList();
    Map<String, Path> files = new LinkedHashMap<>();
    Deque<Found> pending = new ArrayDeque<>(List.of(new Found(own, source.normalize())));
    while (!pending.isEmpty()) {
      Found next = pending.remove();
      String name =
          next.root.name
              + "/"
              + next.root.folder.relativize(next.file).toString().replace(File.separatorChar, '/');
      if (next.file.startsWith(next.root.folder)
          && Files.isRegularFile(next.file)
          && files.putIfAbsent(name, next.file) == null) {
        pending.addAll(includedBy(next, roots));
      }
    }
    return new SourceFiles(files);
  }

  static String includeFolder(int index) {
    return "include" + index;
  }

  String sourceName() {
    return byName.keySet().iterator().next();
  }

  String hash() throws IOException {
    StringBuilder all = new StringBuilder();
    for (Map.Entry<String, Path> file : byName.entrySet()) {
      all.append(file.getKey()).append(Folders.hash(Files.readAllBytes(file.getValue())));
    }
    return Folders.hash(all.toString().getBytes(UTF_8));
  }

  void copyTo(Path work) throws IOException {
    for (Map.Entry<String, Path> file : byName.entrySet()) {
      Path copy = work.resolve(file.getKey());
      Files.createDirectories(requireNonNull(copy.getParent()));
      Files.copy(file.getValue(), copy);
    }
  }

  private static List<Found> includedBy(Found includer, List<Root> roots) throws IOException {
    List<Found> candidates = new ArrayList<>();
    Matcher include = INCLUDE.matcher(new String(Files.readAllBytes(includer.file), UTF_8));
    while (include.find()) {
      String name = include.group(1);
      if (name == null) {
        // A macro names the header, which may then be any.
        for (Root root : roots) {
          Folders.sources(root.folder).forEach(file -> candidates.add(new Found(root, file)));
        }
        // Beside a generated file lie only this build's outputs.
        if (!includer.root.name.equals(GENERATED)) {
          Folders.sources(includer.root.folder)
              .forEach(file -> candidates.add(new Found(includer.root, file)));
        }
        continue;
      }
      try {
        candidates.add(new Found(includer.root, includer.file.resolveSibling(name).normalize()));
        roots.forEach(
            root -> candidates.add(new Found(root, root.folder.resolve(name).normalize())));
      } catch (InvalidPathException inAComment) {
        // If it is a real include, nvcc will say that it is not there.
      }
    }
    return candidates;
  }
}
