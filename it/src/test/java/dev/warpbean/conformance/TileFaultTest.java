package dev.warpbean.conformance;

import static dev.warpbean.conformance.Matrices.halves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuTiles;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Half;
import dev.warpbean.device.Tile;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.KernelException;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fault ends its whole block, which then stores nothing. */
class TileFaultTest extends OnDevice {
  private static final int STEPS = 12;

  private final TileFaultTestKernels kernels = TileFaultTestKernels.on(DEVICE);

  /** In block (1, 9), each of {@code at} names the step at which one thing goes wrong. */
  @GpuTiles
  static void multiply(Half[][][] planes, int[] at, int rows, float[][] out) {
    boolean chosen = BlockIdx.x() == 1 && BlockIdx.y() == 9;
    var sum = Tile.floats(128, 16);
    for (int step = 0; step < STEPS; step++) {
      int now = chosen ? step : -2;
      Half[][] plane = planes[now == at[0] ? 7 : 0];
      sum = Tile.load(plane, 0, 0, 128, 16).matmul(Tile.load(plane, 0, 0, 16, 16), sum);
      sum = sum.mapIndexed((v, r, c) -> v + at[now == at[1] && r >= 128 - rows ? 5 : 0] % 1);
      sum =
          sum.mapIndexed((v, r, c) -> unless(now == at[2] && r < rows && (rows > 1 || c == 3), v));
    }
    if (chosen) {
      sum.store(out, 0, 0);
    }
  }

  private static float unless(boolean wrong, float value) {
    if (wrong) {
      throw new IllegalStateException("at " + value);
    }
    return value;
  }

  @ParameterizedTest
  @CsvSource({
    "0, -1, -1, 1, Index 7 out of bounds for length 1",
    "9, -1, -1, 1, Index 7 out of bounds for length 1",
    "-1, 2, -1, 1, Index 5 out of bounds for length 3",
    "-1, 11, -1, 128, Index 5 out of bounds for length 3",
    "-1, -1, 0, 1, at 16.0",
    "-1, -1, 1, 16, at 32.0",
    "-1, -1, 5, 64, at 96.0",
    "-1, -1, 5, 128, at 96.0",
    "3, -1, 2, 1, at 48.0"
  })
  void aFaultAmongProductsIsTheFirstAndNamesItsBlock(
      int inScalarCode, int inLambda, int thrown, int rows, String message) {
    try (DeviceHalves planes =
            DEVICE.copyOf(new Half[][][] {halves(Matrices.of(128, 16, (r, c) -> 1))});
        DeviceInts at = DEVICE.copyOf(new int[] {inScalarCode, inLambda, thrown});
        DeviceFloats out = DEVICE.floats(128, 16)) {
      Runnable launch =
          () -> {
            kernels.multiply(Launch.grid(2, 11), planes, at, rows, out);
            DEVICE.defaultStream().synchronize();
          };
      KernelException fault = faultOf(launch);
      assertThat(fault.getCause()).hasMessage(message);
      assertThat(fault.block()).isEqualTo(new Dim3(1, 9, 0));
      assertThat(fault.thread()).isEqualTo(new Dim3(0, 0, 0));
      assertThat(out.toArray()).containsOnly(0);
      at.fill(-1);
      launch.run();
      assertThat(out.toArray()).containsOnly(16 * STEPS);
    }
  }

  @GpuTiles
  static void divide(int[] values, int[] out) {
    Tile<Integer> tile = Tile.load(values, 0, 4096);
    tile.map(tile.reduceRows((a, b) -> a / b), Integer::sum).store(out, 0);
  }

  @Test
  void aFaultInAReductionIsJavasOwn() {
    int[] values = new int[4096];
    Arrays.fill(values, 1);
    values[3001] = 0;
    assertFailsLikeJava(
        () -> kernels.divide(Launch.grid(1), values, new int[4096]),
        () -> divide(values, new int[4096]));
    try (DeviceInts given = DEVICE.copyOf(values);
        DeviceInts out = DEVICE.ints(4096)) {
      kernels.divide(Launch.grid(1), given, out);
      faultOf(DEVICE.defaultStream()::synchronize);
      assertThat(out.toArray()).containsOnly(0);
    }
  }
}
