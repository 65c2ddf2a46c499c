package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.PrefixConsumer;
import dev.warpbean.device.Range;
import dev.warpbean.device.Reducer;
import dev.warpbean.device.Span;
import dev.warpbean.device.Team;
import dev.warpbean.runtime.League;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Every operation on every kind of range, for every kind of value, with the sizes of Kokkos's own
 * tests.
 */
class TeamRangeTest extends OnDevice {
  private static final TeamRangeTestKernels KERNELS = TeamRangeTestKernels.on(DEVICE);
  private static final int TEAMS = DEVICE.isGpu() ? 317 : 2;
  private static final int THREADS = 33;

  /** Each thread has this many cells in each output. */
  private static final int CELLS = 16;

  enum Sharing {
    THREADS_131,
    LANES_0_TO_13,
    LANES_4_TO_13,
    THREADS_AND_LANES_131
  }

  enum Operation {
    FOR_EACH,
    SUM,
    REDUCER,
    INCLUSIVE_SCAN,
    EXCLUSIVE_SCAN,
    BROADCAST
  }

  record One(int only) {}

  record Three(long count, double weight, short last) {}

  record Case(Sharing sharing, Operation operation) {
    boolean amongLanes() {
      return sharing == Sharing.LANES_0_TO_13 || sharing == Sharing.LANES_4_TO_13;
    }

    int begin() {
      return sharing == Sharing.LANES_4_TO_13 ? 4 : 0;
    }

    int end() {
      return amongLanes() ? 13 : 131;
    }
  }

  interface Total<T> {
    T of(Range range, IntFunction<T> values);
  }

  /** {@code other} is an operator that is not the sum; for records it does not commute. */
  record Kind<T>(
      IntFunction<T> make, BinaryOperator<T> add, T otherIdentity, BinaryOperator<T> other) {}

  static Kind<Integer> ints() {
    return new Kind<>(n -> n, Integer::sum, Integer.MIN_VALUE, Math::max);
  }

  static Kind<Long> longs() {
    return new Kind<>(n -> (long) n << 33, Long::sum, Long.MAX_VALUE, Math::min);
  }

  static Kind<Float> floats() {
    return new Kind<>(n -> n * 0.5f, Float::sum, Float.NEGATIVE_INFINITY, Math::max);
  }

  static Kind<Double> doubles() {
    return new Kind<>(n -> n * 0.25, Double::sum, Double.POSITIVE_INFINITY, Math::min);
  }

  static Kind<Complex> complexes() {
    return new Kind<>(
        n -> new Complex(n, 2 * n),
        (a, b) -> new Complex(a.re() + b.re(), a.im() + b.im()),
        new Complex(0, 0),
        (a, b) -> new Complex(a.re() + b.re(), b.im() == 0 ? a.im() : b.im()));
  }

  static Kind<One> ones() {
    return new Kind<>(
        One::new, (a, b) -> new One(a.only + b.only), new One(0), (a, b) -> a.only == 0 ? b : a);
  }

  static Kind<Three> threes() {
    return new Kind<>(
        n -> new Three(n, n / 8.0, (short) n),
        (a, b) -> new Three(a.count + b.count, a.weight + b.weight, (short) (a.last + b.last)),
        new Three(0, 0, (short) 0),
        (a, b) ->
            new Three(
                a.count + b.count, Math.max(a.weight, b.weight), b.last == 0 ? a.last : b.last));
  }

  @GpuKernel
  static void onInts(Team team, Case test, Span<Integer> cells, Span<Integer> totals) {
    withReducers(team, test, ints(), Reducer.sumOfInts(), Reducer.maxOfInts(), cells, totals);
  }

  @GpuKernel
  static void onLongs(Team team, Case test, Span<Long> cells, Span<Long> totals) {
    withReducers(team, test, longs(), Reducer.sumOfLongs(), Reducer.minOfLongs(), cells, totals);
  }

  @GpuKernel
  static void onFloats(Team team, Case test, Span<Float> cells, Span<Float> totals) {
    withReducers(team, test, floats(), Reducer.sumOfFloats(), Reducer.maxOfFloats(), cells, totals);
  }

  @GpuKernel
  static void onDoubles(Team team, Case test, Span<Double> cells, Span<Double> totals) {
    withReducers(
        team, test, doubles(), Reducer.sumOfDoubles(), Reducer.minOfDoubles(), cells, totals);
  }

  @GpuKernel
  static void onComplexes(Team team, Case test, Span<Complex> cells, Span<Complex> totals) {
    withOperators(team, test, complexes(), cells, totals);
  }

  @GpuKernel
  static void onOnes(Team team, Case test, Span<One> cells, Span<One> totals) {
    withOperators(team, test, ones(), cells, totals);
  }

  @GpuKernel
  static void onThrees(Team team, Case test, Span<Three> cells, Span<Three> totals) {
    withOperators(team, test, threes(), cells, totals);
  }

  static <T> void withReducers(
      Team team,
      Case test,
      Kind<T> kind,
      Reducer<T> sum,
      Reducer<T> other,
      Span<T> cells,
      Span<T> totals) {
    share(
        team,
        test,
        kind,
        (range, values) -> range.reduce(test.operation == Operation.SUM ? sum : other, values),
        cells,
        totals);
  }

  static <T> void withOperators(Team team, Case test, Kind<T> kind, Span<T> cells, Span<T> totals) {
    share(
        team,
        test,
        kind,
        (range, values) ->
            test.operation == Operation.SUM
                ? range.reduce(kind.make.apply(0), kind.add, values)
                : range.reduce(kind.otherIdentity, kind.other, values),
        cells,
        totals);
  }

  static <T> void share(
      Team team, Case test, Kind<T> kind, Total<T> reduction, Span<T> cells, Span<T> totals) {
    int thread = team.leagueRank() * team.size() + team.rank();
    int group = test.amongLanes() ? thread : thread - team.rank();
    IntFunction<T> values = i -> kind.make.apply(number(group, i));
    PrefixConsumer<T> store =
        (i, value) ->
            cells.set(
                (long) group * CELLS + i,
                kind.add.apply(cells.get((long) group * CELLS + i), value));
    T total;
    if (test.operation == Operation.BROADCAST) {
      Supplier<T> once =
          () -> {
            store.accept(0, values.apply(team.lane()));
            return kind.make.apply(number(thread, team.lane()));
          };
      total = test.amongLanes() ? team.broadcastToLanes(once) : team.broadcastToTeam(once);
    } else if (test.amongLanes()) {
      total =
          operate(
              team.lanes(test.begin(), test.end()), test.operation, kind, reduction, values, store);
    } else if (test.sharing == Sharing.THREADS_131) {
      total =
          operate(
              team.threads(test.begin(), test.end()),
              test.operation,
              kind,
              reduction,
              values,
              (i, value) -> team.oncePerThread(() -> store.accept(i, value)));
    } else {
      total =
          operate(
              team.threadsAndLanes(test.begin(), test.end()),
              test.operation,
              kind,
              reduction,
              values,
              store);
    }
    totals.set((long) thread * CELLS + team.lane(), total);
  }

  static <T> T operate(
      Range range,
      Operation operation,
      Kind<T> kind,
      Total<T> reduction,
      IntFunction<T> values,
      PrefixConsumer<T> store) {
    T zero = kind.make.apply(0);
    if (operation == Operation.FOR_EACH) {
      range.forEach(i -> store.accept(i, values.apply(i)));
      return zero;
    } else if (operation == Operation.INCLUSIVE_SCAN) {
      return range.inclusiveScan(zero, kind.add, values, store);
    } else if (operation == Operation.EXCLUSIVE_SCAN) {
      return range.exclusiveScan(kind.otherIdentity, kind.other, values, store);
    }
    return reduction.of(range, values);
  }

  /** Small and positive, so that float sums are exact in any order. */
  static int number(int group, int index) {
    return 1 + (group * 7 + index * 13) % 101;
  }

  private interface Launcher<A> {
    void launch(League league, Case test, A cells, A totals);
  }

  @TestFactory
  List<DynamicTest> everyCombination() {
    List<DynamicTest> tests = new ArrayList<>();
    this.<Integer, int[]>add(tests, "int", ints(), int.class, KERNELS::onInts);
    this.<Long, long[]>add(tests, "long", longs(), long.class, KERNELS::onLongs);
    this.<Float, float[]>add(tests, "float", floats(), float.class, KERNELS::onFloats);
    this.<Double, double[]>add(tests, "double", doubles(), double.class, KERNELS::onDoubles);
    this.<Complex, Complex[]>add(
        tests, "Complex", complexes(), Complex.class, KERNELS::onComplexes);
    this.<One, One[]>add(tests, "One", ones(), One.class, KERNELS::onOnes);
    this.<Three, Three[]>add(tests, "Three", threes(), Three.class, KERNELS::onThrees);
    return tests;
  }

  private <T, A> void add(
      List<DynamicTest> tests, String name, Kind<T> kind, Class<?> element, Launcher<A> launcher) {
    for (int lanes : new int[] {1, 8}) {
      for (Sharing sharing : Sharing.values()) {
        for (Operation operation : Operation.values()) {
          Case test = new Case(sharing, operation);
          tests.add(
              dynamicTest(
                  name + ", " + lanes + " lanes, " + test,
                  () -> check(test, lanes, kind, element, launcher)));
        }
      }
    }
  }

  private static <T, A> void check(
      Case test, int lanes, Kind<T> kind, Class<?> element, Launcher<A> launcher) {
    T zero = kind.make.apply(0);
    List<T> cells = new ArrayList<>(Collections.nCopies(TEAMS * THREADS * CELLS, zero));
    List<T> totals = new ArrayList<>(cells);
    A actualCells = asArray(cells, element);
    A actualTotals = asArray(totals, element);
    launcher.launch(
        League.of(TEAMS).teamSize(THREADS).vectorLength(lanes), test, actualCells, actualTotals);
    int threadsInGroup = test.amongLanes() ? 1 : THREADS;
    for (int group = 0; group < TEAMS * THREADS; group += threadsInGroup) {
      T total = inPlainJava(test, kind, group, cells.subList(group * CELLS, cells.size()));
      for (int thread = group; thread < group + threadsInGroup; thread++) {
        Collections.fill(totals.subList(thread * CELLS, thread * CELLS + lanes), total);
      }
    }
    assertThat(actualCells).isEqualTo(asArray(cells, element));
    assertThat(actualTotals).isEqualTo(asArray(totals, element));
  }

  private static <T> T inPlainJava(Case test, Kind<T> kind, int group, List<T> cells) {
    if (test.operation == Operation.BROADCAST) {
      cells.set(0, kind.make.apply(number(group, 0)));
      return cells.get(0);
    }
    boolean adds =
        test.operation != Operation.REDUCER && test.operation != Operation.EXCLUSIVE_SCAN;
    T total = adds ? kind.make.apply(0) : kind.otherIdentity;
    for (int i = test.begin(); i < test.end(); i++) {
      T value = kind.make.apply(number(group, i));
      T next = (adds ? kind.add : kind.other).apply(total, value);
      switch (test.operation) {
        case FOR_EACH -> cells.set(i, value);
        case INCLUSIVE_SCAN -> cells.set(i, next);
        case EXCLUSIVE_SCAN -> cells.set(i, total);
        default -> {}
      }
      total = test.operation == Operation.FOR_EACH ? total : next;
    }
    return total;
  }

  @SuppressWarnings({
    "unchecked",
    "TypeParameterUnusedInFormals"
  }) // Each caller names the array of its element.
  private static <A> A asArray(List<?> values, Class<?> element) {
    Object array = Array.newInstance(element, values.size());
    for (int i = 0; i < values.size(); i++) {
      Array.set(array, i, values.get(i));
    }
    return (A) array;
  }
}
