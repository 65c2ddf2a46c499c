package dev.warpbean.device;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;

/** All threads of a cooperative launch. */
public final class Grid {
  private Grid() {}

  /**
   * Waits until every thread of the grid has got here or returned, and makes their writes visible.
   * The launch must be cooperative.
   */
  @CudaCode(
      value = "wb::grid_sync($thread)",
      include = "warpbean/grid.cuh",
      effect = CudaCode.Effect.GRID)
  public static void sync() {
    Lane.current().meetGrid();
  }
}
