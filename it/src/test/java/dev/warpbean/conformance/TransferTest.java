package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceRecords;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Copies: large, partial, pinned, from buffers, and between arrays and devices. */
class TransferTest extends OnDevice {
  @Test
  void aLargeCopyIsSharedOutAndArrivesWhole() {
    int[][] rows = new int[1001][];
    Arrays.setAll(rows, row -> new Random(row).ints(20_011).toArray());
    try (Device device = open();
        DeviceInts x = device.copyOf(rows)) {
      assertThat(Arrays.deepEquals(x.toArray2D(), rows)).isTrue();
      assertThat(x.slice(1000, 1001).toArray()).isEqualTo(rows[1000]);
      assertThat(device.memory().pinnedBytes()).isLessThanOrEqualTo(64 << 20);
    }
  }

  @Test
  void aBadRecordInALargeCopyIsReportedAsItself() {
    Complex[] values = new Complex[3_000_000];
    Arrays.fill(values, 0, values.length - 1, new Complex(1, 2));
    assertThatThrownBy(() -> DEVICE.copyOf(MapTestKernels.COMPLEX, values))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("element 2999999 is null");
  }

  @Test
  void buffersAreCopiedBetweenPositionAndLimitInTheirOwnOrder() {
    try (DeviceInts x = DEVICE.ints(3)) {
      for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(24).order(order);
        bytes.asIntBuffer().put(new int[] {9, 1, 2, 3, 9, 9});
        x.copyFrom(bytes.position(4).limit(16).asReadOnlyBuffer().order(order));
        assertThat(x.toArray()).containsExactly(1, 2, 3);
        x.copyTo(bytes.clear().position(12).asIntBuffer());
        assertThat(bytes.position()).isEqualTo(12);
        assertThat(bytes.clear().asIntBuffer())
            .isEqualTo(IntBuffer.wrap(new int[] {9, 1, 2, 1, 2, 3}));
      }
      assertThatThrownBy(() -> x.copyFrom(IntBuffer.allocate(4)))
          .hasMessageContaining("The buffer has 4 elements");
      assertThatThrownBy(() -> x.copyFrom(ByteBuffer.allocate(13)))
          .hasMessageContaining("not a whole number");
      assertThatThrownBy(() -> x.copyFrom(FloatBuffer.allocate(3)))
          .hasMessage("The buffer holds float, but the array holds int.");
      assertThatThrownBy(() -> x.copyTo(IntBuffer.allocate(3).asReadOnlyBuffer()))
          .hasMessageContaining("read-only");
    }
  }

  @Test
  void pinnedCopiesTakeTheirTurnOnAStream() {
    try (Device device = open();
        Stream stream = device.newStream();
        DeviceInts x = device.ints(4);
        DeviceLongs state = device.longs(1)) {
      StepsKernels kernels = StepsKernels.on(stream);
      PinnedArray<int[]> in = PinnedArray.like(x, 8);
      PinnedArray<int[]> out = PinnedArray.like(x);
      assertThat(out.toArray()).containsOnly(0);
      in.buffer().asIntBuffer().put(Steps.counting(8));
      kernels.delay(ONE, Steps.SLOW, state);
      stream.copy(in.slice(4, 8), x);
      kernels.add(Steps.all(x), 10, x, x);
      stream.copy(x.slice(0, 3), out.slice(1, 4));
      in.copyFrom(new int[8]);
      assertThat(out.toArray()).containsExactly(0, 14, 15, 16);

      long pinned = device.memory().pinnedBytes();
      ByteBuffer kept = out.buffer();
      kernels.delay(ONE, Steps.SLOW, state);
      stream.copy(x, out);
      out.close();
      assertThat(kept.getInt(12)).isEqualTo(17);
      assertThat(device.memory().pinnedBytes()).isLessThan(pinned);
      assertThatThrownBy(() -> stream.copy(x, out)).hasMessage("The target is closed.");
      assertThatThrownBy(() -> stream.copy(in, x)).hasMessageContaining("has 8 elements");
      assertThatThrownBy(() -> PinnedArray.like(x, 1L << 29))
          .hasMessageContaining("at most 2147475456 bytes");
    }
  }

  @Test
  void recordsCanBePinned() {
    Complex[] values = {new Complex(1, 2), new Complex(3, 4)};
    try (DeviceRecords<Complex> z = DEVICE.records(MapTestKernels.COMPLEX, 2);
        PinnedArray<Complex[]> host = PinnedArray.like(z)) {
      host.copyFrom(values);
      DEVICE.defaultStream().copy(host, z);
      MapTestKernels.on(DEVICE).scaledInto(z, z, 2f);
      DEVICE.defaultStream().copy(z, host);
      assertThat(host.toArray()).containsExactly(new Complex(2, 4), new Complex(6, 8));
      assertThat(host.buffer().getFloat(12)).isEqualTo(8);
    }
  }

  @Test
  void aCopyOnTheDeviceMayOverlap() {
    int length = 1_000_000;
    try (DeviceInts x = DEVICE.copyOf(Steps.counting(length))) {
      DEVICE.defaultStream().copy(x.slice(0, length - 3), x.slice(3, length));
      assertThat(x.toArray())
          .isEqualTo(IntStream.range(0, length).map(i -> i < 3 ? i : i - 3).toArray());
      x.slice(0, length - 3).copyFrom(x.slice(3, length));
      assertThat(x.slice(0, length - 3).toArray()).isEqualTo(Steps.counting(length - 3));
    }
  }

  @Test
  void arraysAreCopiedBetweenDevices() {
    int length = 5_000_000;
    try (Device twin = open();
        Device jvm = Device.jvm();
        DeviceInts here = DEVICE.copyOf(Steps.counting(length));
        DeviceInts there = twin.ints(length / 5, 5);
        DeviceInts onJvm = jvm.ints(length);
        DeviceLongs state = DEVICE.longs(1);
        DeviceInts zeros = twin.ints(2)) {
      StepsKernels.on(DEVICE).delay(ONE, Steps.SLOW, state);
      StepsKernels.on(DEVICE).twiceInto(here, here);
      there.copyFrom(here);
      onJvm.copyFrom(there);
      StepsKernels.on(jvm).twiceInto(onJvm, onJvm);
      here.copyFrom(onJvm);
      here.slice(1, 3).copyFrom(zeros);
      assertThat(here.toArray())
          .isEqualTo(IntStream.range(0, length).map(i -> i < 3 ? 0 : 4 * i).toArray());
      assertThatThrownBy(() -> DEVICE.defaultStream().copy(there, here))
          .hasMessage("The source belongs to another device.");
    }
    try (DeviceInts afterwards = DEVICE.copyOf(new int[] {1})) {
      assertThat(afterwards.toArray())
          .as("closing a twin leaves this device working")
          .containsExactly(1);
    }
  }

  @Test
  void devicesAreListedWithTheirProperties() {
    DeviceInfo info = DEVICE.info();
    assertThat(Device.list().contains(info)).isEqualTo(DEVICE.isGpu());
    assertThat(info.architecture()).matches(DEVICE.isGpu() ? "sm_\\d+" : "jvm");
    assertThat(info.uuid()).matches(DEVICE.isGpu() ? "GPU-[-0-9a-f]{36}" : "");
    assertThat(info.memoryBytes()).isGreaterThan(DEVICE.memory().freeBytes() - 1);
  }
}
