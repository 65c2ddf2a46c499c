package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuMap;
import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.algorithms.Order;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Stream;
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

class SortTest extends OnDevice {
  /** More than two of the largest tiles; and on a GPU, more than run at once. */
  private static final int LENGTH = DEVICE.isGpu() ? 300_001 : 17_001;

  private final Algorithms gpu = Algorithms.on(DEVICE);
  private final Temporaries room = DEVICE.defaultStream().temporaries();

  @AfterEach
  void closeArrays() {
    room.close();
  }

  /** Twelve bytes, which zeros or a mixture of two would not make. */
  record Checked(int value, int twice, int mark) {
    Checked {
      if (mark != 0 && twice != 2 * value) {
        throw new IllegalArgumentException("torn");
      }
    }
  }

  @GpuMap
  static Checked checked(@GpuMap.Index long index, int unused) {
    return new Checked((int) index, 2 * (int) index, 1);
  }

  @ParameterizedTest
  @EnumSource(Numbers.class)
  void everyTypeSortsAsJavaDoes(Numbers type) {
    for (int length : new int[] {0, 1, 2, LENGTH}) {
      DeviceArray<?> keys = type.random(room, length);
      List<Object> before = Numbers.listOf(keys);
      int[] descending = Numbers.order(before, Order.DESCENDING);
      try (DeviceInts indices = gpu.sortedIndices(keys, Order.DESCENDING)) {
        assertThat(indices.toArray()).isEqualTo(descending);
      }
      assertThat(Numbers.listOf(keys)).isEqualTo(before);
      gpu.sort(keys);
      assertThat(Numbers.listOf(keys))
          .isEqualTo(Numbers.at(before, Numbers.order(before, Order.ASCENDING)));
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOATS,LONGS", "LONGS,DOUBLES", "BYTES,INTS", "SHORTS,BYTES", "INTS,HALVES"})
  void valuesMoveWithTheirKeys(Numbers keyType, Numbers valueType) {
    DeviceArray<?> keys = keyType.random(room, 5003).slice(3, 5003);
    DeviceArray<?> values = valueType.random(room, 5001).slice(1, 5001);
    List<Object> before = Numbers.listOf(values);
    int[] order = Numbers.order(Numbers.listOf(keys), Order.ASCENDING);
    gpu.sort(keys, values);
    assertThat(Numbers.listOf(values)).isEqualTo(Numbers.at(before, order));
  }

  @Test
  void recordsMoveWhole() {
    DeviceInts keys = room.copyOf(IntStream.range(0, 9000).map(i -> i % 3).toArray());
    int[] order = Numbers.order(Numbers.listOf(keys), Order.DESCENDING);
    try (DeviceRecords<Checked> values = SortTestKernels.on(DEVICE).checked(keys)) {
      gpu.sort(keys, values, Order.DESCENDING);
      assertThat(Arrays.stream(values.toArray()).mapToInt(Checked::value).toArray())
          .isEqualTo(order);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "FLOATS,700,1",
    "BYTES,300,7",
    "DOUBLES,5,1000",
    "INTS,2,2048",
    "LONGS,3,2049",
    "HALVES,1,300",
    "INTS,0,5",
    "INTS,5,0"
  })
  void eachRowSortsByItself(Numbers type, int rows, int columns) {
    DeviceArray<?> keys = type.random(room, rows * columns).reshape(rows, columns);
    DeviceInts values =
        room.copyOf(IntStream.range(0, rows * columns).map(i -> i % columns).toArray())
            .reshape(rows, columns);
    List<Object> before = Numbers.listOf(keys);
    gpu.sortRows(keys, values, Order.DESCENDING);
    List<Object> after = Numbers.listOf(keys);
    int[][] moved = values.toArray2D();
    assertThat(moved).hasNumberOfRows(rows);
    for (int row = 0; row < rows; row++) {
      List<Object> own = before.subList(row * columns, (row + 1) * columns);
      assertThat(moved[row]).isEqualTo(Numbers.order(own, Order.DESCENDING));
      assertThat(after.subList(row * columns, (row + 1) * columns))
          .isEqualTo(Numbers.at(own, moved[row]));
    }
  }

  @Test
  void aGraphSortsWhatIsThereAtEachReplay() {
    try (Stream stream = DEVICE.newStream()) {
      DeviceInts keys = room.ints(3000);
      DeviceInts top = room.ints(3);
      DeviceInts median = room.ints(1);
      Algorithms own = Algorithms.on(stream);
      Graph graph =
          stream.capture(
              () -> {
                own.nthInto(median, keys, 1500);
                own.sort(keys);
                own.topIndicesInto(top, keys);
              });
      for (int seed = 0; seed < 2; seed++) {
        int[] values = new SplittableRandom(seed).ints(3000).toArray();
        keys.copyFrom(values);
        graph.replay();
        Arrays.sort(values);
        assertThat(keys.toArray()).isEqualTo(values);
        assertThat(median.toArray()).containsExactly(values[1500]);
        assertThat(top.toArray()).containsExactly(2999, 2998, 2997);
      }
    }
  }

  @Test
  void whatCannotBeSortedIsRefusedAndStaysAsItIs() {
    DeviceInts keys = room.copyOf(new int[] {3, 2, 1});
    assertThatThrownBy(() -> gpu.sort(room.booleans(3))).hasMessageContaining("has no order");
    assertThatThrownBy(() -> gpu.sort(keys, room.ints(2))).hasMessageContaining("same shape");
    assertThatThrownBy(() -> gpu.sort(keys, keys.slice(0, 3)))
        .hasMessageContaining("shares memory");
    try (Device other = Device.jvm();
        DeviceBytes foreign = other.bytes(3)) {
      assertThatThrownBy(() -> gpu.sort(keys, foreign)).hasMessageContaining("another device");
    }
    assertThat(keys.toArray()).containsExactly(3, 2, 1);
  }
}
