package dev.warpbean.differential;

import java.util.List;

/**
 * A kernel to compare, and the inputs to try. One thread of the grid runs its body.
 *
 * @param options for its annotation
 * @param body one statement to a line, so that the line of a fault is unambiguous
 * @param waiter what the thread beside that one runs, which may wait for it
 * @param countsSteps whether it counts its work in {@code out[STEPS]}, to show how soon a fault
 *     stops it
 */
record Subject(
    String name,
    String options,
    List<String> body,
    List<String> waiter,
    boolean countsSteps,
    List<Input> inputs,
    String imports,
    String members) {
  static final int STEPS = 2;

  /** Twice the longest nest of loops that has no poll. */
  private static final int MOST_STEPS_WITH_A_FAULT = 1 << 15;

  static final int OUTPUTS = 32;
  static final int BLOCKS = 3;
  static final int THREADS = 8;

  Subject(
      String name,
      String options,
      List<String> body,
      List<String> waiter,
      boolean countsSteps,
      List<Input> inputs) {
    this(name, options, body, waiter, countsSteps, inputs, "", "");
  }

  Subject(String name, String options, List<String> body, List<Input> inputs) {
    this(name, options, body, List.of(), false, inputs);
  }

  /** One that uses only {@code in} and {@code out}. */
  Subject(String name, List<String> body, List<long[]> inputs) {
    this(name, "", body, inputs.stream().map(Input::of).toList());
  }

  String calling(String owner) {
    return head() + owner + "." + name + "(in, out, a, b, m, s, n, p, who);\n}\n";
  }

  private String head() {
    return "@GpuKernel("
        + options
        + ") public static void "
        + name
        + "(long[] in, long[] out, int[] a, int[] b, int[][] m, Span<Integer> s, int n, int p, int"
        + " who) {\n";
  }

  String source() {
    // A waiter comes last, since a warp may finish a bounded loop before its other threads go on.
    String own =
        waiter.isEmpty()
            ? "if (GlobalIdx.x() != who) return;\n" + String.join("\n", body)
            : "if (GlobalIdx.x() == who) {\n"
                + String.join("\n", body)
                + "\n}\nif (GlobalIdx.x() == (who ^ 1)) {\n"
                + String.join("\n", waiter)
                + "\n}";
    return members + head() + own + "\n}\n";
  }

  Subject with(List<Input> others) {
    return new Subject(name, options, body, waiter, countsSteps, others, imports, members);
  }

  /** With what its body needs around it. */
  Subject with(String newImports, String newMembers) {
    return new Subject(name, options, body, waiter, countsSteps, inputs, newImports, newMembers);
  }

  /** What the outcome of a fault adds, if it came late. */
  String lateness(long steps) {
    return countsSteps && steps > MOST_STEPS_WITH_A_FAULT ? " after " + steps + " steps" : "";
  }
}
