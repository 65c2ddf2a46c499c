package dev.warpbean.benchmarks;

import dev.warpbean.GpuKernel;
import dev.warpbean.Unroll;
import dev.warpbean.device.Block;
import dev.warpbean.device.BlockIdx;
import dev.warpbean.device.Float4;
import dev.warpbean.device.Pipeline;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;

/**
 * The fastest product of n × n matrices here, for n a multiple of 128. Tiles arrive by asynchronous
 * copies while earlier ones are multiplied, and each thread keeps its sums in registers.
 */
final class FastSgemm {
  static final int ROWS = 128;
  static final int COLUMNS = 128;
  private static final int THREADS = 256;
  private static final int DEPTH = 16;
  private static final int STAGES = 2;
  private static final int OWN_ROWS = 8;
  private static final int OWN_COLUMNS = 8;

  /** A warp is 4 × 8 threads. */
  private static final int WARPS_ACROSS = COLUMNS / (8 * OWN_COLUMNS);

  /** Keeps the copies that transpose a tile out of each other's banks. */
  private static final int PADDED = ROWS + 4;

  private FastSgemm() {}

  @GpuKernel(block = THREADS, blocksPerMultiprocessor = 2)
  static void multiply(float[] a, float[] b, float[] c, int n) {
    float[][] left = Shared.floats(STAGES, DEPTH * PADDED);
    float[][] right = Shared.floats(STAGES, DEPTH * COLUMNS);
    int warp = ThreadIdx.x() / 32;
    int lane = ThreadIdx.x() % 32;
    int row = warp / WARPS_ACROSS * 4 * OWN_ROWS + lane / 8 * 4;
    int column = warp % WARPS_ACROSS * 8 * OWN_COLUMNS + lane % 8 * 4;
    float[][] sums = new float[OWN_ROWS][OWN_COLUMNS];
    for (@Unroll int stage = 0; stage < STAGES - 1; stage++) {
      fetch(a, b, n, stage * DEPTH, left[stage], right[stage]);
      Pipeline.commit();
    }
    for (int start = 0; start < n; start += DEPTH) {
      Pipeline.waitPrior(STAGES - 2);
      Block.sync();
      int ahead = start + (STAGES - 1) * DEPTH;
      if (ahead < n) {
        fetch(a, b, n, ahead, left[ahead / DEPTH % STAGES], right[ahead / DEPTH % STAGES]);
      }
      Pipeline.commit();
      accumulate(left[start / DEPTH % STAGES], right[start / DEPTH % STAGES], row, column, sums);
    }
    for (@Unroll int i = 0; i < OWN_ROWS; i++) {
      int first =
          (BlockIdx.y() * ROWS + row + i / 4 * 16 + i % 4) * n + BlockIdx.x() * COLUMNS + column;
      for (@Unroll int j = 0; j < OWN_COLUMNS; j += 4) {
        new Float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3])
            .store(c, first + j * 8);
      }
    }
  }

  private static void fetch(float[] a, float[] b, int n, int start, float[] left, float[] right) {
    int t = ThreadIdx.x();
    for (@Unroll int i = 0; i < ROWS; i += THREADS / DEPTH) {
      Pipeline.copy(
          a,
          (BlockIdx.y() * ROWS + t / DEPTH + i) * n + t % DEPTH + start,
          left,
          t % DEPTH * PADDED + t / DEPTH + i);
    }
    int column = t * 4 % COLUMNS;
    for (@Unroll int i = 0; i < DEPTH; i += THREADS * 4 / COLUMNS) {
      int k = t * 4 / COLUMNS + i;
      Pipeline.copy4(
          b, (start + k) * n + BlockIdx.x() * COLUMNS + column, right, k * COLUMNS + column);
    }
  }

  private static void accumulate(float[] left, float[] right, int row, int column, float[][] sums) {
    for (@Unroll int k = 0; k < DEPTH; k++) {
      float[] p = new float[OWN_ROWS];
      float[] q = new float[OWN_COLUMNS];
      for (@Unroll int i = 0; i < OWN_ROWS; i += 4) {
        unpack(Float4.load(left, k * PADDED + row + i * 4), p, i);
      }
      for (@Unroll int j = 0; j < OWN_COLUMNS; j += 4) {
        unpack(Float4.load(right, k * COLUMNS + column + j * 8), q, j);
      }
      for (@Unroll int i = 0; i < OWN_ROWS; i++) {
        for (@Unroll int j = 0; j < OWN_COLUMNS; j++) {
          sums[i][j] = Math.fma(p[i], q[j], sums[i][j]);
        }
      }
    }
  }

  private static void unpack(Float4 vector, float[] into, int at) {
    into[at] = vector.x();
    into[at + 1] = vector.y();
    into[at + 2] = vector.z();
    into[at + 3] = vector.w();
  }
}
