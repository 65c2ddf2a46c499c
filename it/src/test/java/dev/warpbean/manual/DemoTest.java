package dev.warpbean.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.PinnedArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The manual's samples compute what it says. */
class DemoTest {
  private final Device device = Device.open();
  private final DemoKernels kernels = DemoKernels.on(device);
  private final DeviceFloats x = device.copyOf(new float[] {1, 2, 3});

  @AfterEach
  void close() {
    device.close();
  }

  @Test
  void aMapTakesArraysAndSingleValues() {
    DeviceFloats z = kernels.axpy(2f, x, 10f);
    float sum = kernels.add(0f, z);

    assertThat(z.toArray()).containsExactly(12, 14, 16);
    assertThat(sum).isEqualTo(42);
  }

  @Test
  void theFusedMapIsADotProduct() {
    assertThat(Demo.dot(kernels, x, x)).isEqualTo(14);
  }

  @Test
  void theTeamsTakeRowsThatDoNotFillTheLast() {
    DeviceFloats a = device.floats(6, 3);
    DeviceFloats y = device.floats(6);
    a.fill(1);
    y.fill(2);
    assertThat(Demo.total(kernels, y, a, x, 6)).isEqualTo(72);
  }

  @Test
  void theGraphCopiesInComputesAndCopiesOut() {
    try (PinnedArray<float[]> in = PinnedArray.like(x);
        PinnedArray<float[]> out = PinnedArray.like(x)) {
      in.copyFrom(new float[] {4, 5, 6});
      Demo.graph(device.newStream(), in, x, device.floats(3), out);
      assertThat(out.toArray()).containsExactly(8, 10, 12);
    }
  }

  @Test
  void theBoundMethodSwapsHalves() {
    assertThat(kernels.swapped(device.copyOf(new int[] {0x12345678})).toArray())
        .containsExactly(0x56781234);
  }
}
