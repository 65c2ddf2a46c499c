package demo;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;

class Bound {
  @CudaCode(value = "triple($0)", include = "vendor/triple.cuh")
  static int tripled(int value) {
    return 3 * value;
  }

  @GpuKernel
  static void scale(int[] cells) {
    cells[0] = tripled(cells[1]);
  }
}
