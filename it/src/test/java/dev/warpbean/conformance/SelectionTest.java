package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.algorithms.Groups;
import dev.warpbean.algorithms.Order;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Temporaries;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest extends OnDevice {
  private static final int LENGTH = DEVICE.isGpu() ? 300_001 : 9_001;

  private final Algorithms gpu = Algorithms.on(DEVICE);
  private final Temporaries room = DEVICE.defaultStream().temporaries();

  @AfterEach
  void closeArrays() {
    room.close();
  }

  private <A> Object nth(DeviceArray<A> keys, long index) {
    DeviceArray<A> result = room.like(keys, 1);
    gpu.nthInto(result, keys, index);
    return Numbers.listOf(result).get(0);
  }

  @ParameterizedTest
  @EnumSource(Numbers.class)
  void nthAndTopAgreeWithASort(Numbers type) {
    DeviceArray<?> keys = type.random(room, LENGTH);
    List<Object> values = Numbers.listOf(keys);
    int[] ascending = Numbers.order(values, Order.ASCENDING);
    for (int index : new int[] {0, LENGTH / 5, LENGTH / 2, LENGTH - 1}) {
      assertThat(nth(keys, index)).isEqualTo(values.get(ascending[index]));
    }
    int[] descending = Numbers.order(values, Order.DESCENDING);
    for (int count : new int[] {0, 1, 128, 129}) {
      try (DeviceInts top = gpu.topIndices(keys, count)) {
        assertThat(top.toArray()).isEqualTo(Arrays.copyOf(descending, count));
      }
    }
  }

  @Test
  void nthTakesKeysThatShareMostBits() {
    for (long bound : new long[] {1, 3, 5000, 1L << 40}) {
      long[] values = new SplittableRandom(bound).longs(LENGTH, -bound, bound).toArray();
      long found = gpu.nth(room.copyOf(values), LENGTH / 3);
      Arrays.sort(values);
      assertThat(found).isEqualTo(values[LENGTH / 3]);
    }
    assertThatThrownBy(() -> gpu.nth(room.floats(0), 0))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @ParameterizedTest
  @CsvSource({"40,9,9", "3,257,100", "2,4099,10", "2,3000,200"})
  void eachRowHasItsOwnTop(int rows, int columns, int count) {
    DeviceArray<?> keys = Numbers.FLOATS.random(room, rows * columns).reshape(rows, columns);
    try (DeviceInts top = gpu.topIndicesOfRows(keys, count)) {
      for (int row = 0; row < rows; row++) {
        assertThat(top.toArray2D()[row])
            .isEqualTo(
                Arrays.copyOf(
                    Numbers.order(Numbers.listOf(keys.slice(row, row + 1)), Order.DESCENDING),
                    count));
      }
    }
    assertThatThrownBy(() -> gpu.topIndicesOfRows(keys, columns + 1))
        .hasMessageContaining("Cannot take the top");
  }

  @ParameterizedTest
  @CsvSource({"BYTES,1", "HALVES,2", "INTS,2", "DOUBLES,3000"})
  void aFilterKeepsTheOrder(Numbers type, int oneIn) {
    for (int length : new int[] {0, 33, LENGTH}) {
      SplittableRandom random = new SplittableRandom(1);
      boolean[] mask = new boolean[length + 1];
      int[] kept = IntStream.range(0, length).filter(i -> random.nextInt(oneIn) == 0).toArray();
      Arrays.stream(kept).forEach(i -> mask[i + 1] = true);
      DeviceArray<?> values = type.random(room, length);
      try (DeviceArray<?> result = gpu.filter(values, room.copyOf(mask).slice(1, length + 1))) {
        assertThat(Numbers.listOf(result)).isEqualTo(Numbers.at(Numbers.listOf(values), kept));
      }
    }
  }

  @Test
  void recordsAreFilteredGatheredAndScattered() {
    try (DeviceRecords<SortTest.Checked> values = SortTestKernels.on(DEVICE).checked(room.ints(4));
        DeviceRecords<SortTest.Checked> kept =
            gpu.filter(values, room.copyOf(new boolean[] {false, true, false, true}));
        DeviceRecords<SortTest.Checked> gathered =
            gpu.gather(values, room.copyOf(new int[] {3, 3, 0, 2, 1}))) {
      assertThat(kept.toArray()).extracting(SortTest.Checked::value).containsExactly(1, 3);
      assertThat(gathered.toArray())
          .extracting(SortTest.Checked::value)
          .containsExactly(3, 3, 0, 2, 1);
      gpu.scatter(gathered, room.copyOf(new int[] {4, 0, 0, 0}).slice(0, 3), values.slice(0, 3));
      assertThat(gathered.toArray())
          .extracting(SortTest.Checked::value)
          .containsExactly(2, 3, 0, 2, 0);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1, 4})
  void aBadIndexOrBinIsAFault(int bad) {
    DeviceInts indices = room.copyOf(new int[] {0, bad});
    List<Runnable> calls =
        List.of(
            () -> gpu.gatherInto(room.longs(2), room.longs(4), indices),
            () -> gpu.scatter(room.longs(4), indices, room.longs(2)),
            () -> gpu.histogramInto(room.longs(4), indices));
    for (Runnable call : calls) {
      call.run();
      assertThat(faultOf(DEVICE.defaultStream()::synchronize).getCause())
          .hasMessage("Index %d out of bounds for length 4", bad);
    }
  }

  @Test
  void aSearchAnswersAsJavaDoes() {
    double[] sorted = {Double.NEGATIVE_INFINITY, -1, -0.0, 0.0, 2, Double.NaN};
    double[] keys = {-2, -1, 0.0, -0.0, 1, Double.POSITIVE_INFINITY, Double.longBitsToDouble(-1)};
    try (DeviceInts found = gpu.binarySearch(room.copyOf(sorted), room.copyOf(keys));
        DeviceInts first =
            gpu.binarySearch(
                room.copyOf(new short[] {-5, 7, 7, 7}), room.copyOf(new short[] {7, 8}));
        DeviceInts none = gpu.binarySearch(room.ints(0), room.copyOf(new int[] {1}))) {
      assertThat(found.toArray())
          .isEqualTo(
              Arrays.stream(keys).mapToInt(key -> Arrays.binarySearch(sorted, key)).toArray());
      assertThat(first.toArray()).containsExactly(1, -5);
      assertThat(none.toArray()).containsExactly(-1);
    }
  }

  @Test
  @SuppressWarnings("unchecked") // As a program might after Npy.read.
  void arraysOfTwoTypesAreRefused() {
    DeviceArray<int[]> floats = (DeviceArray<int[]>) (DeviceArray<?>) room.floats(1);
    assertThatThrownBy(() -> gpu.binarySearch(floats, room.ints(1)))
        .hasMessageContaining("same type");
    assertThatThrownBy(() -> gpu.nthInto(room.ints(1), floats, 0))
        .hasMessageContaining("same type");
  }

  @Test
  void histogramsCount() {
    int[] bins = new SplittableRandom(1).ints(LENGTH, 0, 10_000).toArray();
    long[] expected = new long[10_000];
    Arrays.stream(bins).forEach(bin -> expected[bin]++);
    try (DeviceLongs counts = gpu.histogram(room.copyOf(bins), expected.length);
        DeviceLongs floats =
            gpu.histogram(room.copyOf(new float[] {-2, -1, -0.1f, 0, 2, Float.NaN, 3}), -1, 2, 3);
        DeviceLongs doubles = gpu.histogram(room.copyOf(new double[] {0.5, 0.49, 1}), 0, 1, 2)) {
      assertThat(counts.toArray()).isEqualTo(expected);
      assertThat(floats.toArray()).containsExactly(2, 1, 1);
      assertThat(doubles.toArray()).containsExactly(1, 2);
    }
  }

  @Test
  void groupsAreNumberedInOrder() {
    try (Groups<DeviceLongs> longs =
            gpu.groups(room.copyOf(new long[] {7, Long.MIN_VALUE, 7, 1L << 40}));
        Groups<DeviceInts> ints = gpu.groups(room.copyOf(new int[][] {{5, -5}, {5, 5}}));
        Groups<DeviceInts> none = gpu.groups(room.ints(0))) {
      assertThat(longs.distinct().toArray()).containsExactly(Long.MIN_VALUE, 7, 1L << 40);
      assertThat(longs.numbers().toArray()).containsExactly(1, 0, 1, 2);
      assertThat(ints.numbers().toArray2D()).isEqualTo(new int[][] {{1, 0}, {1, 1}});
      assertThat(none.count()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"1,1,1", "130,70,33", "3,17,260"})
  void matricesOfAnyShapeMultiply(int rows, int inner, int columns) {
    float[][] a = Matrices.whole(rows, inner, 1);
    float[][] b = Matrices.whole(inner, columns, 2);
    try (DeviceFloats floats = gpu.matmul(room.copyOf(a), room.copyOf(b));
        DeviceFloats halves =
            gpu.matmul(room.copyOf(Matrices.halves(a)), room.copyOf(Matrices.halves(b)));
        DeviceFloats bfloat16s =
            gpu.matmul(room.copyOf(Matrices.bfloat16s(a)), room.copyOf(Matrices.bfloat16s(b)));
        DeviceFloats empty = gpu.matmul(room.floats(2, 0), room.floats(0, 2))) {
      for (DeviceFloats product : List.of(floats, halves, bfloat16s)) {
        assertThat(product.toArray2D()).isEqualTo(Matrices.product(a, b));
      }
      assertThat(empty.toArray()).containsExactly(0, 0, 0, 0);
    }
    assertThatThrownBy(() -> gpu.matmul(room.floats(2, 3), room.floats(2, 3)))
        .hasMessageContaining("[m, k] and [k, n]");
  }
}
