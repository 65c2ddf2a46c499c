package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.Double2;
import dev.warpbean.device.Float4;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.GridDim;
import dev.warpbean.device.Int4;
import dev.warpbean.device.Long2;
import dev.warpbean.device.Pipeline;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorTest extends OnDevice {
  private static final int BLOCK = 64;

  private final VectorTestKernels kernels = VectorTestKernels.on(DEVICE);

  @GpuKernel
  static void reverseEach(float[] f, int[] i, double[] d, long[][] l, int first) {
    for (int at = first + 4 * GlobalIdx.x();
        at + 4 <= f.length;
        at += 4 * GridDim.x() * BlockDim.x()) {
      Float4 floats = Float4.load(f, at);
      new Float4(floats.w(), floats.z(), floats.y(), floats.x()).store(f, at);
      Int4 ints = Int4.load(i, at);
      new Int4(ints.w(), ints.z(), ints.y(), ints.x()).store(i, at);
      Double2 doubles = Double2.load(d, at);
      new Double2(doubles.y(), doubles.x()).store(d, at);
      Long2 longs = Long2.load(l[1], at);
      new Long2(longs.y(), longs.x()).store(l[1], at);
    }
  }

  static void loadAndStore(int[] a, int from, int to) {
    Int4 loaded = Int4.load(a, from);
    loaded.store(a, to);
  }

  @GpuKernel
  static void move(int[] a, int from, int to) {
    loadAndStore(a, from, to);
  }

  @GpuKernel
  static void asRecords(Float4[] vectors, Float4 other) {
    Float4 next = Warp.shuffleXor(vectors[ThreadIdx.x()], 1);
    vectors[ThreadIdx.x()] = next;
    if (next.equals(other)) {
      System.out.println(next);
    }
  }

  /** Two tiles take turns. Each thread reads what the next one has copied. */
  @GpuKernel(block = BLOCK)
  static void rotateTiles(float[] in, double[] single, float[] out) {
    float[][] tiles = Shared.floats(2, 4 * BLOCK);
    double[] own = Shared.doubles(BLOCK);
    int t = ThreadIdx.x();
    Pipeline.copy(single, t, own, t);
    Pipeline.copy4(in, 4 * t, tiles[0], 4 * t);
    Pipeline.commit();
    for (int start = 0; start < out.length; start += 4 * BLOCK) {
      int tile = start / (4 * BLOCK) % 2;
      int next = start + 4 * BLOCK;
      if (next < out.length) {
        Pipeline.copy4(in, next + 4 * t, tiles[1 - tile], 4 * t);
      }
      Pipeline.commit();
      Pipeline.waitPrior(1);
      Block.sync();
      Float4 found = Float4.load(tiles[tile], (t + 1) % BLOCK * 4);
      new Float4(found.x(), found.y(), found.z(), (float) own[BLOCK - 1 - t])
          .store(out, start + 4 * t);
      Block.sync();
    }
  }

  @GpuKernel
  static void betweenAnyArrays(long[] a, int[] b, int groups) {
    long[] local = new long[2];
    Pipeline.copy2(a, 1, local, 0);
    Pipeline.copy(b, 0, b, 1);
    Pipeline.commit();
    Pipeline.waitPrior(groups);
    a[0] = local[0] + local[1];
  }

  @ParameterizedTest
  @CsvSource({"0, 0, 1000", "0, 1, 1000", "1, 0, 1000", "3, 1, 1001", "2, 2, 1003"})
  void anyIndexOfAnyViewWorks(int offset, int first, int length) {
    int[] start = IntStream.range(0, offset + length).toArray();
    float[] floats = new float[start.length];
    IntStream.of(start).forEach(i -> floats[i] = i);
    try (DeviceFloats f = DEVICE.copyOf(floats);
        DeviceInts i = DEVICE.copyOf(start);
        DeviceDoubles d = DEVICE.copyOf(IntStream.of(start).asDoubleStream().toArray());
        DeviceLongs l = DEVICE.copyOf(LongStream.range(-length, length).toArray())) {
      int end = offset + length;
      kernels.reverseEach(
          Launch.grid(2).block(33),
          f.slice(offset, end),
          i.slice(offset, end),
          d.slice(offset, end),
          l.reshape(2, length),
          first);
      int whole = (length - first) / 4 * 4;
      IntUnaryOperator fours =
          at -> at < first || at >= first + whole ? at : first + (at - first ^ 3);
      IntUnaryOperator twos =
          at -> fours.applyAsInt(at) == at || (at - first) % 4 > 1 ? at : first + (at - first ^ 1);
      int[] reversed = IntStream.range(-offset, length).map(fours).map(at -> at + offset).toArray();
      float[] found = f.toArray();
      assertThat(i.toArray()).isEqualTo(reversed);
      assertThat(IntStream.of(start).map(at -> (int) found[at]).toArray()).isEqualTo(reversed);
      assertThat(d.toArray())
          .isEqualTo(
              IntStream.range(-offset, length).map(twos).mapToDouble(at -> at + offset).toArray());
      assertThat(l.toArray())
          .isEqualTo(IntStream.range(-length, length).map(twos).asLongStream().toArray());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "8, 5, 0",
    "8, 0, 7",
    "8, -1, 0",
    "8, 0, -4",
    "8, 8, 0",
    "8, 2147483646, 0",
    "3, 0, 0",
    "0, 0, 0"
  })
  void aFaultNamesTheFirstBadElement(int length, int from, int to) {
    assertFailsLikeJava(
        () -> kernels.move(ONE, new int[length], from, to),
        () -> loadAndStore(new int[length], from, to));
  }

  @Test
  void vectorsAreRecordsLikeAnyOther() {
    Float4 first = new Float4(1, 2, 3, 4);
    Float4 second = new Float4(5, 6, 7, -0f);
    Float4[] vectors = {first, second};
    assertThat(printedBy(() -> kernels.asRecords(Launch.grid(1).block(2), vectors, second)))
        .isEqualTo(second + System.lineSeparator());
    assertThat(vectors).containsExactly(second, first);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void copiesArriveByTheirWait(int offset) {
    int length = 5 * 4 * BLOCK;
    float[] values = new float[offset + length];
    float[] expected = new float[length];
    for (int i = 0; i < length; i++) {
      int place = i % (4 * BLOCK);
      values[offset + i] = i;
      expected[i] = i % 4 == 3 ? BLOCK - 1 - (place >> 2) : i - place + (place + 4) % (4 * BLOCK);
    }
    try (DeviceFloats in = DEVICE.copyOf(values);
        DeviceDoubles single = DEVICE.copyOf(IntStream.range(0, BLOCK).asDoubleStream().toArray());
        DeviceFloats out = DEVICE.floats(length)) {
      kernels.rotateTiles(Launch.grid(1), in.slice(offset, offset + length), single, out);
      assertThat(out.toArray()).isEqualTo(expected);
    }
  }

  @Test
  void aCopyPastTheEndIsAFaultWhileOthersAreInFlight() {
    int length = 3 * 4 * BLOCK;
    assertOutOfBounds(
        () ->
            kernels.rotateTiles(
                Launch.grid(1), new float[length - 1], new double[BLOCK], new float[length]),
        length - 1,
        length - 1);
  }

  @Test
  void copiesWorkWithoutSharedMemoryToo() {
    long[] a = {0, 20, 22};
    int[] b = {7, 0};
    kernels.betweenAnyArrays(ONE, a, b, 0);
    assertThat(a[0]).isEqualTo(42);
    assertThat(b).containsExactly(7, 7);
    assertThat(faultOf(() -> kernels.betweenAnyArrays(ONE, a, b, 8)).getCause())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("Pipeline.waitPrior takes 0 to 7 groups");
  }

  @Test
  void theJvmShowsAMissingWait() {
    long[] a = {1, 20, 22};
    try (Device jvm = Device.jvm()) {
      VectorTestKernels.on(jvm).betweenAnyArrays(ONE, a, new int[2], 1);
    }
    assertThat(a[0]).isZero();
  }
}
