package dev.warpbean.maven.internal;

import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads the parameters of kernels from PTX, as lines for a stamp. The driver cannot tell the
 * runtime.
 */
final class PtxSignatures {
  private static final Pattern ENTRY =
      Pattern.compile("(?m)^(?:\\.\\w+\\s+)*\\.entry\\s+([\\w$]+)\\s*(?:\\(([^)]*)\\))?");
  private static final Pattern PARAMETER =
      Pattern.compile(
          "\\.param\\s+(?:\\.align\\s+\\d+\\s+)?\\.([a-z])(\\d+)[^,\\[]*(?:\\[(\\d+)])?");

  private PtxSignatures() {}

  static String of(String ptx) {
    return ENTRY
        .matcher(ptx)
        .results()
        .map(
            entry ->
                "kernel."
                    + entry.group(1)
                    + "="
                    + PARAMETER
                        .matcher(Objects.requireNonNullElse(entry.group(2), ""))
                        .results()
                        .map(PtxSignatures::describe)
                        .collect(Collectors.joining(", "))
                    + "\n")
        .sorted()
        .collect(Collectors.joining());
  }

  private static String describe(MatchResult parameter) {
    return parameter.group(3) != null
        ? "struct of " + parameter.group(3) + " bytes"
        : (parameter.group(1).equals("f") ? "float" : "int") + parameter.group(2);
  }
}
