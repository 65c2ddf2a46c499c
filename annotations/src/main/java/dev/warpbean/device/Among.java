package dev.warpbean.device;

import dev.warpbean.internal.Lane;
import dev.warpbean.internal.Meeting;
import java.util.List;
import java.util.stream.IntStream;

/** Who shares a range on the JVM, and how they meet. */
enum Among {
  THREADS,
  LANES,
  THREADS_AND_LANES;

  int rank() {
    Lane lane = Lane.current();
    return this == LANES ? lane.threadX : this == THREADS ? lane.threadY : lane.rank();
  }

  int size() {
    Lane lane = Lane.current();
    return this == LANES
        ? lane.blockDimX
        : this == THREADS ? lane.blockDimY : lane.blockDimX * lane.blockDimY;
  }

  static void syncLanes() {
    if (LANES.size() > 1) {
      meetLanes("Team.lanes", true);
    }
  }

  void requireAllHere(String operation) {
    gather(operation, true);
  }

  /** Each participant's value, by rank. A thread's is that of its first lane. */
  <T> List<T> gather(String operation, T value) {
    if (this == LANES && size() == 1) {
      return List.of(value);
    }
    Lane lane = Lane.current();
    List<T> all =
        (this == LANES ? meetLanes(operation, value) : lane.meetBlock(operation, value)).values();
    int step = this == THREADS ? lane.blockDimX : 1;
    if (all.size() != size() * step) {
      throw new IllegalArgumentException(Team.NOT_ALL_HERE);
    }
    return step == 1
        ? all
        : IntStream.range(0, size()).mapToObj(rank -> all.get(rank * step)).toList();
  }

  private static <T> Meeting<T> meetLanes(String operation, T value) {
    Lane lane = Lane.current();
    int mask = -1 >>> (Warp.SIZE - lane.blockDimX) << (lane.rank() % Warp.SIZE - lane.threadX);
    return lane.meetWarp(operation, mask, value);
  }
}
