package dev.warpbean.differential;

import java.util.List;

/**
 * A kernel to compare, and the inputs to try. One thread of the grid runs its body.
 *
 * @param options for its annotation
 * @param body one statement to a line, so that the line of a fault is unambiguous
 */
record Subject(String name, String options, List<String> body, List<Input> inputs) {
  static final int OUTPUTS = 32;
  static final int BLOCKS = 3;
  static final int THREADS = 8;

  /** One that uses only {@code in} and {@code out}. */
  Subject(String name, List<String> body, List<long[]> inputs) {
    this(name, "", body, inputs.stream().map(Input::of).toList());
  }

  String source() {
    return "@GpuKernel("
        + options
        + ") public static void "
        + name
        + "(long[] in, long[] out, int[] a, int[] b, int[][] m, Span<Integer> s, int n, int p, int"
        + " who) {\n"
        + "if (GlobalIdx.x() != who) return;\n"
        + String.join("\n", body)
        + "\n}\n";
  }

  Subject with(List<Input> others) {
    return new Subject(name, options, body, others);
  }
}
