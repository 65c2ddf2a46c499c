package demo;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;

class InPtx {
  @CudaCode(
      "int sum; asm(\"redux.sync.add.s32 %0, %1, -1;\" : \"=r\"(sum) : \"r\"($0));"
          + " return sum;")
  static int sum(int value) {
    return value;
  }

  @GpuKernel
  static void add(int[] cells) {
    cells[0] = sum(cells[1]);
  }
}
