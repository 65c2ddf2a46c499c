package dev.warpbean.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The figures of one run, which are printed as they come and kept for the JSON file. */
final class Results {
  private final List<Row> rows = new ArrayList<>();

  /**
   * What a group of rows measures. Speeds are the rival's time over ours, and costs the reverse.
   */
  enum Group {
    CHECKS_ON("Speed with checks on, against CUDA C++", true),
    CHECKS_OFF("Speed with checks off, against CUDA C++", true),
    ABSTRACTIONS("Speed with records, generics and lambdas, against the flat kernel", true),
    OTHER_KERNELS("Speed of other kernels", true),
    HOST("Cost on the host", false),
    COPIES("Speed of copies", true),
    JVM("Cost of the JVM backend", false),
    JAVAC("Cost in javac", false);

    private final String title;
    private final boolean speed;

    Group(String title, boolean speed) {
      this.title = title;
      this.speed = speed;
    }
  }

  private record Row(
      Group group, String name, double ours, String rival, double theirs, String unit) {
    double ratio() {
      return group.speed ? theirs / ours : ours / theirs;
    }
  }

  private final Map<String, Double> counts = new LinkedHashMap<>();

  /** Both are times in {@code unit}. */
  void add(Group group, String name, double ours, String rival, double theirs, String unit) {
    rows.add(new Row(group, name, ours, rival, theirs, unit));
  }

  /** A figure that has no rival. */
  void add(String name, double value) {
    counts.put(name, value);
  }

  String table() {
    StringBuilder table = new StringBuilder();
    for (Group group : Group.values()) {
      List<Row> own = rows.stream().filter(row -> row.group == group).toList();
      if (!own.isEmpty()) {
        table.append('\n').append(group.title).append('\n');
        own.forEach(
            row ->
                table.append(
                    format(
                        "  %-38s %9.4f %-2s  %-24s %9.4f %-2s  %6.3f\n",
                        row.name,
                        row.ours,
                        row.unit,
                        row.rival,
                        row.theirs,
                        row.unit,
                        row.ratio())));
      }
      if (!own.isEmpty() && (group == Group.CHECKS_ON || group == Group.CHECKS_OFF)) {
        double mean =
            Math.exp(
                own.stream().mapToDouble(row -> Math.log(row.ratio())).average().orElseThrow());
        table.append(
            format(
                "  geometric mean %.3f, least %.3f\n",
                mean, own.stream().mapToDouble(Row::ratio).min().orElseThrow()));
      }
    }
    counts.forEach((name, value) -> table.append(format("\n%-60s %.2f", name, value)));
    return table.toString();
  }

  String json(String device) {
    return format(
        """
        {
          "device": %s,
          "java": %s,
          "ratios": [
        %s
          ],
          "figures": {
        %s
          }
        }
        """,
        quoted(device),
        quoted(Runtime.version().toString()),
        rows.stream()
            .map(
                row ->
                    format(
                        "    {\"group\": \"%s\", \"name\": %s, \"ours\": %.6f, \"rival\": %s,"
                            + " \"theirs\": %.6f, \"unit\": \"%s\", \"ratio\": %.4f}",
                        row.group,
                        quoted(row.name),
                        row.ours,
                        quoted(row.rival),
                        row.theirs,
                        row.unit,
                        row.ratio()))
            .collect(Collectors.joining(",\n")),
        counts.entrySet().stream()
            .map(count -> format("    %s: %.4f", quoted(count.getKey()), count.getValue()))
            .collect(Collectors.joining(",\n")));
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not a dependency.
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
