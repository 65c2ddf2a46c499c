package dev.warpbean.benchmarks;

import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** The CUDA C++ saxpy, in the context that an open device has made current on this thread. */
final class NativeSaxpy {
  private static final int BLOCK = 256;

  private final CUfunction function = new CUfunction();
  private final CUdeviceptr x = new CUdeviceptr();
  private final CUdeviceptr y = new CUdeviceptr();
  private final CUevent start = new CUevent();
  private final CUevent end = new CUevent();
  private final int length;

  NativeSaxpy(byte[] fatbin, float[] xs, float[] ys) {
    length = xs.length;
    CUmodule module = new CUmodule();
    check(JCudaDriver.cuModuleLoadData(module, fatbin));
    check(JCudaDriver.cuModuleGetFunction(function, module, "saxpy"));
    upload(xs, x);
    upload(ys, y);
    check(JCudaDriver.cuEventCreate(start, 0));
    check(JCudaDriver.cuEventCreate(end, 0));
  }

  /** Milliseconds for each of {@code launches}, after one untimed launch. */
  double time(float a, int launches) {
    Pointer parameters =
        Pointer.to(
            Pointer.to(new float[] {a}),
            Pointer.to(x),
            Pointer.to(y),
            Pointer.to(new int[] {length}));
    launch(parameters);
    check(JCudaDriver.cuEventRecord(start, null));
    for (int i = 0; i < launches; i++) {
      launch(parameters);
    }
    check(JCudaDriver.cuEventRecord(end, null));
    check(JCudaDriver.cuEventSynchronize(end));
    float[] millis = new float[1];
    check(JCudaDriver.cuEventElapsedTime(millis, start, end));
    return (double) millis[0] / launches;
  }

  private void launch(Pointer parameters) {
    check(
        JCudaDriver.cuLaunchKernel(
            function, (length + BLOCK - 1) / BLOCK, 1, 1, BLOCK, 1, 1, 0, null, parameters, null));
  }

  float[] result() {
    float[] ys = new float[length];
    check(JCudaDriver.cuMemcpyDtoH(Pointer.to(ys), y, (long) length * Float.BYTES));
    return ys;
  }

  private static void upload(float[] values, CUdeviceptr target) {
    check(JCudaDriver.cuMemAlloc(target, (long) values.length * Float.BYTES));
    check(JCudaDriver.cuMemcpyHtoD(target, Pointer.to(values), (long) values.length * Float.BYTES));
  }

  private static void check(int result) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw new IllegalStateException(CUresult.stringFor(result));
    }
  }
}
