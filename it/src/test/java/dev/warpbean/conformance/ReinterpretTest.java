package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Views of an array as another element type. */
class ReinterpretTest extends OnDevice {
  private final ReinterpretTestKernels kernels = ReinterpretTestKernels.on(DEVICE);

  @GpuKernel
  static void widen(Half[][] halves, float[] floats) {
    floats[0] = halves[1][0].toFloat();
  }

  @Test
  void oneKernelGetsPartsOfOneArrayAsTwoTypes() {
    try (DeviceBytes file = DEVICE.copyOf(new byte[] {0, 0, 0, 0, 0, 0x3c, 0, 0, 9, 9, 9, 9})) {
      DeviceHalves weights = file.slice(0, 8).reinterpret().halves(2, 2);
      DeviceFloats out = file.slice(8, 12).reinterpret().floats(1);
      kernels.widen(ONE, weights, out);
      assertThat(file.toArray()).containsExactly(0, 0, 0, 0, 0, 0x3c, 0, 0, 0, 0, 0x80, 0x3f);
      assertThatThrownBy(
              () -> kernels.widen(ONE, weights, file.slice(4, 8).reinterpret().floats(1)))
          .hasMessageContaining("another view");
    }
  }

  @Test
  void aViewMayBeginAndEndInsideAnElement() {
    try (DeviceInts ints = DEVICE.copyOf(new int[] {0x11111111, 0x22222222});
        PinnedArray<byte[]> pinned = PinnedArray.like(ints.reinterpret().bytes(8), 2)) {
      DeviceBytes bytes = ints.reinterpret().bytes(8);
      bytes.slice(3, 5).fill((byte) 7);
      assertThat(ints.toArray()).containsExactly(0x07111111, 0x22222207);
      bytes.slice(1, 4).copyFrom(bytes.slice(3, 6));
      assertThat(ints.toArray()).containsExactly(0x22070711, 0x22222207);
      DEVICE.defaultStream().copy(bytes.slice(2, 4), pinned);
      DEVICE.defaultStream().copy(pinned, bytes.slice(6, 8));
      assertThat(ints.toArray()).containsExactly(0x22070711, 0x22072207);
    }
  }

  @Test
  void longArraysKeepEveryBit() {
    byte[] random = new byte[400_000];
    new SplittableRandom(1).nextBytes(random);
    int[] expected = new int[random.length / 4];
    ByteBuffer.wrap(random).order(ByteOrder.nativeOrder()).asIntBuffer().get(expected);
    try (DeviceFloats floats = DEVICE.floats(100, 1000);
        DeviceHalves halves = DEVICE.halves(200_000)) {
      floats.reinterpret().bytes(random.length).copyFrom(random);
      halves.copyFrom(floats.reinterpret().halves(200_000));
      assertThat(halves.reinterpret().ints(expected.length).toArray()).isEqualTo(expected);
    }
  }

  @Test
  void patternsAndGraphsWorkInPlace() {
    try (Stream stream = DEVICE.newStream();
        DeviceBytes bytes = DEVICE.copyOf(new byte[] {1, 0, 0, 0, 64, 0, 0, 0})) {
      DeviceInts ints = bytes.reinterpret().ints(2);
      StepsKernels steps = StepsKernels.on(stream);
      try (Graph graph = stream.capture(() -> steps.twiceInto(ints, ints))) {
        graph.replay();
        graph.replay();
      }
      assertThat(steps.sum(0, ints)).isEqualTo(260);
      assertThat(bytes.toArray()).containsExactly(4, 0, 0, 0, 0, 1, 0, 0);
    }
  }

  @Test
  void whatCannotBeSeenSoIsRefused() {
    DeviceBytes bytes = DEVICE.bytes(8);
    DeviceInts view = bytes.reinterpret().ints(2);
    assertThat(bytes.slice(4, 4).reinterpret().ints(0).toArray()).isEmpty();
    assertThatThrownBy(() -> bytes.reinterpret().ints(3))
        .hasMessage("DeviceBytes[8] cannot be seen as int[3]: that takes 12 bytes, and it has 8.");
    assertThatThrownBy(() -> bytes.slice(1, 5).reinterpret().ints(1))
        .hasMessageContaining("multiple of 4");
    assertThatThrownBy(() -> bytes.reinterpret().booleans(8)).hasMessageContaining("only numbers");
    bytes.close();
    assertThatThrownBy(view::toArray).hasMessageContaining("closed");
  }
}
