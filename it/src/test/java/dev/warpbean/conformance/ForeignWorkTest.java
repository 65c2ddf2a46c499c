package dev.warpbean.conformance;

import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuKernel;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.ForeignCall;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Stream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code Stream.enqueue}, with JCuda's driver calls as the other library. */
class ForeignWorkTest extends OnDevice {
  private final Stream stream = DEVICE.newStream();
  private final ForeignWorkTestKernels kernels = ForeignWorkTestKernels.on(stream);
  private final DeviceInts x = DEVICE.ints(2);
  private final DeviceInts y = DEVICE.ints(2);

  @GpuKernel
  static void step(int rounds, int[] cells) {
    int noise = cells[1];
    for (int i = 0; i < rounds; i++) {
      noise = noise * noise >>> 1;
    }
    cells[0] += 1 + noise;
  }

  @BeforeEach
  void needsAGpu() {
    assumeTrue(DEVICE.isGpu(), "the JVM runs no CUDA library");
  }

  @AfterEach
  void close() {
    List.of(x, y).forEach(DeviceInts::close);
    stream.close();
  }

  private void copyXToY() {
    stream.enqueue(
        List.of(x),
        List.of(y),
        call ->
            assertThat(cuMemcpyAsync(call.pointer(y), call.pointer(x), 8, call.stream())).isZero());
  }

  /** As a library's handle keeps it. */
  private CUstream rememberedStream() {
    List<CUstream> given = new ArrayList<>();
    stream.enqueue(List.of(), List.of(), call -> given.add(call.stream()));
    return given.get(0);
  }

  @Test
  void itIsOrderedWithLaunchesAndCopiesWaitForIt() {
    kernels.step(ONE, Steps.SLOW, x);
    copyXToY();
    assertThat(y.toArray()).containsExactly(1, 0);

    kernels.step(ONE, Steps.SLOW, y);
    copyXToY();
    x.copyFrom(new int[] {7, 7});
    assertThat(y.toArray()).containsExactly(1, 0);
  }

  @Test
  void aGraphRecordsItOnceAndReplaysIt() {
    CUstream remembered = rememberedStream();
    int[] runs = {0};
    try (Graph graph =
        stream.capture(
            () -> {
              kernels.step(ONE, 0, x);
              copyXToY();
              kernels.step(ONE, 0, y);
              stream.enqueue(
                  List.of(),
                  List.of(y),
                  call -> {
                    runs[0]++;
                    cuMemsetD32Async(call.pointer(y.slice(1, 2)), 9, 1, remembered);
                  });
            })) {
      assertThat(y.toArray()).containsExactly(0, 0);
      x.close();
      graph.replay();
      graph.replay();
      assertThat(y.toArray()).containsExactly(3, 9);
      assertThat(runs).containsExactly(1);
    }
  }

  @Test
  void aCallThatAGraphWouldMissIsRefused() {
    CUstream remembered = rememberedStream();
    CUdeviceptr pointer = new CUdeviceptr().withByteOffset(x.address(stream));
    List<Runnable> strays =
        List.of(
            () -> cuMemsetD32Async(pointer, 5, 2, remembered),
            () -> cuStreamSynchronize(remembered));
    for (Runnable stray : strays) {
      assertThatThrownBy(
              () ->
                  stream.capture(
                      () -> {
                        kernels.step(ONE, 0, x);
                        stray.run();
                      }))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("inside stream.enqueue");
    }
    try (Graph graph = stream.capture(() -> kernels.step(ONE, 0, x))) {
      graph.replay();
    }
    assertThat(x.toArray()).containsExactly(1, 0);
  }

  @Test
  void theStreamServesOtherThreadsDuringACapture() {
    assertThat(stream.handle()).isNotZero();
    for (Runnable meanwhile : List.<Runnable>of(stream::synchronize, this::copyXToY)) {
      kernels.step(ONE, 0, x);
      try (Graph graph =
          stream.capture(
              () -> {
                kernels.step(ONE, 0, x);
                CompletableFuture.runAsync(meanwhile).join();
              })) {
        graph.replay();
      }
    }
    assertThat(x.toArray()).containsExactly(4, 0);
    assertThat(y.toArray()).containsExactly(3, 0);
  }

  @Test
  void workThatFailsLeavesTheStreamUsable() {
    Runnable throwing =
        () ->
            stream.enqueue(
                List.of(x),
                List.of(),
                call -> {
                  throw new ArithmeticException("the library's");
                });
    assertThatThrownBy(throwing::run).hasMessage("the library's");
    assertThatThrownBy(() -> stream.capture(throwing)).hasMessage("the library's");
    assertThatThrownBy(
            () ->
                stream.capture(
                    () ->
                        stream.enqueue(
                            List.of(), List.of(), call -> cuStreamSynchronize(call.stream()))))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("cuStreamEndCapture");
    kernels.step(ONE, 0, x);
    assertThat(x.toArray()).containsExactly(1, 0);
  }

  @Test
  void mistakesAreRefused() {
    assertThatThrownBy(() -> stream.enqueue(List.of(x), List.of(), call -> call.address(y)))
        .hasMessageContaining("not among the arrays");
    for (Runnable own :
        List.<Runnable>of(stream::synchronize, () -> kernels.step(ONE, 0, x), x::close)) {
      assertThatThrownBy(() -> stream.enqueue(List.of(), List.of(), call -> own.run()))
          .hasMessageContaining("only for another library's calls");
    }
    List<ForeignCall> kept = new ArrayList<>();
    stream.enqueue(List.of(x), List.of(), kept::add);
    assertThatThrownBy(() -> kept.get(0).address(x)).hasMessageContaining("until its lambda");
    try (Device other = Device.jvm();
        DeviceInts elsewhere = other.ints(1)) {
      assertThatThrownBy(() -> stream.enqueue(List.of(elsewhere), List.of(), kept::add))
          .hasMessageContaining("belongs to another device");
    }
    y.close();
    assertThatThrownBy(this::copyXToY).hasMessageContaining("closed");
  }
}
