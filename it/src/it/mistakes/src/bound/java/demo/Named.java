package demo;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;

class Named {
  @CudaCode("__reduce_add_sync(~0u, $0)")
  static int sum(int value) {
    return value;
  }

  @GpuKernel
  static void add(int[] cells) {
    cells[0] = sum(cells[1]);
  }
}
