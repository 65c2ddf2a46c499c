package dev.warpbean.device;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** The orders in which reductions and scans combine values. The headers use the same ones. */
final class Combining {
  private Combining() {}

  /** Neighbours first, then neighbouring pairs, and so on. */
  static <T> T asTree(List<T> values, BinaryOperator<T> operator) {
    List<T> level = new ArrayList<>(values);
    for (int distance = 1; distance < level.size(); distance *= 2) {
      for (int i = 0; i + distance < level.size(); i += 2 * distance) {
        level.set(i, operator.apply(level.get(i), level.get(i + distance)));
      }
    }
    return level.get(0);
  }

  /** {@code carry}, and then the first {@code count} values as the largest whole subtrees. */
  static <T> T before(T carry, List<T> values, int count, BinaryOperator<T> operator) {
    if (count == 0) {
      return carry;
    }
    int start = count & (count - 1);
    return operator.apply(
        before(carry, values, start, operator), asTree(values.subList(start, count), operator));
  }

  static <T> T inSequence(List<T> values, BinaryOperator<T> operator) {
    return values.stream().reduce(operator).orElseThrow();
  }

  /** The values up to {@code last}, grouped as a scan by doubling distances groups them. */
  static <T> T prefix(List<T> values, int last, BinaryOperator<T> operator) {
    return window(values, last, Warp.SIZE, operator);
  }

  private static <T> T window(List<T> values, int last, int width, BinaryOperator<T> operator) {
    if (width == 1) {
      return values.get(last);
    }
    int half = width / 2;
    T upper = window(values, last, half, operator);
    return last < half ? upper : operator.apply(window(values, last - half, half, operator), upper);
  }
}
