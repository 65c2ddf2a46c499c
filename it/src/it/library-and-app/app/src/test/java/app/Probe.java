package app;

import dev.warpbean.GpuKernel;

class Probe {
  @GpuKernel
  static void callsMainCode(int[] cell) {
    cell[0] = App.answer(1);
  }
}
