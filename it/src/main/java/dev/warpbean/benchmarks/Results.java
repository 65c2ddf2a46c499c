package dev.warpbean.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The figures of one run, as a table and as JSON. */
final class Results {
  private final List<Row> rows = new ArrayList<>();
  private final List<Figure> figures = new ArrayList<>();

  /** What was measured, and on data of which shape. */
  record Label(String name, String shape) {}

  private record Row(
      Group group, Label label, double ours, String rival, double theirs, String unit) {
    double ratio() {
      return group.kind == Group.Kind.COST ? ours / theirs : theirs / ours;
    }
  }

  private record Figure(Label label, double value) {}

  private record Summary(String name, int cases, double mean, double worst) {}

  /** Both are times in {@code unit}. */
  void add(Group group, Label label, double ours, String rival, double theirs, String unit) {
    rows.add(new Row(group, label, ours, rival, theirs, unit));
  }

  /** A figure that has no rival. */
  void add(Label label, double value) {
    figures.add(new Figure(label, value));
  }

  String table() {
    StringBuilder table = new StringBuilder();
    for (Group group : Group.values()) {
      if (!rowsOf(group).isEmpty() && group.kind != Group.Kind.UNLISTED_SPEED) {
        String ratio = group.kind == Group.Kind.COST ? "ours / rival's" : "rival's / ours";
        table.append(format("\n%s (time, %s)\n", group.title, ratio));
        rowsOf(group).forEach(row -> table.append(line(row)));
      }
    }
    for (Figure figure : figures) {
      table.append(
          format("\n%-56s %9.2f  %s", figure.label.name, figure.value, figure.label.shape));
    }
    table.append('\n');
    for (Summary summary : summaries()) {
      table.append(
          format(
              "\n%-48s %2d cases, geometric mean %.3f, worst %.3f",
              summary.name, summary.cases, summary.mean, summary.worst));
    }
    return table.toString();
  }

  private static String line(Row row) {
    return format(
        "  %-38s %9.4f %-2s  %-22s %9.4f %-2s  %6.3f  %s\n",
        row.label.name,
        row.ours,
        row.unit,
        row.rival,
        row.theirs,
        row.unit,
        row.ratio(),
        row.label.shape);
  }

  String json(String device, List<String> failed) {
    return format(
        """
        {
          "device": %s,
          "java": %s,
          "failed": %s,
          "summaries": %s,
          "ratios": %s,
          "figures": %s
        }
        """,
        quoted(device),
        quoted(Runtime.version().toString()),
        array(failed, Results::quoted),
        array(
            summaries(),
            summary ->
                format(
                    "{\"name\": %s, \"cases\": %d, \"mean\": %.4f, \"worst\": %.4f}",
                    quoted(summary.name), summary.cases, summary.mean, summary.worst)),
        array(
            rows,
            row ->
                format(
                    "{\"group\": \"%s\", %s, \"ours\": %.6f, \"rival\": %s, \"theirs\": %.6f,"
                        + " \"unit\": \"%s\", \"ratio\": %.4f}",
                    row.group,
                    members(row.label),
                    row.ours,
                    quoted(row.rival),
                    row.theirs,
                    row.unit,
                    row.ratio())),
        array(
            figures,
            figure -> format("{%s, \"value\": %.4f}", members(figure.label), figure.value)));
  }

  private List<Summary> summaries() {
    List<Summary> summaries = new ArrayList<>();
    for (Group group :
        List.of(
            Group.TUNING_FROM_JAR,
            Group.HELD_OUT_FROM_JAR,
            Group.BLOCKS,
            Group.AXES,
            Group.FUSED_AXES)) {
      summaries.add(summary(group.title, group));
    }
    for (KernelSet set : KernelSet.values()) {
      summaries.add(summary(set.checked.title, set.checked));
      summaries.add(summary(set.unchecked.title, set.unchecked));
    }
    if (!rowsOf(Group.TUNING_CHECKS_ON).isEmpty() && !rowsOf(Group.HELD_OUT_CHECKS_ON).isEmpty()) {
      summaries.add(
          summary("Both sets, checks on", Group.TUNING_CHECKS_ON, Group.HELD_OUT_CHECKS_ON));
      summaries.add(
          summary("Both sets, checks off", Group.TUNING_CHECKS_OFF, Group.HELD_OUT_CHECKS_OFF));
    }
    summaries.removeIf(summary -> summary.cases == 0);
    return summaries;
  }

  private Summary summary(String name, Group... groups) {
    var logs =
        rowsOf(groups).stream().collect(Collectors.summarizingDouble(r -> Math.log(r.ratio())));
    return new Summary(
        name, (int) logs.getCount(), Math.exp(logs.getAverage()), Math.exp(logs.getMin()));
  }

  private List<Row> rowsOf(Group... groups) {
    return rows.stream().filter(row -> List.of(groups).contains(row.group)).toList();
  }

  private static <T> String array(List<T> values, Function<T, String> json) {
    return values.stream()
        .map(value -> "\n    " + json.apply(value))
        .collect(Collectors.joining(",", "[", "]"));
  }

  private static String members(Label label) {
    return "\"name\": " + quoted(label.name) + ", \"shape\": " + quoted(label.shape);
  }

  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation is not a dependency.
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
