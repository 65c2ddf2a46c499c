package demo;

import dev.warpbean.GpuMap;
import library.Steps;

final class Walk {
  private Walk() {}

  @GpuMap
  static int step(int x) {
    return Steps.next(x);
  }
}
