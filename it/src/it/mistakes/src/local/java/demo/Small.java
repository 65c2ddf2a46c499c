package demo;

import dev.warpbean.GpuKernel;

class Small {
  void method() {
    class Local {
      @GpuKernel
      static void clear(int[] cells) {
        cells[0] = 0;
      }
    }
  }
}
