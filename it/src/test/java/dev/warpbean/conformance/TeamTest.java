package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuReduce;
import dev.warpbean.device.Range;
import dev.warpbean.device.Reducer;
import dev.warpbean.device.Team;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.KernelInfo;
import dev.warpbean.runtime.League;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Leagues: their sizes, scratch memory, totals and faults, and Kokkos's two worked examples. */
class TeamTest extends OnDevice {
  private static final TeamTestKernels KERNELS = TeamTestKernels.on(DEVICE);
  private static final int SEGMENT = 100;

  enum Fold {
    PRODUCT,
    MIN,
    MAX
  }

  @GpuReduce
  static double add(double a, double b) {
    return a + b;
  }

  @GpuKernel(reducedBy = "add")
  static double yAx(Team team, int rowsPerTeam, double[] y, double[][] a, double[] x) {
    int first = team.leagueRank() * rowsPerTeam;
    return team.threads(first, Math.min(first + rowsPerTeam, a.length))
        .reduce(
            Reducer.sumOfDoubles(),
            row ->
                y[row]
                    * team.lanes(0, x.length)
                        .reduce(Reducer.sumOfDoubles(), column -> a[row][column] * x[column]));
  }

  @ParameterizedTest
  @CsvSource({"32, 32, 32", "32, 16, 16", "16, 16, 16", "16, 33, 32", "16, 19, 16", "7, 16, 16"})
  void yTransposeAxAtThreeLevels(int threads, int lanes, int roundedLanes) {
    int rows = DEVICE.isGpu() ? 8192 : 100;
    Random random = new Random(threads);
    double[] y = random.ints(rows, -9, 10).asDoubleStream().toArray();
    double[] x = random.ints(2048, -9, 10).asDoubleStream().toArray();
    double[][] a = new double[rows][];
    double expected = 0;
    for (int row = 0; row < rows; row++) {
      a[row] = random.ints(x.length, -9, 10).asDoubleStream().toArray();
      for (int column = 0; column < x.length; column++) {
        expected += y[row] * a[row][column] * x[column];
      }
    }
    League league = League.of((rows + 63) / 64).teamSize(threads).vectorLength(lanes);
    assertThat(league.vectorLength()).isEqualTo(roundedLanes);
    assertThat(KERNELS.yAx(league, 0.0, 64, y, a, x)).isEqualTo(expected);
  }

  @GpuKernel
  static void scanSegments(
      Team team, Fold fold, boolean inclusive, int perTeam, double[] values, double[] out) {
    Reducer<Double> reducer =
        fold == Fold.PRODUCT
            ? Reducer.productOfDoubles()
            : fold == Fold.MIN ? Reducer.minOfDoubles() : Reducer.maxOfDoubles();
    int first = team.leagueRank() * perTeam;
    team.threads(first, first + perTeam)
        .forEach(
            segment -> {
              Range lanes = team.lanes(segment * SEGMENT, (segment + 1) * SEGMENT);
              if (inclusive) {
                lanes.inclusiveScan(reducer, i -> values[i], (i, prefix) -> out[i] = prefix);
              } else {
                lanes.exclusiveScan(reducer, i -> values[i], (i, prefix) -> out[i] = prefix);
              }
            });
  }

  @ParameterizedTest
  @CsvSource({
    "PRODUCT, true",
    "PRODUCT, false",
    "MIN, true",
    "MIN, false",
    "MAX, true",
    "MAX, false"
  })
  void laneScansOverSegmentsWithAutomaticSizes(Fold fold, boolean inclusive) {
    int length = DEVICE.isGpu() ? 1_000_000 : 4000;
    Random random = new Random(1);
    // Powers of two, so that products are exact in any grouping.
    double[] values =
        IntStream.range(0, length)
            .mapToDouble(
                i ->
                    fold == Fold.PRODUCT
                        ? Math.scalb(random.nextBoolean() ? 1.0 : -1.0, random.nextInt(5) - 2)
                        : random.nextGaussian())
            .toArray();
    double[] expected = new double[length];
    for (int start = 0; start < length; start += SEGMENT) {
      double running =
          fold == Fold.PRODUCT
              ? 1
              : fold == Fold.MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
      for (int i = start; i < start + SEGMENT; i++) {
        double next =
            fold == Fold.PRODUCT
                ? running * values[i]
                : fold == Fold.MIN ? Math.min(running, values[i]) : Math.max(running, values[i]);
        expected[i] = inclusive ? next : running;
        running = next;
      }
    }
    double[] out = new double[length];
    KERNELS.scanSegments(League.of(length / SEGMENT / 20), fold, inclusive, 20, values, out);
    assertThat(out).isEqualTo(expected);
  }

  @GpuKernel
  static void sizes(Team team, int[][] out) {
    team.oncePerTeam(
        () -> {
          int[] own = out[team.leagueRank()];
          own[0] += team.leagueSize();
          own[1] += team.size();
          own[2] += team.vectorLength();
        });
  }

  @Test
  void sizesAreAdjustedOrRefusedByTheRule() {
    League two = League.of(2);
    assertSizes(two, 256, 1);
    assertSizes(two.vectorLength(19), 16, 16);
    assertSizes(two.vectorLength(1000).teamSize(32), 32, 32);
    assertSizes(two.teamSize(1024), 1024, 1);
    assertSizes(two.scratch(threads -> threads * 2048L), 64, 1);
    KernelInfo withLanes = KERNELS.yAxInfo();
    assertThat(withLanes.sized(two)).hasToString("League.of(2).teamSize(8).vectorLength(32)");
    assertThat(withLanes.sized(two.teamSize(33)).vectorLength()).isEqualTo(16);
    int[][] out = new int[2][3];
    assertThatThrownBy(() -> KERNELS.sizes(two.teamSize(33).vectorLength(32), out))
        .hasMessageContaining("33 threads of 32 lanes is over the limit of 1024");
    assertThatThrownBy(() -> KERNELS.sizes(two.teamSize(8).scratch(threads -> 1L << 40), out))
        .hasMessageContaining("1099511627776 bytes of scratch memory");
    assertThatThrownBy(() -> two.teamSize(0)).hasMessageContaining("at least 1");
    KERNELS.sizes(League.of(0), out);
    assertThat(out).isDeepEqualTo(new int[2][3]);
  }

  private static void assertSizes(League league, int threads, int lanes) {
    int[][] out = new int[2][3];
    KERNELS.sizes(league, out);
    assertThat(out).isDeepEqualTo(new int[][] {{2, threads, lanes}, {2, threads, lanes}});
  }

  @GpuKernel
  static void throughScratch(Team team, int extra, Complex[][] out) {
    Complex[] pairs = team.scratch().records(team.size());
    int[][] rows = team.scratch().ints(team.size(), 5);
    byte[] flag = team.scratch().bytes(1 + extra);
    int rank = team.rank();
    team.lanes(0, 5).forEach(i -> rows[rank][i] += rank + i);
    int sum = team.lanes(0, 5).reduce(Reducer.sumOfInts(), i -> rows[rank][4 - i]);
    int factorial = team.threads(1, 6).reduce(Reducer.productOfInts(), i -> i);
    team.oncePerThread(() -> pairs[rank] = new Complex(sum, factorial));
    team.oncePerTeam(() -> flag[0] += (byte) (team.leagueRank() + 1));
    team.sync();
    Complex opposite = pairs[team.size() - 1 - rank];
    team.oncePerThread(
        () -> out[team.leagueRank()][rank] = new Complex(opposite.re(), opposite.im() + flag[0]));
  }

  @Test
  void scratchIsSizedFromTheTeamAndHoldsResultsOfAnyType() {
    League league =
        League.of(3).teamSize(11).vectorLength(4).scratch(threads -> threads * (8 + 5 * 4) + 1L);
    Complex[][] out = new Complex[3][11];
    Arrays.stream(out).forEach(row -> Arrays.fill(row, new Complex(0, 0)));
    KERNELS.throughScratch(league, 0, out);
    for (int team = 0; team < 3; team++) {
      for (int rank = 0; rank < 11; rank++) {
        assertThat(out[team][rank]).isEqualTo(new Complex(5 * (10 - rank) + 10, 121 + team));
      }
    }
    assertThat(faultOf(() -> KERNELS.throughScratch(league, 1, out)).getCause())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("League.scratch");
    assertOutOfBounds(() -> KERNELS.throughScratch(league, -1, out), 0, 0);
  }

  record Scale(float by) {
    @GpuKernel(reducedBy = "last")
    Complex total(Team team) {
      return new Complex(by * (team.rank() + 1), team.leagueRank());
    }

    @GpuReduce
    static Complex last(Complex a, Complex b) {
      return new Complex(a.re() + b.re(), b.im());
    }
  }

  @Test
  void aLaunchReducesItsTeamsFirstLanesInOrder() {
    TeamTest_ScaleKernels kernels = TeamTest_ScaleKernels.on(DEVICE);
    Complex none = new Complex(0, -1);
    assertThat(kernels.total(League.of(20_000).teamSize(2), none, new Scale(2)))
        .isEqualTo(new Complex(40_000, 19_999));
    assertThat(kernels.total(League.of(0), none, new Scale(2))).isEqualTo(none);
    try (DeviceRecords<Complex> total = DEVICE.records(TeamTest_ScaleKernels.COMPLEX, 1)) {
      kernels.totalInto(total, League.of(5), none, new Scale(3));
      assertThat(total.toArray()).containsExactly(new Complex(15, 4));
    }
  }

  @GpuKernel
  static void lanesSeeEachOther(Team team, int[] out) {
    int[] cells = team.scratch().ints(4);
    team.threadsAndLanes(0, 4).forEach(i -> cells[i] = i + 1);
    team.oncePerTeam(() -> out[0] = cells[0] + cells[1] + cells[2] + cells[3]);
  }

  @Test
  void aThreadsLanesSeeEachOthersWritesAfterAnyRange() {
    int[] out = {0};
    KERNELS.lanesSeeEachOther(League.of(1).teamSize(1).vectorLength(4).scratch(threads -> 16), out);
    assertThat(out).containsExactly(10);
  }

  @GpuKernel
  static void extremes(Team team, int begin, int end, long[] out) {
    long sum = team.threadsAndLanes(begin, end).reduce(Reducer.sumOfLongs(), i -> (long) i);
    long own = team.threads(begin, end).reduce(0L, Long::sum, i -> (long) i);
    team.oncePerTeam(() -> out[0] = sum + own);
  }

  @ParameterizedTest
  @CsvSource({
    "5, 5",
    "7, 3",
    "-3, 4",
    "2147483600, 2147483647",
    "-2147483648, -2147483600",
    "2147483647, -2147483648"
  })
  void rangesMayBeEmptyOrAtTheEndsOfInt(int begin, int end) {
    long[] out = {-1};
    KERNELS.extremes(League.of(1).teamSize(5).vectorLength(8), begin, end, out);
    assertThat(out[0]).isEqualTo(2 * LongStream.range(begin, end).sum());
  }

  @GpuKernel
  static void roundedSums(Team team, float[] values, float[] out) {
    float total =
        team.threadsAndLanes(0, values.length).reduce(Reducer.sumOfFloats(), i -> values[i]);
    team.threads(0, values.length)
        .inclusiveScan(
            Reducer.sumOfFloats(),
            i -> values[i],
            (i, prefix) -> team.oncePerThread(() -> out[i] = prefix - total));
  }

  @Test
  void theSameSizesGiveTheSameBitsOnEveryDevice() {
    Random random = new Random(3);
    float[] values = new float[500];
    IntStream.range(0, values.length).forEach(i -> values[i] = random.nextFloat());
    float[] here = new float[values.length];
    float[] onJvm = new float[values.length];
    League league = League.of(1).teamSize(45).vectorLength(2);
    KERNELS.roundedSums(league, values, here);
    try (Device jvm = Device.jvm(7)) {
      TeamTestKernels.on(jvm).roundedSums(league, values, onJvm);
    }
    assertThat(here).isEqualTo(onJvm);
    assertThat(here[0]).isCloseTo(-250f, within(20f));
  }

  @GpuKernel
  static void linear(Team team, int begin, int end, int scale, int shift, int[][] rows, int[] out) {
    team.threadsAndLanes(begin, end)
        .forEach(
            i -> {
              int at = shift - i * scale;
              out[i - begin] = rows[i & 1][at] + rows[end - 1 - i][(i - begin) << 1];
            });
  }

  /**
   * The checks of these indices are made once for the range, so each way of leaving the array must
   * still be seen.
   */
  @ParameterizedTest
  @CsvSource({
    "0, 20, 1, 19",
    "0, 20, 1, 18",
    "0, 20, -2, 1",
    "0, 20, -2, 2",
    "0, 20, 0, 39",
    "0, 20, 0, 40",
    "0, 21, 0, 0",
    "-5, 15, -1, 5",
    "-5, 15, -1, 4",
    "0, 3, -2147483648, 7",
    "0, 2, 1, -1",
    "7, 7, 1, -1",
    "2147483640, 2147483647, 2, -2",
    "0, 5, 1073741824, 0"
  })
  void hoistedChecksLoseNoFaultAndInventNone(int begin, int end, int scale, int shift) {
    int[][] rows = new int[20][];
    Arrays.setAll(rows, row -> new Random(row).ints(40).toArray());
    int[] expected = new int[20];
    Set<String> possibleFaults = new HashSet<>();
    for (int i = begin; i < end; i++) {
      try {
        expected[i - begin] = rows[i & 1][shift - i * scale] + rows[end - 1 - i][(i - begin) << 1];
      } catch (ArrayIndexOutOfBoundsException e) {
        possibleFaults.add(e.getMessage());
      }
    }
    int[] out = new int[20];
    Runnable launch =
        () ->
            KERNELS.linear(
                League.of(1).teamSize(1).vectorLength(2), begin, end, scale, shift, rows, out);
    if (possibleFaults.isEmpty()) {
      launch.run();
      assertThat(out).isEqualTo(expected);
    } else {
      assertThat(faultOf(launch).getCause().getMessage()).isIn(possibleFaults);
    }
  }

  @GpuKernel
  static void leaves(Team team, int leaver, int[] values) {
    if (team.rank() == leaver) {
      return;
    }
    int sum =
        team.threads(0, 8)
            .reduce(
                Reducer.sumOfInts(),
                i -> team.lanes(0, 10).reduce(0, Integer::sum, k -> values[i + k]));
    team.sync();
    team.oncePerTeam(() -> values[0] = sum);
  }

  @Test
  void aFaultOrAMissingThreadEndsTheLaunch() {
    League league = League.of(1).teamSize(12).vectorLength(4);
    assertOutOfBounds(() -> KERNELS.leaves(league, -1, new int[16]), 16, 16);
    assertThat(faultOf(() -> KERNELS.leaves(league, 3, new int[17])).getCause())
        .hasMessageContaining("have returned");
    int[] ones = new int[17];
    Arrays.fill(ones, 1);
    KERNELS.leaves(league, -1, ones);
    assertThat(ones[0]).isEqualTo(80);
  }
}
