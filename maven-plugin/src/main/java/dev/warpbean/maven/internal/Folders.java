package dev.warpbean.maven.internal;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** What the build does to folders. A folder that does not exist counts as empty. */
final class Folders {
  private Folders() {}

  /** Everything in a folder, and the folder; each before its parent. */
  static List<Path> contents(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.sorted(Comparator.reverseOrder()).toList();
    }
  }

  static String fingerprint(Path folder) throws IOException {
    StringBuilder fingerprint = new StringBuilder();
    for (Path file : contents(folder)) {
      if (Files.isRegularFile(file)) {
        fingerprint.append(folder.relativize(file)).append(hash(Files.readAllBytes(file)));
      }
    }
    return fingerprint.toString();
  }

  static void copy(Path folder, Path target) throws IOException {
    for (Path file : contents(folder)) {
      if (Files.isRegularFile(file)) {
        Path copy = target.resolve(folder.relativize(file));
        Files.createDirectories(requireNonNull(copy.getParent()));
        Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
      }
    }
  }

  /** A new timestamp would make Maven rebuild the jar and all that depends on it. */
  static void writeIfChanged(Path file, byte[] content) throws IOException {
    if (!Files.exists(file) || !Arrays.equals(content, Files.readAllBytes(file))) {
      Files.write(file, content);
    }
  }

  static String hash(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes), 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every JDK has SHA-256", e);
    }
  }
}
