package dev.warpbean.differential;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Makes a kernel from a seed that passes objects, unions, nulls and local arrays through branches,
 * loops and calls. Objects only point at those of a lower kind, so none forms a chain.
 */
final class RandomObjects {
  private static final int RUNS = 10;
  private static final int OUTPUTS = 16;

  /** In the order in which they can hold each other. */
  enum Kind {
    NUMBER("long"),
    TEXT("String"),
    BOX("Long"),
    VECTOR("Vec"),
    CELL("Tally"),
    ARRAY("long[]"),
    SHAPE("Shape"),
    FUNCTION("java.util.function.LongUnaryOperator"),
    CELLS("Tally[]"),
    SHAPES("Shape[]"),
    HOLDER("Holder"),
    ANY("Object");

    final String java;

    Kind(String java) {
      this.java = java;
    }
  }

  private final Random random;
  private final Map<Kind, List<String>> variables = new EnumMap<>(Kind.class);
  private final List<String> lines = new ArrayList<>();
  private final ObjectExpressions expressions;
  private final List<Kind> kinds = new ArrayList<>(List.of(Kind.NUMBER));
  private int names;

  private RandomObjects(long seed) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.expressions = new ObjectExpressions(random, variables);
  }

  static Subject of(long seed) {
    return new RandomObjects(seed).subject("objects" + seed);
  }

  static Subject usingExports(long seed) {
    return new RandomObjects(~seed).subject(Batch.EXPORTED + seed);
  }

  private Subject subject(String name) {
    for (Kind kind : Kind.values()) {
      variables.put(kind, new ArrayList<>());
    }
    // A few kinds in each kernel, so that their values really meet.
    for (int i = 0; i < 4; i++) {
      kinds.add(Kind.values()[1 + random.nextInt(Kind.values().length - 1)]);
    }
    kinds.sort(null);
    for (Kind kind : kinds) {
      declare(kind);
      declare(kind);
    }
    block(2, 7);
    for (Kind kind : kinds) {
      for (String variable : variables.get(kind)) {
        observe(ObjectExpressions.digest(kind, variable));
      }
    }
    List<long[]> inputs =
        IntStream.range(0, RUNS)
            .mapToObj(run -> random.longs(Input.VALUES, -3, 40).toArray())
            .toList();
    return new Subject(name, lines, inputs);
  }

  private void declare(Kind kind) {
    String name = "v" + names++;
    String value =
        kind == Kind.ARRAY && random.nextInt(3) == 0
            ? "new long[(int) (" + expressions.of(Kind.NUMBER, 1) + " % 4 + 3)]"
            : expressions.of(kind, 2);
    lines.add(
        (kind == Kind.ARRAY ? "@MaxLength(6) " : "")
            + kind.java
            + " "
            + name
            + " = "
            + value
            // javac keeps no annotation of a variable whose scope has no code.
            + (kind == Kind.ARRAY ? "; out[0] |= 0;" : ";"));
    variables.get(kind).add(name);
  }

  private void observe(String number) {
    int slot = random.nextInt(OUTPUTS);
    lines.add("out[" + slot + "] = out[" + slot + "] * 31 + " + number + ";");
  }

  private void block(int depth, int statements) {
    Map<Kind, Integer> outer = new EnumMap<>(Kind.class);
    variables.forEach((kind, known) -> outer.put(kind, known.size()));
    for (int i = 0; i < statements; i++) {
      statement(depth);
    }
    variables.forEach((kind, known) -> known.subList(outer.get(kind), known.size()).clear());
  }

  private void statement(int depth) {
    Kind kind = kinds.get(random.nextInt(kinds.size()));
    String variable = expressions.pick(variables.get(kind));
    switch (random.nextInt(depth == 0 ? 8 : 12)) {
      case 0 -> declare(kind);
      case 1, 2, 3 -> lines.add(variable + " = " + expressions.of(kind, 2) + ";");
      case 4, 5 -> lines.add(expressions.change(kind, variable));
      case 6, 7 -> observe(expressions.numberFrom(kind, variable, 2));
      case 8 -> {
        lines.add("if (" + expressions.condition(2) + ") {");
        block(depth - 1, 2);
        lines.add("} else {");
        block(depth - 1, 2);
        lines.add("}");
      }
      default -> loop(depth, variable, kind);
    }
  }

  private void loop(int depth, String variable, Kind kind) {
    String counter = "i" + names++;
    String more = counter + " < " + (2 + random.nextInt(5));
    // What a condition or an update makes needs a slot too.
    String made = variable + " = " + expressions.of(kind, 1);
    int form = random.nextInt(6);
    lines.add(
        "for (int "
            + counter
            + " = 0; "
            + more
            + (form == 0 && kind == Kind.CELL ? " && (" + made + ") != null; " : "; ")
            + counter
            + "++"
            + (form == 1 ? ", " + made : "")
            + ") {");
    lines.add("in[" + random.nextInt(Input.VALUES) + "] += " + counter + " + 1;");
    block(depth - 1, 3);
    if (random.nextInt(3) == 0) {
      lines.add(
          "if ("
              + expressions.condition(1)
              + ") "
              + expressions.pick(List.of("break;", "continue;")));
      block(0, 1);
    }
    lines.add("}");
  }
}
