package dev.warpbean.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes a kernel of nested control flow from a seed. Every loop has a counter that ends it. */
final class RandomKernel {
  private static final int RUNS = 8;

  private final Random random;
  private final RandomExpressions expressions;
  private final List<String> lines = new ArrayList<>();
  private final List<String> loops = new ArrayList<>();
  private int labels;

  private RandomKernel(long seed) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.expressions = new RandomExpressions(random);
  }

  static Subject of(long seed) {
    return new RandomKernel(seed).subject("seed" + seed);
  }

  private Subject subject(String name) {
    List<String> results =
        new ArrayList<>(
            List.of(
                "point.x()",
                Primitive.FLOAT.encode("point.y()"),
                "point.z()",
                "sum(grid[0]) - sum(grid[1])"));
    for (Primitive type : Primitive.values()) {
      for (int copy = 0; copy < 2; copy++) {
        lines.add(
            type
                + " "
                + type
                + "_"
                + copy
                + " = "
                + type.decode("in[" + (2 * type.ordinal() + copy) + "]")
                + ";");
        results.add(type.encode(type + "_" + copy));
      }
      lines.add(type + " final_" + type + " = " + type + "_0;");
      if (type != Primitive.LONG) {
        lines.add(
            type
                + "[] "
                + type
                + "s = {"
                + type
                + "_1, "
                + type.randomLiteral(random)
                + ", "
                + type
                + "_0, "
                + type
                + "_1};");
        results.add(
            IntStream.range(0, 4)
                .mapToObj(i -> type.encode(type + "s[" + i + "]"))
                .collect(Collectors.joining(", ", "sum(", ")")));
      }
    }
    lines.add("long[][] grid = {{long_0, 1}, {-1, long_1}};");
    lines.add("Point point = new Point(int_0, float_0, byte_0);");
    statements(5, 2);
    IntStream.range(0, results.size())
        .forEach(i -> lines.add("out[" + i + "] = " + results.get(i) + ";"));
    List<long[]> inputs =
        IntStream.range(0, RUNS)
            .mapToObj(
                run ->
                    IntStream.range(0, Input.VALUES)
                        .mapToLong(i -> Primitive.values()[i / 2].randomBits(random))
                        .toArray())
            .toList();
    return new Subject(name, lines, inputs);
  }

  private void statements(int count, int depth) {
    for (int i = 0; i < count; i++) {
      switch (random.nextInt(depth == 0 ? 4 : 9)) {
        case 0 ->
            lines.add(
                loops.isEmpty()
                    ? trace()
                    : "if "
                        + condition()
                        + (random.nextBoolean() ? " break " : " continue ")
                        + loops.get(random.nextInt(loops.size()))
                        + ";");
        case 1 -> lines.add(trace());
        case 2, 3 -> lines.add(expressions.assignment(expressions.anyType(), 2) + ";");
        case 4 -> branch(depth - 1);
        case 5 -> choice(depth - 1);
        default -> loop(depth - 1);
      }
    }
  }

  /** Folds a value into the last output, so that every pass of every loop counts. */
  private String trace() {
    Primitive type = expressions.anyType();
    return "out[31] = out[31] * 1000003 + " + type.encode(expressions.of(type, 3)) + ";";
  }

  private String condition() {
    return expressions.of(Primitive.BOOLEAN, 2);
  }

  private void branch(int depth) {
    block("if " + condition() + " {", depth);
    if (random.nextBoolean()) {
      block("} else if " + condition() + " {", depth);
    }
    block("} else {", depth);
    lines.add("}");
  }

  private void choice(int depth) {
    boolean onEnum = random.nextBoolean();
    lines.add(
        "switch ("
            + (onEnum
                ? expressions.tone(1)
                : "(char) (" + expressions.of(Primitive.INT, 1) + " & 3)")
            + ") {");
    for (String label :
        onEnum
            ? List.of("case HIGH:", "default:", "case LOW:")
            : List.of("case 0, 2:", "default:", "case 1:")) {
      block(label, depth);
      lines.add(random.nextBoolean() ? "break;" : "");
    }
    lines.add("}");
  }

  private void loop(int depth) {
    String label = "loop" + labels++;
    String counter = "n" + label;
    int kind = random.nextInt(4);
    lines.add(kind >= 2 ? "int " + counter + " = 3;" : "");
    loops.add(label);
    block(
        label
            + ": "
            + switch (kind) {
              case 0 ->
                  "for (int "
                      + counter
                      + " = 0; "
                      + counter
                      + " < 3 && "
                      + condition()
                      + "; "
                      + counter
                      + "++, "
                      + expressions.assignment(expressions.anyType(), 1)
                      + ") {";
              case 1 -> "for (long " + counter + " : ints) { long_1 ^= " + counter + ";";
              case 2 -> "while (" + counter + "-- > 0 & " + condition() + ") {";
              default -> "do {";
            },
        depth);
    loops.remove(label);
    lines.add(kind == 3 ? "} while (" + condition() + " && --" + counter + " > 0);" : "}");
  }

  private void block(String opening, int depth) {
    lines.add(opening);
    statements(1 + random.nextInt(2), depth);
  }
}
