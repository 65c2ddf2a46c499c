package dev.warpbean.differential;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The arguments of one run. host.cpp lays the arrays out in the same way: all in one pool, each
 * from a multiple of {@link #ROOM} on, plus the offset.
 *
 * @param sizes the lengths of a, b and s, then m's rows and columns
 * @param offset puts the arrays out of line for 16-byte accesses
 * @param aliased whether a is passed as b too
 */
record Input(
    List<Long> values, List<Integer> sizes, int offset, boolean aliased, int n, int p, int who) {
  static final int VALUES = 16;
  static final int ROOM = 1024;

  static Input of(long[] values) {
    return new Input(
        Arrays.stream(values).boxed().toList(), List.of(0, 0, 0, 0, 0), 0, false, 0, 0, 0);
  }

  /** What the pool holds at the start. */
  static int[] pool() {
    return IntStream.range(0, 4 * ROOM).map(i -> i * 7 % 13 % 8).toArray();
  }

  Input withSize(int which, int size) {
    List<Integer> changed = new ArrayList<>(sizes);
    changed.set(which, size);
    return new Input(values, changed, offset, aliased, n, p, who);
  }

  /** As host.cpp reads it. */
  String line() {
    return List.of(values, sizes, List.of(offset, aliased ? 1 : 0, n, p, who))
        .toString()
        .replaceAll("[\\[\\],]", "");
  }
}
