package demo;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;

public class Blas {
  @GpuKernel
  static void saxpy(float a, float[] x, float[] y) {
    int i = GlobalIdx.x();
    if (i < y.length) {
      y[i] = a * x[i] + y[i];
    }
  }

  public static void main(String[] args) {
    float[] xs = {1, 2, 3};
    float[] ys = {10, 20, 30};
    try (Device device = Device.open()) {
      BlasKernels kernels = BlasKernels.on(device); // generated

      // Java arrays: copies in, runs, waits, and copies back what the kernel may have written.
      kernels.saxpy(Launch.over(3), 2f, xs, ys);

      // Device arrays: the data stays on the device and the call returns at once.
      try (DeviceFloats x = device.copyOf(xs);
          DeviceFloats y = device.copyOf(ys)) {
        kernels.saxpy(Launch.grid(1).block(32), 2f, x, y);
        System.out.println(Arrays.toString(y.toArray())); // [14.0, 28.0, 42.0]
      }
    }
  }
}
