package demo;

import dev.warpbean.GpuKernel;

class Small {
  SmallKernels kernels;

  @GpuKernel
  static void clear(int[] cells) {
    cells[0] = 0;
  }
}
