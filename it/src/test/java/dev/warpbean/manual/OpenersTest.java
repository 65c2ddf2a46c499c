package dev.warpbean.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.manual.Cards.Deal;
import dev.warpbean.manual.Openers.Disc;
import dev.warpbean.manual.Openers.Parcel;
import dev.warpbean.manual.Openers.Shape;
import dev.warpbean.manual.Openers.Size;
import dev.warpbean.manual.Openers.Square;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.JvmOption;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The samples with which the README and the pages open do what those say. */
class OpenersTest {
  private final Device device = Device.open();

  @AfterEach
  void close() {
    device.close();
  }

  @Test
  void guavaCountsHandsAndRefusesAnImpossibleDeal() {
    assertThat(Cards.count(new Deal(52, 5), new Deal(52, 13)))
        .containsExactly(2598960, 635013559600L);
    assertThatThrownBy(() -> Cards.count(new Deal(52, 5), new Deal(5, 7)))
        .isInstanceOf(KernelException.class)
        .hasMessage(
            "Kernel Cards.hands failed at element 1: java.lang.IllegalArgumentException: k (7) > n"
                + " (5)");
  }

  @Test
  void parcelsArePricedUnlessThatOverflows() {
    OpenersKernels kernels = OpenersKernels.on(device);
    Parcel[] parcels = {new Parcel(Size.SMALL, 20), new Parcel(Size.LARGE, 900)};
    int[] cents = new int[2];
    kernels.price(Launch.over(2), parcels, cents);
    assertThat(cents).containsExactly(300, 2300);

    parcels[1] = new Parcel(Size.LARGE, Integer.MAX_VALUE);
    assertThatThrownBy(() -> kernels.price(Launch.over(2), parcels, cents))
        .hasCauseInstanceOf(ArithmeticException.class);
  }

  @Test
  void shapesHaveTheirOwnAreasAndNullHasNone() {
    Shape[] shapes = {new Disc(1), null, new Square(3)};
    assertThat(
            OpenersKernels.on(device).areaOf(device.copyOf(OpenersKernels.SHAPE, shapes)).toArray())
        .containsExactly(Math.PI, 0, 9);
  }

  @Test
  void aSliceSharesItsArraysElements() {
    float[] all;
    try (DeviceFloats grid = device.copyOf(new float[][] {{1, 2}, {3, 4}, {5, 6}})) {
      grid.slice(1, 3).fill(0);
      all = grid.toArray();
    }
    assertThat(all).containsExactly(1, 2, 0, 0, 0, 0);
  }

  @Test
  void aStreamRunsItsWorkInOrder() {
    try (Stream stream = device.newStream();
        DeviceFloats x = stream.copyOf(new float[] {1, 2, 3})) {
      DemoKernels kernels = DemoKernels.on(stream);
      kernels.axpyInto(x, 2f, x, 1f);
      kernels.axpyInto(x, 10f, x, 0f);
      stream.synchronize();
      assertThat(x.toArray()).containsExactly(30, 50, 70);
    }
  }

  @Test
  void countsThePositiveValues() {
    int[] count = {0};
    try (Device jvm = Device.jvm(JvmOption.DETECT_RACES)) {
      OpenersKernels.on(jvm).countPositive(Launch.over(3), new float[] {2, -1, 5}, count);
    }
    assertThat(count).containsExactly(2);
  }

  @Test
  void manyBlocksAddToOneCount() {
    DeviceFloats values = device.floats(3000);
    values.slice(500, 2500).fill(1);
    DeviceInts count = device.ints(1);
    OpenersKernels.on(device).countPositive(Launch.over(3000), values, count);
    assertThat(count.toArray()).containsExactly(2000);
  }
}
