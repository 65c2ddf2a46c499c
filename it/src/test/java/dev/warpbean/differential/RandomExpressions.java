package dev.warpbean.differential;

import java.util.List;
import java.util.Random;

/** Makes Java expressions of an exact type, over the variables of a {@link RandomKernel}. */
final class RandomExpressions {
  /** What random kernels call. */
  static final String HELPERS =
      """
      enum Tone { LOW, MID, HIGH }
      record Point(int x, float y, byte z) {
        Point { z = (byte) (z | 1); }
        Point moved(long by) { return new Point((int) (x + by), y * 0.5f - by, (byte) (z >>> by)); }
      }
      record Pair<A, B>(A first, B second) { Pair<B, A> swap() { return new Pair<>(second, first); } }
      static final short[] TABLE = {-1, 300, Short.MIN_VALUE, 7};
      static int bump(int[] cells, int by) { return cells[by & 3] += by | 1; }
      static <T> T pick(boolean first, T a, T b) { return first ? a : b; }
      static <A, B> B apply(java.util.function.Function<A, B> f, A a) { return f.apply(a); }
      static <T> T twice(java.util.function.UnaryOperator<T> f, T a) { return f.apply(f.apply(a)); }
      static long sum(long... values) { long s = 0; for (long v : values) s = s * 31 + v; return s; }
      """;

  private static final List<Primitive> NUMERIC = List.of(Primitive.values()).subList(1, 8);

  private final Random random;
  private int names;

  /** Inside a lambda only the final copies of the variables may be used. */
  private boolean inLambda;

  RandomExpressions(Random random) {
    this.random = random;
  }

  Primitive anyType() {
    return Primitive.values()[random.nextInt(8)];
  }

  String of(Primitive type, int depth) {
    if (depth == 0) {
      return random.nextInt(4) == 0
          ? type.randomLiteral(random)
          : inLambda ? "final_" + type : variable(type);
    }
    int below = depth - 1;
    return "("
        + switch (random.nextInt(16)) {
          case 0 ->
              of(Primitive.BOOLEAN, below) + " ? " + of(type, below) + " : " + of(type, below);
          case 1, 2 -> inLambda ? of(type, below) : assignment(type, below);
          case 3 ->
              "("
                  + type
                  + ") pick("
                  + of(Primitive.BOOLEAN, below)
                  + ", "
                  + of(type, below)
                  + ", "
                  + of(type, below)
                  + ")";
          case 4 -> lambda(type, below);
          case 5 ->
              "("
                  + type
                  + ") new Pair<>("
                  + of(anyType(), below)
                  + ", "
                  + of(type, below)
                  + ").swap().first()";
          case 6 ->
              "switch ("
                  + tone(below)
                  + ") { case LOW -> "
                  + of(type, below)
                  + "; case MID -> { if ("
                  + of(Primitive.BOOLEAN, below)
                  + ") "
                  + yielding(type, 0)
                  + yielding(type, below)
                  + " } case HIGH -> "
                  + of(type, 0)
                  + "; }";
          case 7, 8 ->
              type == Primitive.BOOLEAN
                  ? "!" + of(type, below)
                  : "(" + type + ") " + of(oneOf(NUMERIC), below);
          case 9 -> type == Primitive.BOOLEAN ? of(type, 0) : "(" + type + ") " + stored(below);
          default -> type == Primitive.BOOLEAN ? condition(below) : arithmetic(type, below);
        }
        + ")";
  }

  /** An assignment, compound assignment, increment or decrement. */
  String assignment(Primitive type, int depth) {
    String place = random.nextInt(3) == 0 ? element(type, depth) : variable(type);
    if (type == Primitive.BOOLEAN) {
      return place + " " + oneOf("=", "&=", "|=", "^=") + " " + of(type, depth);
    }
    Primitive whole = oneOf(NUMERIC.subList(0, 5));
    return switch (random.nextInt(type.isFloating() ? 5 : 7)) {
      case 0 -> place + " = " + of(type, depth);
      case 1 -> random.nextBoolean() ? place + oneOf("++", "--") : oneOf("++", "--") + place;
      case 2, 3 -> place + " " + oneOf("+=", "-=", "*=") + " " + of(oneOf(NUMERIC), depth);
      case 4 -> place + " " + oneOf("/=", "%=") + " " + divisor(oneOf(NUMERIC), depth);
      default ->
          place + " " + oneOf("&=", "|=", "^=", "<<=", ">>=", ">>>=") + " " + of(whole, depth);
    };
  }

  String tone(int depth) {
    return "Tone.values()[(" + of(Primitive.INT, depth) + " & 0xFFFF) % 3]";
  }

  /** Through a variable, because javac takes some operands in parentheses for a call of yield. */
  private String yielding(Primitive type, int depth) {
    String name = "y" + names++;
    return "{ " + type + " " + name + " = " + of(type, depth) + "; yield " + name + "; }";
  }

  private String variable(Primitive type) {
    return type + "_" + random.nextInt(2);
  }

  private String element(Primitive type, int depth) {
    return type == Primitive.LONG
        ? "grid[" + index(depth, 2) + "][" + index(depth, 2) + "]"
        : type + "s[" + index(depth, 4) + "]";
  }

  /** Now and then out of bounds. */
  private String index(int depth, int length) {
    return of(Primitive.INT, Math.min(depth, 1))
        + (random.nextInt(40) == 0 ? " % " + (length + 1) : " & " + (length - 1));
  }

  /** Now and then zero. */
  private String divisor(Primitive type, int depth) {
    return type.isFloating() || random.nextInt(15) == 0
        ? of(type, depth)
        : "(" + of(type, depth) + " | 1)";
  }

  private String stored(int depth) {
    return switch (random.nextInt(inLambda ? 4 : 6)) {
      case 0 -> element(oneOf(NUMERIC), depth);
      case 1 -> "TABLE[" + index(depth, 4) + "]";
      case 2 -> "bump(ints, " + of(Primitive.INT, depth) + ")";
      case 3 ->
          "sum("
              + of(Primitive.INT, depth)
              + ", "
              + of(Primitive.LONG, depth)
              + ", "
              + of(Primitive.CHAR, 0)
              + ")";
      case 4 ->
          "(point = point.moved(" + of(Primitive.LONG, depth) + "))." + oneOf("x()", "y()", "z");
      default ->
          "new Point("
              + of(Primitive.SHORT, depth)
              + ", "
              + of(Primitive.LONG, depth)
              + ", "
              + of(Primitive.BYTE, depth)
              + ").y()";
    };
  }

  private String lambda(Primitive type, int depth) {
    boolean outer = inLambda;
    boolean repeats = random.nextBoolean();
    Primitive from = repeats ? type : anyType();
    String argument = of(from, depth);
    String parameter = "p" + names++;
    inLambda = true;
    String use = from == Primitive.BOOLEAN ? parameter : parameter + " > " + of(from, 0);
    String body =
        "("
            + type
            + ") ("
            + use
            + " ? "
            + of(type, depth)
            + " : "
            + (repeats ? "(" + type + ") " + parameter : of(type, 0))
            + ")";
    inLambda = outer;
    String function =
        repeats
            ? "Subjects.<" + type.box() + ">twice"
            : "Subjects.<" + from.box() + ", " + type.box() + ">apply";
    return "(" + type + ") " + function + "(" + parameter + " -> " + body + ", " + argument + ")";
  }

  private String condition(int depth) {
    if (random.nextBoolean()) {
      return of(Primitive.BOOLEAN, depth)
          + " "
          + oneOf("&&", "||", "&", "|", "^", "==", "!=")
          + " "
          + of(Primitive.BOOLEAN, depth);
    }
    return of(oneOf(NUMERIC), depth)
        + " "
        + oneOf("<", "<=", ">", ">=", "==", "!=")
        + " "
        + of(oneOf(NUMERIC), depth);
  }

  /** The operands are of any types that promote to the result's. */
  private String arithmetic(Primitive type, int depth) {
    Primitive wide = type.promoted();
    if (wide != type) {
      return "(" + type + ") (" + arithmetic(wide, depth) + ")";
    }
    List<Primitive> fitting = NUMERIC.subList(0, NUMERIC.indexOf(wide) + 1);
    Primitive full = wide == Primitive.INT ? oneOf(fitting) : wide;
    boolean fullFirst = random.nextBoolean();
    Primitive left = fullFirst ? full : oneOf(fitting);
    Primitive right = fullFirst ? oneOf(fitting) : full;
    return switch (random.nextInt(wide.isFloating() ? 7 : 10)) {
      case 0, 1, 2 -> of(left, depth) + " " + oneOf("+", "-", "*") + " " + of(right, depth);
      case 3, 4 -> of(left, depth) + " " + oneOf("/", "%") + " " + divisor(right, depth);
      case 5 -> (wide.isFloating() ? oneOf("- ", "+ ") : oneOf("- ", "+ ", "~")) + of(full, depth);
      case 6 ->
          "Math." + oneOf("min", "max") + "(" + of(left, depth) + ", " + of(right, depth) + ")";
      case 7 -> of(left, depth) + " " + oneOf("&", "|", "^") + " " + of(right, depth);
      default ->
          of(full, depth)
              + " "
              + oneOf("<<", ">>", ">>>")
              + " "
              + of(oneOf(NUMERIC.subList(0, 5)), depth);
    };
  }

  private String oneOf(String... choices) {
    return oneOf(List.of(choices));
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
