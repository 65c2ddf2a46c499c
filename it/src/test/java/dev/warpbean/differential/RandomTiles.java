package dev.warpbean.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/**
 * Writes a random tile kernel. All its values stay small whole numbers, so that a product is exact
 * in any order. It stores each tile that it makes, and its reductions are not associative, so that
 * any other order shows.
 */
final class RandomTiles {
  static final String HELPERS =
      """
      record Pair(Tile<Float> first, Tile<Float> second) {}
      static float small(float v) { return (int) v % 13; }
      static <T> Tile<Float> times(Tile<T> a, Tile<T> b, Tile<Float> sum) { return a.matmul(b, sum); }
      static Pair swapped(Pair pair) { return new Pair(pair.second(), pair.first()); }
      """;
  static final int OUTPUT_ROWS = 1600;
  static final int OUTPUT_COLUMNS = 264;

  private static final int STATEMENTS = 6;
  private static final int MOST_ELEMENTS = 4096;
  private static final List<String> ARRAYS = List.of("halves", "bfloat16s", "bytes", "floats");

  private final Random random;
  private final boolean large;
  private final StringBuilder body = new StringBuilder();
  private final List<Variable> variables = new ArrayList<>();
  private int outputRow;
  private int products;

  /** A tile of floats. */
  private record Variable(String name, int rows, int columns) {}

  private RandomTiles(long seed, boolean large) {
    this.random = new Random(seed * 0x9e3779b97f4a7c15L);
    this.large = large;
  }

  /** If {@code large}, it may need all of a Hopper card's shared memory. */
  static String kernel(long seed, boolean large) {
    RandomTiles writer = new RandomTiles(seed, large);
    for (int i = 0; i < STATEMENTS; i++) {
      writer.statement();
    }
    return "@GpuTiles public static void tiles"
        + seed
        + "(Half[][][] h, BFloat16[][][] g, byte[][][] b, float[][][] f, float[][][] o, int n) {\n"
        + "int block = BlockIdx.y();\n"
        + "Half[][] halves = h[block]; BFloat16[][] bfloat16s = g[block]; byte[][] bytes ="
        + " b[block];\n"
        + "float[][] floats = f[block], out = o[block];\n"
        + writer.body
        + "}\n";
  }

  private void statement() {
    Variable old = variables.isEmpty() ? fresh() : pick(variables);
    int rows = old.rows;
    int columns = old.columns;
    switch (random.nextInt(11)) {
      case 0 -> fresh();
      case 1 ->
          declare(old.name + ".mapIndexed((v, r, c) -> small(v + 3 * r + c + n))", rows, columns);
      case 2 -> declare(old.name + ".transpose()", columns, rows);
      case 3 -> declare(old.name + ".reduceRows((x, y) -> small(3 * x + y))", rows, 1);
      case 4 -> declare(old.name + ".reduceColumns((x, y) -> small(x - 2 * y))", 1, columns);
      case 5 -> combine(old);
      case 6 ->
          declare(
              "swapped(new Pair("
                  + old.name
                  + ", n > 1 ? "
                  + tile(rows, columns)
                  + " : "
                  + old.name
                  + ")).first()",
              rows,
              columns);
      case 7 ->
          body.append(
              old.name + ".store(" + pick(ARRAYS) + ", " + place() + ", " + place() + ");\n");
      default -> product();
    }
  }

  private Variable fresh() {
    int rows = 1 << random.nextInt(8);
    int columns = Math.min(MOST_ELEMENTS / rows, 1 << random.nextInt(9));
    return declare(tile(rows, columns), rows, columns);
  }

  private void combine(Variable old) {
    int rows = old.rows == 1 && old.columns <= 64 ? pick(List.of(1, 16, 64)) : old.rows;
    int columns = old.columns == 1 && rows <= 64 ? pick(List.of(1, 16, 64)) : old.columns;
    String other =
        tile(
            rows > old.rows || random.nextBoolean() ? rows : 1,
            columns > old.columns || random.nextBoolean() ? columns : 1);
    declare(
        (random.nextBoolean() ? old.name + ".map(" + other : other + ".map(" + old.name)
            + ", (x, y) -> small(x * y - y))",
        rows,
        columns);
  }

  private void product() {
    boolean isLarge = large && products++ == 0 && random.nextBoolean();
    List<Variable> wide =
        variables.stream()
            .filter(each -> each.rows >= 16 && each.columns >= 32 && each.columns <= 64)
            .toList();
    Variable left = wide.isEmpty() || isLarge ? null : pick(wide);
    int rows =
        left != null
            ? left.rows
            : pick(isLarge ? List.of(64, 128, 256) : List.of(16, 32, 64, 64, 128));
    int columns =
        Math.min(
            (isLarge ? 8 : 1) * MOST_ELEMENTS / rows,
            pick(isLarge ? List.of(128, 256) : List.of(16, 32, 64, 128)));
    String array = pick(ARRAYS);
    boolean ofBytes = array.equals("bytes");
    int inner =
        left != null
            ? left.columns
            : Math.max(
                ofBytes ? 32 : 16,
                pick(array.equals("floats") ? List.of(16, 32) : List.of(16, 32, 64)));
    boolean loops = random.nextBoolean();
    String sum = "s" + body.length();
    String a = factor(array, rows, inner, loops);
    String b = factor(array, inner, columns, loops);
    String start =
        ofBytes
            ? "Tile.ints(" + rows + ", " + columns + ")"
            : isLarge || random.nextBoolean()
                ? "Tile.floats(" + rows + ", " + columns + ")"
                : tile(rows, columns);
    String step =
        array.equals("floats") && random.nextBoolean()
            ? a + ".matmulTf32(" + b + ", " + sum + ")"
            : ofBytes || random.nextBoolean()
                ? a + ".matmul(" + b + ", " + sum + ")"
                : "times(" + a + ", " + b + ", " + sum + ")";
    body.append(
        "var "
            + sum
            + " = "
            + start
            + ";\n"
            + (loops ? "for (int i = 0; i < n; i++) if (i != 2) " : "")
            + sum
            + " = "
            + step
            + ";\n");
    Variable made = declare(sum + ".map(v -> small(v))", rows, columns);
    if (rows * columns > MOST_ELEMENTS) {
      variables.remove(made);
    }
  }

  private String factor(String array, int rows, int columns, boolean loops) {
    String conversion =
        switch (array) {
          case "halves" -> ".toHalves()";
          case "bfloat16s" -> ".toBFloat16s()";
          case "bytes" -> ".map(v -> (byte) (float) v)";
          default -> "";
        };
    return existing(
        rows, columns, conversion, () -> load(array, rows, columns, loops ? " + 16 * i" : ""));
  }

  private String tile(int rows, int columns) {
    return existing(rows, columns, "", () -> load(pick(ARRAYS), rows, columns, "") + ".toFloats()");
  }

  /** Mostly a variable, if one has this shape or its transpose. */
  private String existing(int rows, int columns, String conversion, Supplier<String> otherwise) {
    List<String> fitting = new ArrayList<>();
    for (Variable each : variables) {
      if (each.rows == rows && each.columns == columns) {
        fitting.add(each.name + conversion);
      }
      if (each.rows == columns && each.columns == rows) {
        fitting.add(each.name + ".transpose()" + conversion);
      }
    }
    return fitting.isEmpty() || random.nextInt(4) == 0 ? otherwise.get() : pick(fitting);
  }

  private String load(String array, int rows, int columns, String moving) {
    String corner = "Tile.load(" + array + ", " + place() + ", " + place() + moving + ", ";
    return random.nextInt(3) == 0
        ? corner + columns + ", " + rows + ").transpose()"
        : corner + rows + ", " + columns + ")";
  }

  private String place() {
    return pick(List.of("0", "0", "16", "32", "-16", "64", "n"));
  }

  private Variable declare(String value, int rows, int columns) {
    Variable variable = new Variable("t" + body.length(), rows, columns);
    body.append("Tile<Float> " + variable.name + " = " + value + ";\n");
    body.append(
        variable.name + ".store(out, " + outputRow + ", " + pick(List.of(0, 8, 1)) + ");\n");
    outputRow += rows;
    variables.add(variable);
    return variable;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
