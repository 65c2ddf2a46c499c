package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Methods that users bind to their own C++ and PTX. */
class BindingTest extends OnDevice {
  @CudaCode(value = "__byte_perm($0, 0, 0x1032) - $1 * $1", effect = CudaCode.Effect.NONE)
  static int swapHalves(int x, int minusSquareOf) {
    return Integer.rotateLeft(x, 16) - minusSquareOf * minusSquareOf;
  }

  @CudaCode(
      value =
          """
          int sum; // one instruction
          asm("sad.s32 %0, %1, %2, %3;" : "=r"(sum) : "r"($0), "r"($1), "r"($2));
          return sum;
          """,
      effect = CudaCode.Effect.NONE)
  static int addDistance(int a, int b, int sum) {
    return sum + Math.abs(a - b);
  }

  @CudaCode("$0[$1] = $2($0.length);")
  static void storeOfLength(int[] array, int index, IntUnaryOperator function) {
    array[index] = function.applyAsInt(array.length);
  }

  @CudaCode(
      value = "example::triple($0)",
      include = "example.cuh",
      requires = "$0 >= 0",
      otherwise = "it's \"negative\"")
  static int triple(int x) {
    if (x < 0) {
      throw new IllegalArgumentException("it's \"negative\"");
    }
    return 3 * x;
  }

  @GpuKernel(name = "time")
  static void bound(int x, int at, int[] out) {
    int sum = 5;
    out[0] = swapHalves(x, out[3]++ + 2) >> 1;
    out[1] = addDistance(x, -x, sum) + triple(x);
    storeOfLength(out, at, length -> length * x);
  }

  @Test
  void bothBackendsAgree() {
    BindingTestKernels kernels = BindingTestKernels.on(DEVICE);
    int[] expected = new int[4];
    int[] out = new int[4];
    bound(0x1_9000, 2, expected);
    kernels.bound(ONE, 0x1_9000, 2, out);
    assertThat(out).containsExactly(expected);
    assertThat(kernels.timeInfo().symbol()).isEqualTo("time");
    assertOutOfBounds(() -> kernels.bound(ONE, 1, 4, out), 4, 4);
    assertThat(faultOf(() -> kernels.bound(ONE, -1, 2, out)))
        .hasMessageContaining("BindingTest.time")
        .cause()
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("it's \"negative\"");
  }
}
