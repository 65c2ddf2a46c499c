package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Temporaries;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupedReductionTest extends OnDevice {
  private final GroupedReductionTestKernels kernels = GroupedReductionTestKernels.on(DEVICE);

  private final Temporaries room = DEVICE.defaultStream().temporaries();

  @AfterEach
  void closeArrays() {
    room.close();
  }

  /** A polynomial hash, which is associative and does not commute. */
  record Hash(long value, long scale, int length) {}

  @GpuReduce(grouped = true)
  static Hash then(Hash a, Hash b) {
    return new Hash(a.value * b.scale + b.value, a.scale * b.scale, a.length + b.length);
  }

  @GpuMap(reducedBy = "then")
  static Hash letter(int x, int divisor) {
    return new Hash(x / divisor, 31, 1);
  }

  @GpuReduce(grouped = true)
  static float add(float a, float b) {
    return a + b;
  }

  /** A quarter are in the last group, so that some batches and windows are crowded. */
  private static int[] groups(int length, int groupCount) {
    SplittableRandom random = new SplittableRandom(length);
    return IntStream.range(0, length)
        .map(i -> random.nextInt(4) == 0 ? groupCount - 1 : random.nextInt(groupCount))
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({"0,0", "0,3", "0,5000", "1,1", "40001,6", "9000,512", "20000,513", "30000,140000"})
  void eachGroupIsCombinedInOrderAfterOneIdentity(int length, int groupCount) {
    int[] groups = groups(length, groupCount);
    int[] x = new SplittableRandom(1).ints(length).toArray();
    Hash start = new Hash(7, 3, 100);
    Hash[] expected = new Hash[groupCount];
    Arrays.fill(expected, start);
    for (int i = 0; i < length; i++) {
      expected[groups[i]] = then(expected[groups[i]], letter(x[i], 3));
    }
    try (DeviceRecords<Hash> letters = kernels.letter(room.copyOf(x), 3);
        DeviceRecords<Hash> plain =
            kernels.thenByGroup(groupCount, room.copyOf(groups), start, letters);
        DeviceRecords<Hash> fused =
            kernels.thenOfLetterByGroup(
                groupCount, room.copyOf(groups), start, room.copyOf(x), 3)) {
      assertThat(plain.toArray()).isEqualTo(expected);
      assertThat(fused.toArray()).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 4096, 9000, 1_100_000})
  void floatsHaveTheSameBitsOnEveryDevice(int groupCount) {
    int[] groups = groups(DEVICE.isGpu() ? 3_000_000 : 70_000, groupCount);
    float[] x = Matrices.rough(1, groups.length, 1)[0];
    double[] exact = new double[groupCount];
    for (int i = 0; i < x.length; i++) {
      exact[groups[i]] += x[i];
    }
    float[] here = sums(DEVICE, groupCount, groups, x);
    assertThat(
            IntStream.range(0, groupCount)
                .mapToDouble(i -> Math.abs(here[i] - exact[i]))
                .max()
                .orElseThrow())
        .isLessThan(0.1);
    try (Device jvm = Device.jvm()) {
      assertThat(here).isEqualTo(sums(jvm, groupCount, groups, x));
    }
  }

  private static float[] sums(Device device, int groupCount, int[] groups, float[] x) {
    try (Temporaries own = device.defaultStream().temporaries()) {
      DeviceFloats sums = own.floats(groupCount);
      DeviceInts numbers = own.copyOf(groups);
      DeviceFloats values = own.copyOf(x);
      GroupedReductionTestKernels kernels = GroupedReductionTestKernels.on(device);
      try (Graph graph =
          device
              .defaultStream()
              .capture(() -> kernels.addByGroupInto(sums, groupCount, numbers, 0f, values))) {
        graph.replay();
        return sums.toArray();
      }
    }
  }

  @Test
  void operandsAreSpreadOverTheGroupsShape() {
    DeviceInts groups = room.copyOf(new int[][] {{0, 1, 0}, {1, 1, 0}});
    try (DeviceRecords<Hash> totals =
        kernels.thenOfLetterByGroup(
            2, groups, new Hash(0, 1, 0), room.copyOf(new int[] {1, 2, 3}), 1)) {
      assertThat(totals.toArray())
          .extracting(Hash::value)
          .containsExactly((31 + 3) * 31 + 3L, (2 * 31 + 1) * 31 + 2L);
    }
    assertThatThrownBy(() -> kernels.addByGroup(2, groups, 0f, room.floats(5)))
        .hasMessageContaining("their groups have shape");
    assertThatThrownBy(() -> kernels.addByGroup(-1, groups, 0f, room.floats(2, 3)))
        .hasMessageContaining("number of groups");
  }

  @ParameterizedTest
  @CsvSource({"4,4", "4,-1", "0,0", "9000,9000", "9000,-2147483648"})
  void aGroupOutOfRangeIsAFault(int groupCount, int bad) {
    int[] groups = new int[groupCount == 0 ? 1 : 5000];
    groups[groups.length - 1] = bad;
    kernels.addByGroupInto(
        room.floats(groupCount), groupCount, room.copyOf(groups), 0f, room.floats(groups.length));
    KernelException fault = faultOf(DEVICE.defaultStream()::synchronize);
    assertThat(fault).hasMessageContaining("element " + (groups.length - 1));
    assertThat(fault.getCause())
        .isExactlyInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("Index %d out of bounds for length %d", bad, groupCount);
    DEVICE.defaultStream().synchronize();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 9000})
  void aFaultInTheMapIsTheOnlyOne(int groupCount) {
    DeviceInts zeros = room.copyOf(new int[100]);
    kernels.thenOfLetterByGroup(groupCount, zeros, new Hash(0, 1, 0), 1, zeros).close();
    assertThat(faultOf(DEVICE.defaultStream()::synchronize))
        .hasCauseInstanceOf(ArithmeticException.class);
    DEVICE.defaultStream().synchronize();
  }
}
