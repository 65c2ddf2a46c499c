package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuKernel;
import dev.warpbean.Tools;
import dev.warpbean.device.Span;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLostException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** A kernel without checks that goes wild, in a JVM of its own. */
class LostContextTest extends OnDevice {
  @GpuKernel(checks = false)
  static void wild(Span<Integer> cells) {
    cells.set(1L << 44, 1);
  }

  /** Prints the failure that every call has. */
  public static void main(String[] args) {
    Device device = Device.cuda(0);
    Device twin = Device.cuda(0);
    DeviceInts x = device.ints(4);
    device.ints(4).close();
    LostContextTestKernels kernels = LostContextTestKernels.on(device);
    kernels.wild(ONE, x);
    Throwable first =
        catchThrowableOfType(CompletionException.class, device.defaultStream().whenDone()::join)
            .getCause();
    for (Runnable call :
        List.<Runnable>of(
            device::synchronize,
            x::toArray,
            () -> device.ints(4),
            () -> kernels.wild(ONE, x),
            device::newStream,
            () -> twin.ints(1),
            () -> Device.cuda(0))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(DeviceLostException.class)
          .hasMessage(first.getMessage());
    }
    x.close();
    assertThatThrownBy(device::close).isInstanceOf(DeviceLostException.class);
    device.close();
    System.out.println(first.getMessage());
  }

  @Test
  void everyLaterCallFailsWithTheFirstCauseAndTheAdvice() throws Exception {
    assumeTrue(DEVICE.isGpu(), "the JVM always checks");
    assertThat(Tools.runJava("-Dwarpbean.device=jvm", getClass().getName()))
        .contains("CUDA_ERROR_ILLEGAL_ADDRESS", "Turn checks on");
  }
}
