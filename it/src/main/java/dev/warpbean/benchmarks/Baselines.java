package dev.warpbean.benchmarks;

/**
 * The CUDA C++ of {@code baselines.cu}, on Warpbean's own arrays and stream. Each returns CUDA's
 * error code.
 */
final class Baselines {
  private Baselines() {}

  static void check(int error) {
    if (error != 0) {
      throw new IllegalStateException("A baseline failed with CUDA error " + error + ".");
    }
  }

  static native int saxpy(long stream, float a, long x, long y, int length);

  static native int axpy(long stream, float a, long x, long y, long out, int length);

  static native int axpyVectorised(long stream, float a, long x, long y, long out, int length);

  static native int sum(long stream, long x, long out, int length, long scratch, long scratchBytes);

  static native int inclusiveSum(
      long stream, long x, long out, int length, long scratch, long scratchBytes);

  static native int yAx(long stream, long y, long a, long x, int rows, int columns, long out);
}
