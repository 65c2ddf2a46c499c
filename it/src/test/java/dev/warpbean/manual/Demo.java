package dev.warpbean.manual;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.GpuReduce;
import dev.warpbean.device.Reducer;
import dev.warpbean.device.Team;
import dev.warpbean.runtime.CudaKernel;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.League;
import dev.warpbean.runtime.PinnedArray;
import dev.warpbean.runtime.Stream;

/** The manual's samples that no example or other test holds. */
final class Demo {
  static final CudaKernel SCALE = CudaKernel.of(Demo.class, "demo/scale.cu", "scale");

  private Demo() {}

  @CudaCode(value = "__byte_perm($0, 0, 0x1032)", effect = CudaCode.Effect.NONE)
  static int swapHalves(int x) {
    return Integer.rotateLeft(x, 16);
  }

  @GpuMap
  static int swapped(int x) {
    return swapHalves(x);
  }

  @GpuMap
  static float axpy(float a, float x, float y) {
    return a * x + y;
  }

  @GpuMap(reducedBy = "add")
  static float times(float a, float b) {
    return a * b;
  }

  @GpuReduce
  static float add(float a, float b) {
    return a + b;
  }

  @GpuKernel(reducedBy = "add")
  static float yAx(Team team, float[] y, float[][] a, float[] x) {
    int first = team.leagueRank() * team.size();
    return team.threads(first, Math.min(first + team.size(), a.length))
        .reduce(
            Reducer.sumOfFloats(),
            row ->
                y[row]
                    * team.lanes(0, x.length)
                        .reduce(Reducer.sumOfFloats(), column -> a[row][column] * x[column]));
  }

  static float dot(DemoKernels kernels, DeviceFloats x, DeviceFloats y) {
    float dot = kernels.addOfTimes(0f, x, y);
    return dot;
  }

  static float total(
      DemoKernels kernels, DeviceFloats y, DeviceFloats a, DeviceFloats x, int rows) {
    float total = kernels.yAx(League.of((rows + 3) / 4).teamSize(4).vectorLength(32), 0f, y, a, x);
    return total;
  }

  static void byHand(Stream stream, DeviceFloats x, int n) {
    SCALE.launch(stream, Launch.over(n), 2f, x, n);
  }

  static void graph(
      Stream stream,
      PinnedArray<float[]> pinnedIn,
      DeviceFloats x,
      DeviceFloats y,
      PinnedArray<float[]> pinnedOut) {
    DemoKernels kernels = DemoKernels.on(stream);
    Graph step =
        stream.capture(
            () -> {
              stream.copy(pinnedIn, x);
              kernels.axpyInto(y, 2f, x, y);
              stream.copy(y, pinnedOut);
            });
    step.replay();
  }
}
