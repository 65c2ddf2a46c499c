package app;

import dev.warpbean.GpuKernel;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.Launch;
import library.Squares;
import library.Steps;

public class App {
  static int answer(int x) {
    return Steps.after(y -> 2 * y, x) + Squares.of(x);
  }

  @GpuKernel
  static void compute(int[] cell) {
    cell[0] = answer(cell[0]);
  }

  public static void main(String[] args) {
    int[] cell = {4};
    try (Device device = Device.open()) {
      AppKernels.on(device).compute(Launch.grid(1).block(1), cell);
    }
    System.out.println("answer " + cell[0]);
  }
}
