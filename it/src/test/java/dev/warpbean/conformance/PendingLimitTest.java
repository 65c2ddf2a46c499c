package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Atomics;
import dev.warpbean.device.ChildLaunch;
import dev.warpbean.device.ChildStream;
import org.junit.jupiter.api.Test;

/**
 * More child launches than CUDA has room for. A class of its own so that a memcheck run can leave
 * it out: at this limit memcheck reports a write to CUDA's own parameter pool, in plain CUDA C++
 * too.
 */
class PendingLimitTest extends OnDevice {
  private final PendingLimitTestKernels kernels = PendingLimitTestKernels.on(DEVICE);

  @GpuKernel
  static void flood(int launches, int[] count) {
    for (int i = 0; i < launches; i++) {
      ChildLaunch.grid(1).on(ChildStream.tail()).run(() -> Atomics.add(count, 0, 1));
    }
  }

  @Test
  void aLaunchThatCudaRefusesIsAFault() {
    int[] count = new int[1];
    kernels.flood(ONE, 1000, count);
    assertThat(count).containsExactly(1000);
    assumeTrue(DEVICE.isGpu(), "the JVM has no limit on pending launches");
    assertThat(faultOf(() -> kernels.flood(ONE, 100_000, count)).getCause())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("A child launch failed with CUDA error 69");
  }
}
