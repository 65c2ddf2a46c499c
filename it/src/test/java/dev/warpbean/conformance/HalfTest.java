package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.Unroll;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.BFloat16x8;
import dev.warpbean.device.Block;
import dev.warpbean.device.Half;
import dev.warpbean.device.Half8;
import dev.warpbean.device.Int4;
import dev.warpbean.device.PackedBytes;
import dev.warpbean.device.Pipeline;
import dev.warpbean.device.Shared;
import dev.warpbean.device.Span;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.device.Warp;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.Launch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers of 16 and 8 bits in arrays, patterns and intrinsics. {@link RoundingTest} has values. */
class HalfTest extends OnDevice {
  private static final Half SCALE = Half.of(0.25f);
  private static final Launch WARP = Launch.grid(1).block(32);

  private final HalfTestKernels kernels = HalfTestKernels.on(DEVICE);

  @GpuMap
  static Half scaled(float value) {
    return Half.of(value).multiply(SCALE).negate().abs();
  }

  @GpuMap(reducedBy = "sum")
  static float product(Half a, BFloat16 b) {
    return a.toFloat() * b.toFloat();
  }

  @GpuReduce
  static float sum(float a, float b) {
    return a + b;
  }

  @GpuReduce
  static Half greater(Half a, Half b) {
    return a.isNaN() || a.compareTo(b) >= 0 ? a : b;
  }

  @GpuKernel
  static void exchange(Half[] halves, BFloat16[] others) {
    int lane = ThreadIdx.x();
    halves[lane] = Warp.shuffleXor(halves[lane], 1);
    others[lane] = Warp.reduce(BFloat16.of(lane % 4), BFloat16::add);
  }

  @GpuKernel
  static void count(Half[] halves, Span<BFloat16> others) {
    Half[] near = Shared.halves(2);
    BFloat16[][] rows = Shared.bfloat16s(2, 2);
    int side = ThreadIdx.x() % 2;
    Atomics.add(near, side, Half.ofBits((short) 1));
    Atomics.add(rows[1], side, BFloat16.of(1 + side));
    Block.sync();
    if (ThreadIdx.x() < 2) {
      Atomics.add(halves, side, near[side]);
      Atomics.add(others, side, rows[1][side]);
    }
  }

  @GpuKernel
  static void staged(Half[] halves, BFloat16[] others, int at, float[] sums) {
    Half[] near = Shared.dynamicHalves();
    BFloat16[] nearOthers = Shared.bfloat16s(8);
    Pipeline.copy8(halves, at, near, 0);
    Pipeline.copy8(others, at, nearOthers, 0);
    Pipeline.commit();
    Pipeline.waitPrior(0);
    Half8 a = Half8.load(near, 0);
    BFloat16x8 b = BFloat16x8.load(nearOthers, 0);
    for (@Unroll int k = 0; k < 8; k++) {
      sums[k] = a.get(k).toFloat() + b.get(k).toFloat();
    }
    Half8.load(halves, at).store(halves, at + 8);
    BFloat16x8.load(others, at).store(others, at + 8);
  }

  @GpuKernel
  static void packed(byte[] bytes, short[] shorts, int at, int[] out) {
    byte[] nearBytes = Shared.bytes(16);
    short[] nearShorts = Shared.shorts(8);
    Pipeline.copy16(bytes, at, nearBytes, 0);
    Pipeline.copy8(shorts, at, nearShorts, 0);
    Pipeline.commit();
    Pipeline.waitPrior(0);
    Int4 a = Int4.load(nearBytes, 0);
    a.store(out, 0);
    Int4.load(nearShorts, 0).store(out, 4);
    out[8] = PackedBytes.dot(a.x(), a.y(), Integer.MAX_VALUE);
    Int4.load(bytes, at).store(bytes, at + 16);
    Int4.load(shorts, at).store(shorts, at + 16);
  }

  @GpuKernel
  static void loadAt(Half[] halves, int at, int part) {
    halves[0] = Half8.load(halves, at).get(part);
  }

  @GpuKernel
  static void addsNull(Half[] halves, boolean present) {
    Half other = present ? halves[0] : null;
    halves[0] = halves[0].add(other);
  }

  @GpuKernel
  static void prints(Half value) {
    System.out.println(value + " " + BFloat16.of(value.toFloat()) + " " + value.equals(SCALE));
  }

  private static Half[] halves(int length) {
    return IntStream.range(0, length).mapToObj(Half::of).toArray(Half[]::new);
  }

  @Test
  void arraysLoadFromFloatsBitsAndBuffers() {
    try (DeviceHalves halves = DEVICE.halves(1, 2);
        DeviceBFloat16s others = DEVICE.bfloat16s(2)) {
      assertThat(halves.toArray()).containsOnly(Half.of(0));
      short[] bits = new short[2];
      float[] values = new float[2];
      halves.copyFrom(new float[] {1, 0.1f});
      halves.copyTo(bits);
      assertThat(bits).containsExactly(0x3c00, 0x2e66);
      others.copyFrom(new short[] {0x3f80, (short) 0xc049});
      others.copyTo(values);
      assertThat(values).containsExactly(1, -3.140625f);
      halves.copyFrom(ByteBuffer.wrap(new byte[] {0x40, 0, 0x42, 0}));
      assertThat(halves.toArray2D()[0]).containsExactly(Half.of(2), Half.of(3));
      others.slice(1, 2).fill(BFloat16.of(5));
      assertThat(others.toArray()).containsExactly(BFloat16.of(1), BFloat16.of(5));
      assertThatThrownBy(() -> halves.copyFrom(new float[3]))
          .hasMessageContaining("3 elements, but DeviceHalves[1, 2] has 2");
      assertThatThrownBy(() -> halves.copyFrom(IntBuffer.allocate(2))).hasMessageContaining("Half");
    }
  }

  @Test
  void anArrayHasNoObjectsOfItsOwn() {
    try (DeviceFloats values = DEVICE.copyOf(new float[] {4, 4});
        DeviceHalves made = kernels.scaled(values);
        DeviceRecords<Half> asRecords = DEVICE.copyOf(HalfTestKernels.HALF, halves(2))) {
      assertThat(made.toArray()).allMatch(each -> each == Half.of(1));
      assertThat(asRecords.toArray()[1]).isSameAs(Half.of(1));
    }
  }

  @Test
  void patternsTakeThemAndGiveThem() {
    float[] values = new float[5001];
    for (int i = 0; i < values.length; i++) {
      values[i] = i % 7;
    }
    try (DeviceFloats floats = DEVICE.copyOf(values);
        DeviceHalves quarters = kernels.scaled(floats);
        DeviceBFloat16s others = DEVICE.bfloat16s(values.length)) {
      others.copyFrom(values);
      assertThat(kernels.greater(Half.of(0), quarters)).isEqualTo(Half.of(1.5f));
      assertThat(kernels.sumOfProduct(0f, quarters, others))
          .isEqualTo(IntStream.range(0, 5001).map(i -> (i % 7) * (i % 7)).sum() / 4f);
    }
  }

  @Test
  void shufflesAndReductionsMoveThem() {
    Half[] halves = halves(32);
    BFloat16[] others = new BFloat16[32];
    kernels.exchange(WARP, halves, others);
    assertThat(halves).startsWith(Half.of(1), Half.of(0), Half.of(3));
    assertThat(others).containsOnly(BFloat16.of(48));
  }

  @Test
  void atomicAddsKeepSubnormalsAndTheirNeighbours() {
    try (DeviceHalves halves = DEVICE.halves(3);
        DeviceBFloat16s others = DEVICE.bfloat16s(3)) {
      kernels.count(Launch.grid(8).block(32), halves, others);
      Half tiny = Half.ofBits((short) 128);
      assertThat(halves.toArray()).containsExactly(tiny, tiny, Half.of(0));
      assertThat(others.toArray())
          .containsExactly(BFloat16.of(128), BFloat16.of(256), BFloat16.of(0));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 8})
  void eightMoveAtOnceFromAnyIndex(int at) {
    Half[] halves = halves(24);
    BFloat16[] others = IntStream.range(0, 24).mapToObj(BFloat16::of).toArray(BFloat16[]::new);
    float[] sums = new float[8];
    kernels.staged(ONE.sharedBytes(16), halves, others, at, sums);
    for (int k = 0; k < 8; k++) {
      assertThat(sums[k]).isEqualTo(2 * (at + k));
      assertThat(halves[at + 8 + k]).isEqualTo(Half.of(at + k));
      assertThat(others[at + 8 + k]).isEqualTo(BFloat16.of(at + k));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 16})
  void bytesAndShortsMoveAsPackedInts(int at) {
    byte[] random = new byte[96];
    new SplittableRandom(at).nextBytes(random);
    ByteBuffer given = ByteBuffer.wrap(random).order(ByteOrder.LITTLE_ENDIAN);
    byte[] bytes = random.clone();
    short[] shorts = new short[48];
    given.asShortBuffer().get(shorts);
    int[] out = new int[9];
    kernels.packed(ONE, bytes, shorts, at, out);
    int dot = Integer.MAX_VALUE;
    for (int k = 0; k < 4; k++) {
      assertThat(out[k]).isEqualTo(given.getInt(at + 4 * k));
      assertThat(out[4 + k]).isEqualTo(given.getInt(2 * at + 4 * k));
      dot += random[at + k] * random[at + 4 + k];
    }
    assertThat(out[8]).isEqualTo(dot);
    assertThat(Arrays.copyOfRange(bytes, at + 16, at + 32))
        .isEqualTo(Arrays.copyOfRange(random, at, at + 16));
    assertThat(Arrays.copyOfRange(shorts, at + 16, at + 24))
        .isEqualTo(Arrays.copyOfRange(shorts, at, at + 8));
  }

  @Test
  void faultsAreJavas() {
    assertOutOfBounds(() -> kernels.loadAt(ONE, halves(10), 4, 0), 10, 10);
    assertThat(faultOf(() -> kernels.loadAt(ONE, halves(10), 0, 8)).getCause())
        .isExactlyInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("Index 8 out of bounds for length 8");
    assertThat(faultOf(() -> kernels.addsNull(ONE, halves(1), false)).getCause())
        .isInstanceOf(NullPointerException.class);
  }

  @Test
  void theyPrintAsNumbers() {
    assertThat(
            printedBy(
                () -> {
                  kernels.prints(ONE, Half.of(0.25f));
                  DEVICE.synchronize();
                }))
        .isEqualToIgnoringNewLines("0.25 0.25 true");
  }
}
