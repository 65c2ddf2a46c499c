package dev.warpbean.benchmarks;

import dev.warpbean.runtime.CudaKernel;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;

/** The rivals in CUDA C++. They work on Warpbean's own arrays and stream. */
final class Baselines {
  static final String NAME = "CUDA C++";

  private Baselines() {}

  /** Queues a kernel of {@code src/main/cuda/benchmarks/rivals.cu}. */
  static Runnable kernel(String name, Stream stream, Launch launch, Object... arguments) {
    CudaKernel kernel = CudaKernel.of(Baselines.class, "benchmarks/rivals.cu", name);
    return () -> kernel.launch(stream, launch, arguments);
  }

  /** The rest are host code in {@code src/benchmark/baselines.cu}, and return an error code. */
  static void check(int error) {
    if (error != 0) {
      throw new IllegalStateException(
          error < 0
              ? "cuBLAS is not on the library path. Add its folder to LD_LIBRARY_PATH."
              : "A baseline failed with error " + error + ".");
    }
  }

  static native int sum(long stream, long x, long out, int length, long scratch, long scratchBytes);

  static native int inclusiveSum(
      long stream, long x, long out, int length, long scratch, long scratchBytes);

  static native int yAx(long stream, long y, long a, long x, int rows, int columns, long out);

  static native int sgemm(long stream, long a, long b, long c, int n);

  /** Launches a saxpy {@code count} times, and if asked waits after each. */
  static native int launches(long stream, long x, long y, int length, int count, boolean waits);

  /** Records a graph of {@code count} such launches, in place of the last. */
  static native int capture(long stream, long x, long y, int length, int count);

  static native int replays(long stream, int count, boolean waits);
}
