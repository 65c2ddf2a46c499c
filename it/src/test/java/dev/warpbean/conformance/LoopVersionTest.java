package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.Unroll;
import dev.warpbean.device.Block;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Reducer;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Team;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.League;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops that the processor gives a fast version and a checked one, in grids that need both. */
class LoopVersionTest extends OnDevice {
  private static final int TILE = 8;

  private final LoopVersionTestKernels kernels = LoopVersionTestKernels.on(DEVICE);

  /**
   * The guards keep the edge blocks in bounds, in a way that the test before the loop cannot tell.
   */
  @GpuKernel(block = {TILE, TILE})
  static void multiply(int[] a, int[] b, int[] c, int n, int shift) {
    int[][] left = Shared.ints(TILE, TILE);
    int[][] right = Shared.ints(TILE, TILE);
    int tx = ThreadIdx.x();
    int ty = ThreadIdx.y();
    int row = GlobalIdx.y();
    int column = GlobalIdx.x();
    int sum = 0;
    for (int t = 0; t < n; t += TILE) {
      int across = t + tx;
      int down = t + ty;
      left[ty][tx] = (float) row < n && across < n ? a[row * n + across + shift] : 0;
      right[ty][tx] = down < n && column < n ? b[down * n + column] : 0;
      Block.sync();
      for (int k = 0; k < TILE; k++) {
        sum += left[ty][k] * right[k][tx];
      }
      Block.sync();
    }
    if (row < n && column < n) {
      c[row * n + column] = sum;
    }
  }

  /**
   * Its versions share all that follows the barrier. The last block has threads that have returned.
   */
  @GpuKernel(block = 32)
  static void correlate(int[] signal, int[] out, int passes) {
    int[] window = Shared.ints(32);
    int[] sums = new int[16];
    int i = GlobalIdx.x();
    if (i >= out.length) {
      return;
    }
    for (int pass = 0; pass < passes; pass++) {
      window[ThreadIdx.x()] = signal[pass + i];
      Block.sync();
      for (@Unroll int k = 0; k < 16 * 32; k++) {
        sums[k % 16] += window[k / 16] * (k % 16 + i);
      }
      Block.sync();
    }
    out[i] = sums[15] - sums[0];
  }

  static void sumsAhead(int[] in, int[] out, int n) {
    for (int i = 1; i < n; i++) {
      out[i] = in[i - 1] + in[i];
    }
  }

  @GpuKernel
  static void pairs(int[] in, int[] out, int n) {
    sumsAhead(in, out, n);
  }

  static void countTo(int[] cells, int first, int bound, int step) {
    for (int i = first; i < bound; i += step) {
      cells[(i - first) / step]++;
    }
  }

  @GpuKernel
  static void count(int[] cells, int first, int bound, int step) {
    countTo(cells, first, bound, step);
  }

  @GpuKernel
  static void gather(Team team, int[] values, int[] places, int[] totals) {
    team.threads(0, totals.length)
        .forEach(
            row -> {
              int total =
                  team.lanes(0, places.length)
                      .reduce(Reducer.sumOfInts(), i -> values[places[i] + row] + values[i]);
              team.oncePerThread(() -> totals[row] = total);
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 19})
  void blocksInDifferentVersionsAgree(int n) {
    int[] a = new Random(1).ints(n * n).toArray();
    int[] b = new Random(2).ints(n * n).toArray();
    int[] c = new int[n * n];
    kernels.multiply(Launch.over(n, n), a, b, c, n, 0);
    assertThat(c)
        .isEqualTo(
            IntStream.range(0, n * n)
                .map(
                    at ->
                        IntStream.range(0, n).map(k -> a[at / n * n + k] * b[k * n + at % n]).sum())
                .toArray());
    assertOutOfBounds(() -> kernels.multiply(Launch.over(n, n), a, b, c, n, 1), n * n, n * n);
    assertOutOfBounds(() -> kernels.multiply(Launch.over(n, n), a, b, c, n, -1), -1, n * n);
  }

  @Test
  void versionsThatShareTheirEndKeepTheirChecks() {
    int threads = 40;
    int passes = 9;
    int[] signal = new Random(3).ints(threads + passes - 1).toArray();
    int[] out = new int[threads];
    kernels.correlate(Launch.over(threads), signal, out, passes);
    assertThat(out)
        .isEqualTo(
            IntStream.range(0, threads)
                .map(
                    i ->
                        15
                            * IntStream.range(i / 32 * 32, Math.min(threads, i / 32 * 32 + 32))
                                .flatMap(j -> IntStream.range(j, j + passes))
                                .map(j -> signal[j])
                                .sum())
                .toArray());
    assertOutOfBounds(
        () -> kernels.correlate(Launch.over(threads), signal, out, passes + 1),
        signal.length,
        signal.length);
  }

  @Test
  void anArrayThatIsPassedTwiceIsNotReadOnly() {
    int[] expected = new Random(4).ints(1000).toArray();
    int[] cells = expected.clone();
    sumsAhead(expected, expected, expected.length);
    kernels.pairs(ONE, cells, cells, cells.length);
    assertThat(cells).isEqualTo(expected);
  }

  @Test
  void aCounterThatWrapsGoesOnAsInJava() {
    int first = Integer.MAX_VALUE - 10;
    int[] cells = new int[4];
    kernels.count(ONE, cells, first, Integer.MAX_VALUE - 2, 3);
    assertThat(cells).containsExactly(1, 1, 1, 0);
    assertFailsLikeJava(
        () -> kernels.count(ONE, new int[40], first, Integer.MAX_VALUE, 3),
        () -> countTo(new int[40], first, Integer.MAX_VALUE, 3));
    assertFailsLikeJava(
        () -> kernels.count(ONE, new int[4], 0, 9, 0), () -> countTo(new int[4], 0, 9, 0));
  }

  @ParameterizedTest
  @CsvSource({"8, 700", "32, 700", "32, 130"})
  void aTeamsFastVersionKeepsTheChecksThatItCouldNotHoist(int lanes, int length) {
    League league = League.of(1).teamSize(2).vectorLength(lanes);
    int[] values = new Random(5).ints(length + 2).toArray();
    int[] places = new Random(6).ints(length, 0, length).toArray();
    int[] totals = new int[3];
    kernels.gather(league, values, places, totals);
    assertThat(totals)
        .isEqualTo(
            IntStream.range(0, 3)
                .map(
                    row ->
                        IntStream.range(0, length)
                            .map(i -> values[places[i] + row] + values[i])
                            .sum())
                .toArray());
    places[length - 1] = length;
    assertOutOfBounds(() -> kernels.gather(league, values, places, totals), length + 2, length + 2);
  }
}
