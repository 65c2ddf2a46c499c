package dev.warpbean.maven.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.zip.CRC32C;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Compares the compiled classes that went into kernels with those on the class path today. */
public final class UsedLibraries {
  private static final String KEY = "library.";

  private UsedLibraries() {}

  /** The binary names of those that differ, or are gone. */
  public static SortedSet<String> changed(List<KernelFile> generated, List<Path> classPath)
      throws IOException {
    Map<String, Set<String>> used = new HashMap<>();
    for (KernelFile file : generated) {
      Properties manifest = KernelFile.read(file.file(".manifest"));
      manifest.stringPropertyNames().stream()
          .filter(key -> key.startsWith(KEY))
          .forEach(
              key ->
                  used.computeIfAbsent(
                          key.substring(KEY.length()).replace('.', '/') + ".class",
                          absent -> new HashSet<>())
                      .add(manifest.getProperty(key)));
    }
    Map<String, Set<String>> found = new HashMap<>();
    for (Path entry : classPath) {
      if (found.size() < used.size()) {
        checksums(entry, used.keySet()).forEach(found::putIfAbsent);
      }
    }
    SortedSet<String> changed = new TreeSet<>();
    used.forEach(
        (file, checksums) -> {
          if (!found.getOrDefault(file, Set.of()).containsAll(checksums)) {
            changed.add(file.replaceFirst("\\.class$", "").replace('/', '.'));
          }
        });
    return changed;
  }

  /** A multi-release jar has several of a class, and javac has chosen one. */
  private static Map<String, Set<String>> checksums(Path entry, Set<String> files)
      throws IOException {
    Map<String, Set<String>> found = new HashMap<>();
    if (Files.isDirectory(entry)) {
      for (String file : files) {
        if (Files.isRegularFile(entry.resolve(file))) {
          found.put(file, Set.of(checksum(Files.readAllBytes(entry.resolve(file)))));
        }
      }
    } else if (entry.toString().endsWith(".jar") && Files.isRegularFile(entry)) {
      try (ZipFile jar = new ZipFile(entry.toFile())) {
        for (ZipEntry member : jar.stream().toList()) {
          String file = member.getName().replaceFirst("^META-INF/versions/[0-9]+/", "");
          if (files.contains(file)) {
            try (InputStream in = jar.getInputStream(member)) {
              found
                  .computeIfAbsent(file, absent -> new HashSet<>())
                  .add(checksum(in.readAllBytes()));
            }
          }
        }
      }
    }
    return found;
  }

  private static String checksum(byte[] bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes);
    return Long.toString(sum.getValue());
  }
}
