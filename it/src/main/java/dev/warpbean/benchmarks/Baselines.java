package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Stream;

/**
 * The rivals that need host code, which is in {@code src/benchmark/baselines.cu}. They work on
 * Warpbean's own arrays and stream, and return an error code.
 */
final class Baselines {
  private static final int SCRATCH_BYTES = 16 << 20;

  private Baselines() {}

  /** {@link #sum} or {@link #inclusiveSum}. */
  interface Cub {
    int queue(long stream, long x, long out, int length, long scratch, long scratchBytes);
  }

  static Runnable cub(Cub algorithm, Contest contest, DeviceFloats x, DeviceFloats out) {
    Stream stream = contest.stream;
    DeviceBytes scratch = contest.keep(stream.bytes(SCRATCH_BYTES));
    long[] at = {stream.handle(), x.address(stream), out.address(stream), scratch.address(stream)};
    return () ->
        check(algorithm.queue(at[0], at[1], at[2], (int) x.length(), at[3], SCRATCH_BYTES));
  }

  static void check(int error) {
    if (error != 0) {
      throw new IllegalStateException(
          error < 0
              ? "cuBLAS or cuRAND is not on the library path. Add its folder to LD_LIBRARY_PATH."
              : "A baseline failed with error " + error + ".");
    }
  }

  static native int sum(long stream, long x, long out, int length, long scratch, long scratchBytes);

  static native int inclusiveSum(
      long stream, long x, long out, int length, long scratch, long scratchBytes);

  /** Of ints, longs or floats; and with ints, of int values too, unless their address is 0. */
  static native int sort(
      long stream,
      long keys,
      long sortedKeys,
      long values,
      long sortedValues,
      int keyBytes,
      boolean floats,
      int length,
      long scratch,
      long scratchBytes);

  static native int flagged(
      long stream,
      long x,
      long mask,
      long out,
      long count,
      int length,
      long scratch,
      long scratchBytes);

  /** Sorts by the low {@code bits} of the groups, and sums the ints or longs of each. */
  static native int groupSums(
      long stream,
      long groups,
      long values,
      long sums,
      int valueBytes,
      int bits,
      int length,
      long scratch,
      long scratchBytes);

  static native int uniform(long stream, long out, int length);

  static native int yAx(long stream, long y, long a, long x, int rows, int columns, long out);

  static native int sgemm(long stream, long a, long b, long c, int n);

  /** Of fp16 or bf16, to floats. */
  static native int halfGemm(long stream, long a, long b, long c, int n, boolean bfloat16);

  /** Launches a saxpy {@code count} times, and if asked waits after each. */
  static native int launches(long stream, long x, long y, int length, int count, boolean waits);

  /** Records a graph of {@code count} such launches, in place of the last. */
  static native int capture(long stream, long x, long y, int length, int count);

  static native int replays(long stream, int count, boolean waits);
}
