package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockDim;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.CudaKernel;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.Graph;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;

/** Hand-written kernels, and memory that other CUDA code shares. */
class InteropTest extends OnDevice {
  private static final String FILE = "conformance/by-hand.cu";

  private static final CudaKernel TRANSFORM =
      CudaKernel.of(InteropTest.class, FILE, "transform")
          .onJvm(
              arguments -> {
                Complex map = (Complex) arguments[0];
                int i = GlobalIdx.x();
                if (i < (Long) arguments[3]) {
                  double value = (double) map.re() * ((float[]) arguments[1])[i] + map.im();
                  ((double[]) arguments[2])[i] =
                      ((Boolean) arguments[4] ? -value : value) + (Short) arguments[5];
                }
              });

  private static final CudaKernel REVERSE =
      CudaKernel.of(InteropTest.class, FILE, "reverse")
          .onJvm(
              arguments -> {
                int[] staged = Shared.dynamicInts();
                int[] values = (int[]) arguments[0];
                staged[ThreadIdx.x()] = values[ThreadIdx.x()];
                Block.sync();
                values[ThreadIdx.x()] = staged[BlockDim.x() - 1 - ThreadIdx.x()];
              });

  @Test
  void aHandWrittenKernelTakesArraysPrimitivesAndStructs() {
    try (DeviceFloats x = DEVICE.copyOf(new float[][] {{0, 0}, {1, 2}, {3, 4}});
        DeviceDoubles y = DEVICE.doubles(4)) {
      TRANSFORM.launch(
          DEVICE.defaultStream(),
          Launch.over(4),
          CudaKernel.struct(MapTestKernels.COMPLEX, new Complex(2, 1)),
          x.slice(1, 3),
          y,
          4L,
          true,
          (short) -10);
      assertThat(y.toArray()).containsExactly(-13, -15, -17, -19);
    }
  }

  @Test
  void itSharesLaunchesStreamsAndGraphsWithJavaKernels() {
    try (Stream stream = DEVICE.newStream();
        DeviceInts x = DEVICE.copyOf(Steps.counting(64));
        Graph graph =
            stream.capture(
                () -> REVERSE.launch(stream, Launch.grid(1).block(64).sharedBytes(256), x))) {
      StepsKernels.on(stream).twiceInto(x, x);
      graph.replay();
      assertThat(x.toArray()).isEqualTo(IntStream.range(0, 64).map(i -> 2 * (63 - i)).toArray());
      assertThat(REVERSE.info(DEVICE, x).cudaSource()).contains("extern __shared__ int staged[]");
      assertThatThrownBy(() -> REVERSE.launch(stream, Launch.grid(1).block(1025), x))
          .hasMessageContaining("limit of 1024");
      assertThatThrownBy(() -> REVERSE.launch(stream, ONE, new int[1]))
          .hasMessageContaining("'0' of reverse is a int[]");
    }
  }

  @Test
  void eachBackendRefusesWhatItCannotRun() {
    Stream stream = DEVICE.defaultStream();
    CudaKernel nothing = CudaKernel.of(InteropTest.class, FILE, "nothing");
    try (DeviceInts x = DEVICE.ints(1)) {
      if (DEVICE.isGpu()) {
        nothing.launch(stream, ONE);
        assertThatThrownBy(() -> REVERSE.launch(stream, ONE, 1f, x))
            .hasMessageContaining("takes (int64), but the arguments are (float32, int64)");
        assertThatThrownBy(
                () -> CudaKernel.of(InteropTest.class, FILE, "revers").launch(stream, ONE))
            .hasMessageContaining("only [nothing, reverse, transform]");
        assertThatThrownBy(
                () -> CudaKernel.of(InteropTest.class, "none.cu", "k").launch(stream, ONE))
            .hasMessageContaining("none.fatbin is missing");
      } else {
        assertThatThrownBy(() -> nothing.launch(stream, ONE))
            .hasMessageContaining("CudaKernel.onJvm");
        for (Runnable raw :
            List.<Runnable>of(
                stream::handle,
                () -> stream.capture(() -> stream.enqueue(List.of(), List.of(x), call -> {})),
                () -> x.address(stream),
                () -> DEVICE.at(256).ints(1))) {
          assertThatThrownBy(raw::run)
              .isInstanceOf(UnsupportedOperationException.class)
              .hasMessageContaining("isGpu()");
        }
      }
    }
  }

  @GpuKernel(callDepth = 150)
  static void deep(int[] cells) {
    cells[0] = fibonacci(cells[0]);
  }

  private static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  /** Loading kernels, reserving stacks and freeing memory all wait for the whole GPU. */
  @Test
  void warpbeansOwnCallsInACaptureAreNotTakenForAnotherLibrarys() {
    assumeTrue(DEVICE.isGpu(), "the JVM has no handles");
    try (Device device = open();
        DeviceInts x = device.copyOf(new int[] {10})) {
      Stream stream = device.defaultStream();
      assertThat(stream.handle()).isNotZero();
      device.ints(1 << 20).close();
      DeviceInts spare = device.ints(1);
      spare.fill(1, stream);
      stream
          .capture(
              () -> {
                device.trim();
                InteropTestKernels.on(stream).deep(ONE, x);
                spare.close();
              })
          .replay();
      assertThat(x.toArray()).containsExactly(55);
    }
  }

  @Test
  void otherCudaCodeWorksOnTheSameMemory() {
    assumeTrue(DEVICE.isGpu(), "the JVM has no addresses");
    try (DeviceInts ours = DEVICE.ints(8)) {
      long address = ours.slice(2, 6).address(DEVICE.defaultStream());
      assertThat(
              JCudaDriver.cuMemsetD32(new CUdeviceptr().withByteOffset(address), 21, 4)
                  + JCudaDriver.cuCtxSynchronize())
          .isZero();
      try (Device twin = open();
          DeviceInts wrapped = twin.at(address).ints(2)) {
        StepsKernels.on(twin).twiceInto(wrapped, wrapped);
      }
      assertThat(ours.toArray()).containsExactly(0, 0, 42, 42, 21, 21, 0, 0);
      assertThat(DEVICE.defaultStream().handle()).isNotZero();
      assertThatThrownBy(() -> DEVICE.at(address + 1).ints(1))
          .hasMessageContaining("not a multiple of 4");
      assertThatThrownBy(() -> DEVICE.at(address).ints(1 << 30))
          .hasMessageContaining("from the end of its allocation");
      assertThatThrownBy(() -> DEVICE.at(4096).ints(1))
          .hasMessageContaining("not in any device allocation");
    }
  }
}
