package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Stream;

/** Sets the matrix products against their rivals. */
final class MatrixCases {
  private static final int N = 4096;

  /** cuBLAS may add in another order. */
  private static final double TOLERANCE = 1e-5;

  private MatrixCases() {}

  static void run(Contest contest) {
    Stream stream = contest.stream();
    MatrixProductsKernels kernels = MatrixProductsKernels.on(stream);
    DeviceFloats a = contest.keep(stream.copyOf(Samples.random(N * N, 1, -1, 1)));
    DeviceFloats b = contest.keep(stream.copyOf(Samples.random(N * N, 2, -1, 1)));
    DeviceFloats c = contest.keep(stream.floats(N * N));
    Contest.Outcome same = Contest.Outcome.of(c, 0);

    Launch tiles = Launch.over(N, N).block(MatrixProducts.TILE, MatrixProducts.TILE);
    Runnable tiled = () -> kernels.tiled(tiles, a, b, c, N);
    contest.kernel(
        "32 x 32 tiled matmul",
        same,
        tiled,
        () -> kernels.tiledUnchecked(tiles, a, b, c, N),
        Baselines.NAME,
        Baselines.kernel("tiled", stream, tiles, a, b, c, N));
    contest.pair(
        Results.Group.OTHER_KERNELS,
        "tiled matmul, block not declared",
        same,
        () -> kernels.tiledInAnyBlock(tiles, a, b, c, N),
        "declared",
        tiled);

    Launch large =
        Launch.grid(N / MatrixProducts.LARGE_TILE, N / MatrixProducts.LARGE_TILE).block(256);
    Runnable sgemm = () -> kernels.sgemm(large, a, b, c, N);
    contest.kernel(
        "register-tiled SGEMM",
        same,
        sgemm,
        () -> kernels.sgemmUnchecked(large, a, b, c, N),
        Baselines.NAME,
        Baselines.kernel("sgemm", stream, large, a, b, c, N));
    contest.pair(
        Results.Group.OTHER_KERNELS,
        "SGEMM, block not declared",
        same,
        () -> kernels.sgemmInAnyBlock(large, a, b, c, N),
        "declared",
        sgemm);

    FastSgemmKernels fast = FastSgemmKernels.on(stream);
    Launch grid = Launch.grid(N / FastSgemm.COLUMNS, N / FastSgemm.ROWS);
    long handle = stream.handle();
    long[] at = {a.address(stream), b.address(stream), c.address(stream)};
    contest.pair(
        Results.Group.OTHER_KERNELS,
        "best SGEMM, checks on",
        Contest.Outcome.of(c, TOLERANCE),
        () -> fast.multiply(grid, a, b, c, N),
        "cuBLAS FP32",
        () -> Baselines.check(Baselines.sgemm(handle, at[0], at[1], at[2], N)));
  }
}
