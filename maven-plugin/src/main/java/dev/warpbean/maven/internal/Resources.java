package dev.warpbean.maven.internal;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What one kernel uses on one architecture, as ptxas reports it. */
record Resources(
    String symbol, String architecture, int registers, int sharedBytes, int spilledBytes) {
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?s)Compiling entry function '([^']+)' for '([^']+)'(.*?Used (\\d+) registers[^\\n]*)");
  private static final Pattern SHARED = Pattern.compile("(\\d+) bytes smem");
  private static final Pattern SPILLED = Pattern.compile("(\\d+) bytes spill stores");
  private static final Pattern REPORT_LINE =
      Pattern.compile("ptxas info .*|\\s*\\d+ bytes stack frame.*");

  /** By kernel, in the log's order of architectures. */
  static Map<String, List<Resources>> in(String log) {
    return ENTRY
        .matcher(log)
        .results()
        .map(
            entry ->
                new Resources(
                    entry.group(1),
                    entry.group(2),
                    Integer.parseInt(entry.group(4)),
                    number(SHARED, entry.group(3)),
                    number(SPILLED, entry.group(3))))
        .collect(Collectors.groupingBy(Resources::symbol, TreeMap::new, Collectors.toList()));
  }

  /** All else that nvcc printed. */
  static String without(String log) {
    return log.lines()
        .filter(REPORT_LINE.asMatchPredicate().negate())
        .collect(Collectors.joining("\n"))
        .strip();
  }

  /** One line for a kernel. */
  static String describe(List<Resources> all) {
    return "registers "
        + each(all, Resources::registers)
        + "; shared bytes "
        + each(all, Resources::sharedBytes)
        + "; spilled bytes "
        + each(all, Resources::spilledBytes);
  }

  static String each(List<Resources> all, ToIntFunction<Resources> figure) {
    return all.size() > 1 && all.stream().mapToInt(figure).distinct().count() == 1
        ? String.valueOf(figure.applyAsInt(all.get(0)))
        : all.stream()
            .map(one -> figure.applyAsInt(one) + " on " + one.architecture)
            .collect(Collectors.joining(", "));
  }

  private static int number(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .findFirst()
        .map(found -> Integer.parseInt(found.group(1)))
        .orElse(0);
  }
}
