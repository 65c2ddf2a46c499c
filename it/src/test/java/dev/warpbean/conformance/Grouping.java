package dev.warpbean.conformance;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/** The documented order of reductions and scans, written as plainly as it can be. */
final class Grouping {
  private Grouping() {}

  /** The left part is the largest power of two that leaves something for the right. */
  static <T> T tree(IntFunction<T> values, int from, int to, BinaryOperator<T> op) {
    if (to - from == 1) {
      return values.apply(from);
    }
    int middle = from + Integer.highestOneBit(to - from - 1);
    return op.apply(tree(values, from, middle, op), tree(values, middle, to, op));
  }

  static <T> T reduce(T identity, IntFunction<T> values, int length, BinaryOperator<T> op) {
    return length == 0 ? identity : op.apply(identity, tree(values, 0, length, op));
  }

  /** The total before each place. */
  static <T> List<T> prefixes(T identity, IntFunction<T> values, int length, BinaryOperator<T> op) {
    List<T> prefixes = new ArrayList<>();
    for (int i = 0; i < length; i++) {
      int start = i & (i - 1);
      prefixes.add(i == 0 ? identity : op.apply(prefixes.get(start), tree(values, start, i, op)));
    }
    return prefixes;
  }
}
