package dev.warpbean.maven.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * What a manifest says of one kernel.
 *
 * @param name of the Java method, with its class
 * @param blockSize 0 if none is declared
 * @param callDepth 0 if it reaches no recursion
 * @param symbols its own, and then its usual version's if it has one
 */
record GeneratedKernel(
    String name, String role, int blockSize, int sharedBytes, int callDepth, List<String> symbols) {
  static Map<String, GeneratedKernel> bySymbol(Properties manifest) {
    Map<String, GeneratedKernel> kernels = new HashMap<>();
    for (int i = 0; i < number(manifest, "kernel.count"); i++) {
      String key = "kernel." + i + ".";
      List<String> symbols =
          Stream.of("symbol", "usual.symbol")
              .map(each -> manifest.getProperty(key + each))
              .filter(Objects::nonNull)
              .toList();
      GeneratedKernel kernel =
          new GeneratedKernel(
              manifest.getProperty(key + "name"),
              manifest.getProperty(key + "role"),
              number(manifest, key + "block.x")
                  * number(manifest, key + "block.y")
                  * number(manifest, key + "block.z"),
              number(manifest, key + "sharedBytes"),
              number(manifest, key + "callDepth"),
              symbols);
      symbols.forEach(symbol -> kernels.put(symbol, kernel));
    }
    return kernels;
  }

  boolean isOfTiles() {
    return "TILES".equals(role);
  }

  private static int number(Properties manifest, String key) {
    return Integer.parseInt(manifest.getProperty(key, "0"));
  }
}
