package dev.warpbean.differential;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Makes a kernel of loops over arrays from a seed, for the passes that take checks and wrapping
 * away. Its parameter {@code n} is small, and {@code p} may be near either end of the ints.
 */
final class RandomLoops {
  private static final int RUNS = 6;

  /** Ends a loop that would otherwise go round the ints. */
  private static final String FUEL = " if (++fuel > 60) break;";

  private final Random random;
  private final RandomIndices indices;
  private final List<String> lines = new ArrayList<>();
  private int names;

  private RandomLoops(long seed) {
    this.random = new Random(~seed * 0x9E3779B97F4A7C15L);
    this.indices = new RandomIndices(random, seed % 4 == 3);
  }

  static Subject of(long seed) {
    return new RandomLoops(seed).subject("loops" + seed, RandomLoops::anyLoop);
  }

  /** A loop for each part of a test that random ones seldom put to the proof. */
  static List<Subject> pointed() {
    List<String> loops =
        List.of(
            "for (int i = 0; i < n; i++) { int j = i + p; h += b[j - p]; }",
            "for (int i = p - 9; i < p; i += 4) { h += i;" + FUEL + " }",
            "for (int i = 0; i < n; i++) { a[i + 1] = b[i] + 1; a[4 * i + 4] = Int4.load(b, 4 *"
                + " i).x() + 1; }",
            "for (int i = 0; i < 9; i++) h += Int4.load(b, i * n).y();",
            "for (int i = n; i >= 0; i--) h += b[i - t];",
            "for (int i = 0; i < 24; i++) if (i < n) h += b[i];",
            "for (int i = 0; i < 9; i++) h += i / (n & 2);",
            "for (int i = -2; i < 3; i++) if (t + i >= 0 && t + i < n) h += b[p * n + t + i];",
            "for (long i = t; i < n; i += 2) h += s.get(i);",
            "for (int i = 0; i < b[1] && i < 30; i++) { a[i] = n; h += i; }",
            "int[] one = local; int[] other = new int[16]; for (int i = 0; i < n; i++) { other[15]"
                + " = one[i] + 1; int[] old = one; one = other; other = old; }",
            "int[] one = local; int[] other = new int[8]; for (int i = 0; i < n; i++) { h += one[t"
                + " + 9]; int[] old = one; one = other; other = old; }");
    return IntStream.range(0, 3 * loops.size())
        .mapToObj(
            i ->
                new RandomLoops(i)
                    .subject("pointed" + i, maker -> maker.lines.add(loops.get(i % loops.size()))))
        .toList();
  }

  private void anyLoop() {
    if (random.nextInt(3) == 0) {
      statements(1, 0, false);
    }
    loop(2, true);
  }

  private Subject subject(String name, Consumer<RandomLoops> body) {
    lines.add(
        "int t = ThreadIdx.x(); long h = 0; int fuel = 0; int[] local = new int[16]; int[] shared ="
            + " Shared.ints(16);");
    body.accept(this);
    lines.add("out[0] = h + total(local, 0, 9) + total(shared, 7, 9);");
    return new Subject(
        name,
        random.nextBoolean() ? "block = " + Subject.THREADS : "",
        lines,
        IntStream.range(0, RUNS).mapToObj(run -> input()).toList());
  }

  private Input input() {
    int[] far = {
      0,
      1,
      0,
      Integer.MAX_VALUE - random.nextInt(2),
      Integer.MAX_VALUE - random.nextInt(12),
      Integer.MIN_VALUE + random.nextInt(12),
      1 << 30,
      -1
    };
    return new Input(
        Collections.nCopies(Input.VALUES, 0L),
        List.of(1000, 1000, 1000, 25, random.nextBoolean() ? 40 : 37),
        random.nextInt(4) == 0 ? 1 + random.nextInt(3) : 0,
        random.nextInt(4) == 0,
        random.nextInt(8) == 0 ? -random.nextInt(3) : 1 + random.nextInt(12),
        far[random.nextInt(far.length)],
        random.nextInt(random.nextBoolean() ? 3 : Subject.BLOCKS * Subject.THREADS));
  }

  private void statements(int count, int depth, boolean inLoop) {
    int outer = indices.variables.size();
    for (int i = 0; i < count; i++) {
      switch (random.nextInt(depth == 0 ? 9 : 15)) {
        case 0, 1, 2, 3 -> lines.add("h = h * 31 + " + indices.read() + ";");
        case 4, 5 -> lines.add(indices.write());
        case 6 -> declare(indices.index(2));
        case 7 ->
            lines.add(
                "if "
                    + indices.condition()
                    + (inLoop ? indices.oneOf(" continue;", " continue;", " break;") : " return;"));
        case 8 -> lines.add(random.nextBoolean() ? "Block.sync();" : changeOfVariable());
        case 9, 10 -> branch(depth - 1, inLoop);
        case 13 -> search();
        case 14 -> choice();
        default -> loop(depth - 1, false);
      }
    }
    lines.add("h = h * 31 + " + indices.read() + ";");
    indices.variables.subList(outer, indices.variables.size()).clear();
  }

  /** A kernel with little else than a search, so that many of its launches are usual. */
  static Subject searching(long seed) {
    return new RandomLoops(seed)
        .subject(
            "search" + seed,
            maker -> {
              if (seed % 2 == 0) {
                maker.search();
              } else if (seed % 4 == 1) {
                maker.choice();
              }
              maker.statements(0, 0, false);
            });
  }

  /** A loop with no counter, whose variables keep their bounds or just fail to. */
  private void search() {
    String low = declare(indices.oneOf("0", "0", "t", "n - 2", "b[t] & n"));
    String high =
        declare(
            indices.oneOf("b.length - 1", "b.length - 1", "b.length", "a.length - 1", "n", "p"));
    String loop =
        random.nextInt(3) == 0
            ? "while (b[L] != n && ++fuel < 40) { L = "
                + indices.oneOf(
                    "(L + 1) & H",
                    "(L + 7) % (H + 1)",
                    "L < H ? L + 1 : 0",
                    "L <= H ? L + 333 : 0",
                    "L - 1 & H",
                    "L / 2 - (fuel >> 3)")
                + ";"
                + indices.oneOf(
                    "",
                    "",
                    " if (fuel == 5) { L = H + 1; break; }",
                    " if (fuel == 3) { L--; continue; }")
                + " }"
            : "while (L "
                + indices.oneOf("<", "<=")
                + " H && ++fuel < 40) { int mid = "
                + indices.oneOf(
                    "(L + H) >>> 1",
                    "(L + H) / 2",
                    "(L + H) >> 1",
                    "L + (H - L) / 2",
                    "L + (H - L >>> 1)",
                    "(L + H + 1) >>> 1",
                    "H - (H - L) / 2")
                + "; if (b[mid] < n - 3) L = mid"
                + indices.oneOf(" + 1", " + 1", "", " - 1")
                + "; else H = mid"
                + indices.oneOf(" - 1", " - 1", "", " + 1")
                + "; }";
    lines.add(loop.replace("L", low).replace("H", high));
    lines.add(
        "h = h * 31 + b["
            + indices.oneOf(low, low + " - 1", high, "Math.min(" + low + ", " + high + ")")
            + "];");
  }

  /** An index that comes by one of several ways, some of which leave a small array. */
  private void choice() {
    String selector = indices.oneOf("n", "t", "n + t") + " % 4";
    String chosen = declare(indices.oneOf("0", "15", "16"));
    String ways =
        indices.oneOf(
            "switch (S) { case 0: V = #; break; case 1: V = #; case 2: V += #; break; }",
            "switch (S) { case 0: V = #; if (n > 6) break; V = #; break; default: V = #; }",
            "V = switch (S) { case 0 -> #; case 1, 2 -> #; default -> #; };",
            "way: { if (S == 0) { V = #; break way; } V = #; }",
            "way: { for (int k = 0; k < n; k++) { if (k == S + 5) { V = #; break way; } } V = #;"
                + " }");
    lines.add(
        Pattern.compile("#")
            .matcher(ways)
            .replaceAll(unused -> indices.oneOf("1", "8", "(t & 7)", "(n & 15)", "16", "-1"))
            .replace("S", selector)
            .replace("V", chosen));
    lines.add("local[" + chosen + "] += n;");
  }

  private String changeOfVariable() {
    String variable = indices.variable();
    return variable.startsWith("v")
        ? "if " + indices.condition() + " " + variable + " = " + indices.index(1) + ";"
        : "h += " + indices.index(2) + ";";
  }

  private String declare(String value) {
    String name = "v" + names++;
    lines.add("int " + name + " = " + value + ";");
    indices.variables.add(name);
    return name;
  }

  private void branch(int depth, boolean inLoop) {
    lines.add("if " + indices.condition() + " {");
    statements(random.nextInt(2), depth, inLoop);
    if (random.nextInt(3) == 0) {
      lines.add("} else {");
      statements(0, depth, inLoop);
    }
    lines.add("}");
  }

  private void loop(int depth, boolean outermost) {
    String follower =
        random.nextInt(4) == 0
            ? ", " + declare(indices.index(0)) + indices.oneOf(" += n", " += 4", "++", " -= 1")
            : "";
    String i = "i" + names++;
    String first = indices.oneOf("0", "0", "1", indices.variable());
    String bound =
        outermost && random.nextInt(5) == 0
            ? indices.oneOf("Math.min(a.length, 30)", "b.length / 32", "m.length")
            : indices.oneOf("n", "n", "n + 4", "16", "17", "24");
    String step =
        indices.oneOf(
            "++", "++", " += 2", " += 4", " += BlockDim.x()", " += GridDim.x() * BlockDim.x()");
    String head = head(first, bound, step, follower);
    lines.add(head.replaceAll("\\bi\\b", i).replaceAll("\\bfar\\b", "far" + names));
    indices.variables.add(i);
    statements(1 + random.nextInt(3), depth, true);
    indices.variables.remove(i);
    lines.add("}");
  }

  private String head(String first, String bound, String step, String follower) {
    String farUp =
        "for (int far = p - 9; far "
            + indices.oneOf("<", "<=", "+ 2 <")
            + " p; far += "
            + indices.oneOf("1", "3", "n");
    return switch (random.nextInt(16)) {
      case 0 ->
          "for (int i = "
              + bound
              + " - 1; i "
              + indices.oneOf(">= 0", "> 0", "> " + first)
              + "; "
              + indices.oneOf("i--", "i -= 2", "i += -3")
              + follower
              + ") {"
              + FUEL;
      case 1 ->
          "for (int i = "
              + first
              + "; i < "
              + bound
              + "; i += "
              + indices.oneOf("n", "p", "b[0]")
              + follower
              + ") {"
              + FUEL;
      case 2 ->
          "for (long far = "
              + indices.oneOf("0", "t")
              + "; far < "
              + bound
              + "; far"
              + step
              + ") { int i = (int) far; h += s.get(far);";
      case 3 ->
          "for (int i = "
              + indices.oneOf("16", "n", "8")
              + "; i > 0; "
              + indices.oneOf("i >>= 1", "i /= 2")
              + ") {";
      case 4 ->
          "for (int i = 1; i < "
              + indices.oneOf("16", "17", "BlockDim.x()", "p")
              + "; "
              + indices.oneOf("i *= 2", "i <<= 1")
              + ") {"
              + FUEL;
      case 5 ->
          "for (int i = 0; i < "
              + indices.oneOf("a[1]", "b[t]", "m[0][1]")
              + "; i++"
              + follower
              + ") {";
      case 6, 9 -> farUp + ") { int i = far - p + 9;" + FUEL;
      case 7 ->
          "for (int far = p + 9; far "
              + indices.oneOf(">", ">=")
              + " p; far -= "
              + indices.oneOf("1", "4", "n")
              + ") { int i = far - p;"
              + FUEL;
      case 8 ->
          "int far = 0; while ("
              + bound
              + " > far && "
              + indices.condition()
              + ") { int i = far; far += 2;";
      default ->
          "for (int i = "
              + first
              + "; i "
              + indices.oneOf("<", "<", "<", "<=", "+ 4 <=")
              + " "
              + bound
              + "; i"
              + step
              + follower
              + ") {"
              + (first.matches("[01t]") ? "" : FUEL);
    };
  }
}
