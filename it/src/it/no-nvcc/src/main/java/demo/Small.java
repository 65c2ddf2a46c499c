package demo;

import dev.warpbean.GpuKernel;

class Small {
  @GpuKernel
  static void first(int[] cells) {
    cells[0] = 1;
  }
}
