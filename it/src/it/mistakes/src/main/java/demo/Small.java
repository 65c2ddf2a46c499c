package demo;

import dev.warpbean.GpuKernel;

class Small {
  @GpuKernel
  static void clear(int[] cells) {
    cells[0] = 0;
  }
}
