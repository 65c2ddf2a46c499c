package dev.warpbean.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The values that threads brought to a collective.
 *
 * @param byRank each thread's value at its rank in the warp or block; null for those not there
 */
public record Meeting<T>(List<@Nullable T> byRank) {
  private static final int WARP_SIZE = 32;

  /** The values of those present, in order. */
  public List<T> values() {
    List<T> values = new ArrayList<>(byRank.size());
    for (T value : byRank) {
      if (value != null) {
        values.add(value);
      }
    }
    return values;
  }

  /** The value from {@code rank}, or {@code fallback} if no such thread is present. */
  public T from(int rank, T fallback) {
    T value = rank >= 0 && rank < byRank.size() ? byRank.get(rank) : null;
    return value == null ? fallback : value;
  }

  /** A bit for each lane that is present and whose value passes. */
  public int lanesWhere(Predicate<T> test) {
    int lanes = 0;
    for (int lane = 0; lane < byRank.size(); lane++) {
      T value = byRank.get(lane);
      if (value != null && test.test(value)) {
        lanes |= 1 << lane;
      }
    }
    return lanes;
  }

  public int lanes() {
    return lanesWhere(value -> true);
  }

  /** For each of a block's first {@code warps} warps that has a thread present, its last value. */
  public List<T> lastOfEachWarp(int warps) {
    List<T> values = new ArrayList<>();
    for (int warp = 0; warp < warps && warp * WARP_SIZE < byRank.size(); warp++) {
      for (int rank = Math.min(byRank.size(), (warp + 1) * WARP_SIZE) - 1;
          rank >= warp * WARP_SIZE;
          rank--) {
        T value = byRank.get(rank);
        if (value != null) {
          values.add(value);
          break;
        }
      }
    }
    return values;
  }
}
