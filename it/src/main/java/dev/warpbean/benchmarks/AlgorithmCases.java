package dev.warpbean.benchmarks;

import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.algorithms.Order;
import dev.warpbean.benchmarks.Results.Label;
import dev.warpbean.examples.Tpch;
import dev.warpbean.examples.TpchKernels;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBooleans;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Stream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Sets the algorithms library and grouped reductions against CUB, cuRAND and PyTorch. */
final class AlgorithmCases {
  private static final int LENGTH = 1 << 27;
  private static final int MILLION = 1_000_000;
  private static final int ROWS = 60 * MILLION;
  private static final long SCRATCH_BYTES = 5L << 30;

  private final Contest contest;
  private final Stream stream;
  private final Algorithms gpu;
  private final AlgorithmWorkloadsKernels kernels;
  private long seed;

  AlgorithmCases(Contest contest) {
    this.contest = contest;
    this.stream = contest.stream;
    this.gpu = Algorithms.on(stream);
    this.kernels = AlgorithmWorkloadsKernels.on(stream);
  }

  void sorts() {
    long scratch = scratch();
    DeviceInts values = contest.keep(stream.ints(LENGTH));
    gpu.fillUniform(values, 0, Integer.MAX_VALUE, 0, 1);
    for (String kind : List.of("random", "sorted", "equal", "16 distinct")) {
      try (Contest own = new Contest(stream, contest.results)) {
        AlgorithmCases cases = new AlgorithmCases(own);
        long bound = kind.equals("equal") ? 1 : kind.equals("16 distinct") ? 16 : Long.MAX_VALUE;
        DeviceInts ints =
            cases.ints(
                bound > 16 ? Integer.MIN_VALUE : 0,
                (int) Math.min(bound, Integer.MAX_VALUE),
                LENGTH);
        DeviceLongs longs = cases.longs(bound > 16 ? Long.MIN_VALUE : 0, bound, LENGTH);
        if (kind.equals("sorted")) {
          gpu.sort(ints);
          gpu.sort(longs);
        }
        cases.sort("sort ints", kind, scratch, List.of(ints));
        cases.sort("sort longs", kind, scratch, List.of(longs));
        cases.sort("sort int pairs", kind, scratch, List.of(ints, values));
      }
    }
    DeviceFloats floats = contest.keep(stream.floats(LENGTH));
    gpu.fillUniform(floats, 0, 2);
    sort("sort floats", "random", scratch, List.of(floats));
  }

  /** Ours is in place, so an untimed copy restores its input. */
  private void sort(String name, String kind, long scratch, List<DeviceArray<?>> inputs) {
    List<DeviceArray<?>> ours = inputs.stream().<DeviceArray<?>>map(this::like).toList();
    List<DeviceArray<?>> theirs = inputs.stream().<DeviceArray<?>>map(this::like).toList();
    boolean pairs = inputs.size() == 2;
    long[] at = {
      stream.handle(),
      inputs.get(0).address(stream),
      theirs.get(0).address(stream),
      pairs ? inputs.get(1).address(stream) : 0,
      pairs ? theirs.get(1).address(stream) : 0
    };
    Runnable cub =
        () ->
            Baselines.check(
                Baselines.sort(
                    at[0],
                    at[1],
                    at[2],
                    at[3],
                    at[4],
                    inputs.get(0).elementBytes(),
                    inputs.get(0) instanceof DeviceFloats,
                    LENGTH,
                    scratch,
                    SCRATCH_BYTES));
    Runnable restore =
        () ->
            IntStream.range(0, inputs.size())
                .forEach(i -> stream.copy(asLongs(inputs.get(i)), asLongs(ours.get(i))));
    Runnable sort = pairs ? () -> gpu.sort(ours.get(0), ours.get(1)) : () -> gpu.sort(ours.get(0));
    contest.timeAfter(
        Group.ALGORITHMS, new Label(name, "2^27, " + kind), restore, sort, "CUB", cub);
    IntStream.range(0, inputs.size()).forEach(i -> requireSame(name, ours.get(i), theirs.get(i)));
  }

  void selections() {
    long scratch = scratch();
    DeviceInts x = ints(0, Integer.MAX_VALUE, LENGTH);
    DeviceBooleans mask = contest.keep(kernels.isOdd(x));
    DeviceInts kept = like(x);
    DeviceInts count = contest.keep(stream.ints(1));
    long[] at = {
      stream.handle(),
      x.address(stream),
      mask.address(stream),
      kept.address(stream),
      count.address(stream)
    };
    Runnable filter = Contest.warmedUp(() -> gpu.filter(x, mask).close());
    contest.timeOnly(
        Group.ALGORITHMS,
        new Label("filter", "2^27 ints, half kept"),
        filter,
        "CUB",
        () ->
            Baselines.check(
                Baselines.flagged(
                    at[0], at[1], at[2], at[3], at[4], LENGTH, scratch, SCRATCH_BYTES)));
    requireSame("filter", contest.keep(gpu.filter(x, mask)), kept.slice(0, count.toArray()[0]));

    DeviceFloats floats = contest.keep(stream.floats(LENGTH));
    long address = floats.address(stream);
    contest.timeOnly(
        Group.ALGORITHMS,
        new Label("uniform floats", "2^27"),
        Contest.warmedUp(() -> gpu.fillUniform(floats, 1, 0)),
        "cuRAND's Philox",
        () -> Baselines.check(Baselines.uniform(at[0], address, LENGTH)));
    gpu.fillUniform(floats, 1, 0);
    DeviceDoubles doubles = contest.keep(stream.doubles(LENGTH));
    gpu.fillNormal(doubles, 1, 0);
    DeviceLongs total = contest.keep(stream.longs(1));
    nth("uniform floats", floats, () -> kernels.addLongsInto(total, 0, asLongs(floats)));
    nth("normal doubles", doubles, () -> kernels.addLongsInto(total, 0, asLongs(doubles)));
  }

  private <A> void nth(String kind, DeviceArray<A> keys, Runnable sum) {
    DeviceArray<A> median = contest.keep(stream.like(keys, 1));
    contest.timeOnly(
        Group.WITHIN_READS,
        new Label("nth", "2^27 " + kind),
        Contest.warmedUp(() -> gpu.nthInto(median, keys, LENGTH / 2)),
        "a sum",
        sum);
    gpu.sort(keys);
    requireSame("nth", median, keys.slice(LENGTH / 2, LENGTH / 2 + 1));
  }

  void tops(Torch torch) {
    DeviceFloats scores = contest.keep(stream.floats(MILLION));
    gpu.fillNormal(scores, 1, 0);
    DeviceInts order = contest.keep(gpu.sortedIndices(scores, Order.DESCENDING));
    for (int count : List.of(10, 100)) {
      contest.timeAgainst(
          Group.ALGORITHMS,
          new Label("top " + count, "a million floats"),
          Contest.warmedUp(() -> gpu.topIndices(scores, count).close()),
          "PyTorch",
          torch.rival("top", List.of(MILLION, count)));
      requireSame("top", contest.keep(gpu.topIndices(scores, count)), order.slice(0, count));
    }
  }

  void millionGroups() {
    long scratch = scratch();
    DeviceInts groups = ints(0, MILLION, LENGTH);
    DeviceInts values = ints(0, Integer.MAX_VALUE, LENGTH);
    DeviceLongs wide = longs(0, Long.MAX_VALUE, LENGTH);
    DeviceInts sums = contest.keep(stream.ints(MILLION));
    DeviceLongs wideSums = contest.keep(stream.longs(MILLION));
    groupSums(
        "ints",
        groups,
        values,
        sums,
        scratch,
        () -> kernels.addByGroupInto(sums, MILLION, groups, 0, values));
    groupSums(
        "longs",
        groups,
        wide,
        wideSums,
        scratch,
        () -> kernels.addLongsByGroupInto(wideSums, MILLION, groups, 0, wide));
  }

  private void groupSums(
      String kind,
      DeviceInts groups,
      DeviceArray<?> values,
      DeviceArray<?> sums,
      long scratch,
      Runnable ours) {
    DeviceArray<?> theirs = like(sums);
    long[] at = {
      stream.handle(), groups.address(stream), values.address(stream), theirs.address(stream)
    };
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(MILLION);
    contest.timeOnly(
        Group.ALGORITHMS,
        new Label("sums of a million groups", "2^27 " + kind),
        ours,
        "CUB's sort and reduce-by-key",
        () ->
            Baselines.check(
                Baselines.groupSums(
                    at[0],
                    at[1],
                    at[2],
                    at[3],
                    values.elementBytes(),
                    bits,
                    LENGTH,
                    scratch,
                    SCRATCH_BYTES)));
    requireSame("The groups' sums", sums, theirs);
  }

  /** The time includes making the group numbers from their two columns. */
  void query() {
    TpchKernels tpch = TpchKernels.on(stream);
    DeviceBytes flag =
        contest.keep(kernels.letter(ints(0, 3, ROWS), (byte) 'A', (byte) 'N', (byte) 'R'));
    DeviceBytes status =
        contest.keep(kernels.letter(ints(0, 2, ROWS), (byte) 'F', (byte) 'O', (byte) 'O'));
    DeviceInts shipped = ints(8036, 10_562, ROWS);
    DeviceLongs quantity = longs(100, 5001, ROWS);
    DeviceLongs price = longs(90_000, 10_000_000, ROWS);
    DeviceLongs discount = longs(0, 11, ROWS);
    DeviceLongs tax = longs(0, 9, ROWS);
    DeviceBytes noNulls = contest.keep(stream.bytes(0));
    DeviceInts groups = like(shipped);
    Supplier<DeviceRecords<Tpch.Totals>> query =
        () -> {
          tpch.groupInto(groups, flag, status);
          return tpch.mergeOfSummaryByGroup(
              Tpch.GROUPS,
              groups,
              Tpch.Totals.ZERO,
              shipped,
              quantity,
              price,
              discount,
              tax,
              noNulls,
              noNulls);
        };
    long bytes =
        List.of(flag, status, shipped, quantity, price, discount, tax).stream()
            .mapToLong(column -> column.length() * column.elementBytes())
            .sum();
    DeviceLongs asMany = longs(0, Long.MAX_VALUE, (int) (bytes / Long.BYTES));
    DeviceLongs total = contest.keep(stream.longs(1));
    contest.timeOnly(
        Group.WITHIN_READS,
        new Label("TPC-H Q1", "60 million rows"),
        () -> query.get().close(),
        "a sum of as many bytes",
        () -> kernels.addLongsInto(total, 0, asMany));
    Tpch.Totals all =
        Arrays.stream(contest.keep(query.get()).toArray()).reduce(Tpch.Totals.ZERO, Tpch::merge);
    if (!all.equals(
        tpch.mergeOfSummary(
            Tpch.Totals.ZERO, shipped, quantity, price, discount, tax, noNulls, noNulls))) {
      throw new IllegalStateException("The groups of Q1 do not add up to the total.");
    }
  }

  private void requireSame(String name, DeviceArray<?> ours, DeviceArray<?> theirs) {
    boolean same =
        ours.length() == LENGTH
            ? kernels.addLongsOfDiffers(0, asLongs(ours), asLongs(theirs)) == 0
            : Objects.deepEquals(ours.toArray(), theirs.toArray());
    if (!same) {
      throw new IllegalStateException(name + ": the result differs from the rival's.");
    }
  }

  private static DeviceLongs asLongs(DeviceArray<?> array) {
    return array.reinterpret().longs(array.length() * array.elementBytes() / Long.BYTES);
  }

  private long scratch() {
    return contest.keep(stream.bytes(SCRATCH_BYTES)).address(stream);
  }

  private <T extends DeviceArray<?>> T like(T array) {
    return contest.keep(stream.like(array, array.shape()));
  }

  private DeviceInts ints(int origin, int bound, int length) {
    DeviceInts array = contest.keep(stream.ints(length));
    gpu.fillUniform(array, origin, bound, ++seed, 0);
    return array;
  }

  private DeviceLongs longs(long origin, long bound, int length) {
    DeviceLongs array = contest.keep(stream.longs(length));
    gpu.fillUniform(array, origin, bound, ++seed, 0);
    return array;
  }
}
