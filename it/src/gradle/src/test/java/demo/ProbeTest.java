package demo;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import dev.warpbean.GpuKernel;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProbeTest {
  @GpuKernel
  static void probe(int[] x) {
    x[0] = Walk.step(x[1]);
  }

  @Test
  void aTestKernelCallsMainCode() {
    int[] x = {0, 3};
    try (Device device = Device.open()) {
      ProbeTestKernels.on(device).probe(Launch.grid(1).block(1), x);
    }
    assertArrayEquals(new int[] {Walk.step(3), 3}, x);
  }

  @Test
  void allFatbinsAreOnTheClassPath() {
    for (String name : List.of("demo.Walk", "demo.ProbeTest", "cuda/demo/own")) {
      assertNotNull(getClass().getResource("/META-INF/warpbean/" + name + ".fatbin"), name);
    }
  }
}
