package demo;

import dev.warpbean.GpuKernel;
import dev.warpbean.Unroll;

class Crowded {
  @GpuKernel(checks = false)
  static void keep(float[] cells, int rounds) {
    float[] values = new float[64];
    for (int round = 0; round < rounds; round++) {
      for (@Unroll int i = 0; i < 64; i++) {
        values[i] = values[i] * values[63 - i] + cells[i];
      }
    }
    for (@Unroll int i = 0; i < 64; i++) {
      cells[i] = values[i];
    }
  }
}
