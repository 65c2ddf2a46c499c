package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Votes, matches and masks, in partial and divergent warps. */
class VoteTest extends OnDevice {
  private final VoteTestKernels kernels = VoteTestKernels.on(DEVICE);

  /** With {@code groups} above 1, lanes use the mask of those with the same remainder. */
  @GpuKernel
  static void vote(int groups, long[] values, int[][] out) {
    int t = ThreadIdx.x();
    long l = values[t];
    int i = (int) l;
    float f = (float) l;
    double d = (double) l;
    boolean p = l != 0;
    int mask = groups == 4 ? 0x11111111 << t % 4 : Warp.ALL_LANES;
    int[] plain = {
      Warp.ballot(p),
      bit(Warp.all(p)),
      bit(Warp.any(p)),
      bit(Warp.allEqual(p)),
      Warp.matchAny(i),
      Warp.matchAll(i),
      bit(Warp.allEqual(i)),
      Warp.matchAny(l),
      Warp.matchAll(l),
      bit(Warp.allEqual(l)),
      Warp.matchAny(f),
      Warp.matchAll(f),
      bit(Warp.allEqual(f)),
      Warp.matchAny(d),
      Warp.matchAll(d),
      bit(Warp.allEqual(d))
    };
    Warp.sync(mask);
    int[] masked = {
      Warp.ballot(mask, p),
      bit(Warp.all(mask, p)),
      bit(Warp.any(mask, p)),
      bit(Warp.allEqual(mask, p)),
      Warp.matchAny(mask, i),
      Warp.matchAll(mask, i),
      bit(Warp.allEqual(mask, i)),
      Warp.matchAny(mask, l),
      Warp.matchAll(mask, l),
      bit(Warp.allEqual(mask, l)),
      Warp.matchAny(mask, f),
      Warp.matchAll(mask, f),
      bit(Warp.allEqual(mask, f)),
      Warp.matchAny(mask, d),
      Warp.matchAll(mask, d),
      bit(Warp.allEqual(mask, d))
    };
    for (int k = 0; k < plain.length; k++) {
      out[t][k] = groups == 1 ? plain[k] : masked[k];
    }
  }

  private static int bit(boolean value) {
    return value ? 1 : 0;
  }

  @ParameterizedTest
  @CsvSource({"10,1", "32,1", "75,1", "10,4", "32,4", "75,4"})
  void everyVoteAndMatchOfEveryType(int threads, int groups) {
    List<LongUnaryOperator> patterns =
        List.of(
            t -> 0,
            t -> 5,
            t -> t % 2,
            t -> t == 7 ? 0 : 3,
            t -> t % 4,
            t -> t % 3 << 40,
            t -> (1L << 40) + t / 8);
    for (LongUnaryOperator pattern : patterns) {
      long[] values = LongStream.range(0, threads).map(pattern).toArray();
      int[][] out = new int[threads][16];
      kernels.vote(Launch.grid(1).block(threads), groups, values, out);
      for (int t = 0; t < threads; t++) {
        assertThat(out[t])
            .as("thread %d of %s", t, Arrays.toString(values))
            .containsExactly(expected(t, groups, values));
      }
    }
  }

  private static int[] expected(int t, int groups, long[] values) {
    ToIntFunction<IntPredicate> lanesWhere =
        test ->
            IntStream.range(0, values.length)
                .filter(u -> u / 32 == t / 32 && u % groups == t % groups)
                .filter(test)
                .map(u -> 1 << u)
                .sum();
    int present = lanesWhere.applyAsInt(u -> true);
    int ballot = lanesWhere.applyAsInt(u -> values[u] != 0);
    IntStream.Builder all =
        IntStream.builder()
            .add(ballot)
            .add(bit(ballot == present))
            .add(bit(ballot != 0))
            .add(bit(ballot == 0 || ballot == present));
    for (LongFunction<Number> as :
        List.<LongFunction<Number>>of(v -> (int) v, v -> v, v -> (float) v, v -> (double) v)) {
      int same = lanesWhere.applyAsInt(u -> as.apply(values[u]).equals(as.apply(values[t])));
      all.add(same).add(same == present ? present : 0).add(bit(same == present));
    }
    return all.build().toArray();
  }

  @GpuKernel
  static void partial(int odd, int[][] out) {
    int lane = Warp.laneId();
    out[0][lane] = Warp.matchAny(lane % 2);
    out[1][lane] = Warp.matchAll(lane == odd ? 0.0 : -0.0);
    out[2][lane] = Warp.lowerLanes();
  }

  @Test
  void aBlockOfTenHasTenLanes() {
    int[][] out = new int[3][10];
    kernels.partial(Launch.grid(1).block(5, 2), -1, out);
    assertThat(out[0])
        .containsExactly(IntStream.range(0, 10).map(lane -> 0b0101010101 << lane % 2).toArray());
    assertThat(out[1]).containsOnly(0b1111111111);
    assertThat(out[2]).containsExactly(0, 1, 3, 7, 15, 31, 63, 127, 255, 511);
    kernels.partial(Launch.grid(1).block(10), 3, out);
    assertThat(out[1]).containsOnly(0);
  }

  @GpuKernel
  static void diverge(int[][] out, int[] even, long[] odd) {
    int t = ThreadIdx.x();
    if (t % 4 == 0) {
      out[0][t] = Warp.ballot(0x11111111, true);
    } else if (t % 4 == 1) {
      out[0][t] = Warp.ballot(0x22222222, true);
    } else if (t % 4 == 2) {
      out[0][t] = Warp.ballot(0x44444444, true);
    } else {
      out[0][t] = Warp.ballot(0x88888888, true);
    }
    Warp.sync();
    if (t % 2 == 0) {
      even[t / 2] = Warp.activeMask();
    } else {
      odd[t / 2] = Warp.activeMask();
    }
    Warp.sync();
    out[1][t] = Warp.activeMask();
  }

  @GpuKernel
  static void sameInBothArms(int[] out) {
    int t = ThreadIdx.x();
    if (t % 2 == 0) {
      out[t] = Warp.activeMask();
    } else {
      out[t] = Warp.activeMask();
    }
  }

  @Test
  void branchesSeeTheirOwnLanes() {
    int[][] out = new int[2][64];
    int[] even = new int[32];
    long[] odd = new long[32];
    kernels.diverge(Launch.grid(1).block(64), out, even, odd);
    assertThat(out[0])
        .containsExactly(IntStream.range(0, 64).map(t -> 0x11111111 << t % 4).toArray());
    assertThat(even).containsOnly(0x55555555);
    assertThat(odd).containsOnly(0xAAAAAAAA);
    assertThat(out[1]).containsOnly(-1);
    kernels.sameInBothArms(Launch.grid(1).block(64), out[0]);
    assertThat(out[0])
        .containsExactly(IntStream.range(0, 64).map(t -> 0x55555555 << t % 2).toArray());
  }

  @GpuKernel
  static void rotateThroughSharedMemory(int[] out) {
    int[] ring = Shared.ints(32);
    int lane = Warp.laneId();
    int value = lane;
    for (int step = 0; step < 5; step++) {
      ring[lane] = value;
      Warp.sync();
      value = ring[(lane + 1) % 32];
      Warp.sync();
    }
    out[lane] = value;
  }

  @Test
  void warpSyncOrdersSharedMemory() {
    int[] out = new int[32];
    kernels.rotateThroughSharedMemory(Launch.grid(1).block(32), out);
    assertThat(out).containsExactly(IntStream.range(0, 32).map(lane -> (lane + 5) % 32).toArray());
  }
}
