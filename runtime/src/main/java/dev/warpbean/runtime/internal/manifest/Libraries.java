package dev.warpbean.runtime.internal.manifest;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.zip.CRC32C;

/** Compares the libraries that were compiled into kernels with those that the program runs with. */
public final class Libraries {
  private static final String KEY = "library.";

  private Libraries() {}

  /**
   * Not an error: the kernels are still the program that was built, and a patch may not touch them.
   */
  public static void warnIfChanged(Manifest manifest) {
    List<String> changed =
        manifest.entries().all().stringPropertyNames().stream()
            .filter(
                key ->
                    key.startsWith(KEY)
                        && differs(
                            key.substring(KEY.length()),
                            manifest.entries().text(key),
                            manifest.output().launcher()))
            .map(key -> key.substring(KEY.length()))
            .sorted()
            .toList();
    if (!changed.isEmpty()) {
      System.getLogger("dev.warpbean")
          .log(
              System.Logger.Level.WARNING,
              "The kernels of "
                  + manifest.output().className()
                  + " were built with another version of "
                  + String.join(", ", changed)
                  + ". A GPU runs the code that they were built with, on this version's constants,"
                  + " and the JVM backend runs this version. Rebuild them with it.");
    }
  }

  /**
   * A class that is not there matters only if a constant or an exception needs it, and then says
   * so.
   */
  private static boolean differs(String className, String checksum, Class<?> launcher) {
    try (InputStream in =
        launcher.getClassLoader().getResourceAsStream(className.replace('.', '/') + ".class")) {
      if (in == null) {
        return false;
      }
      CRC32C found = new CRC32C();
      found.update(in.readAllBytes());
      return !checksum.equals(Long.toString(found.getValue()));
    } catch (IOException unreadable) {
      return true;
    }
  }
}
