package dev.warpbean.differential;

import java.util.List;

/**
 * A kernel to compare, {@code static void name(long[] in, long[] out)}, and the inputs to try.
 *
 * @param body one statement to a line, so that the line of a fault is unambiguous
 */
record Subject(String name, List<String> body, List<long[]> inputs) {
  static final int INPUTS = 16;
  static final int OUTPUTS = 32;
}
