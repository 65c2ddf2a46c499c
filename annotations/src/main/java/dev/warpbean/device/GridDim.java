package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;

/** The size of the grid, in blocks. */
public final class GridDim {
  private GridDim() {}

  /** Along x. */
  @CudaCode(value = "gridDim.x", effect = NONE)
  public static int x() {
    return Lane.current().gridDimX;
  }

  /** Along y. */
  @CudaCode(value = "gridDim.y", effect = NONE)
  public static int y() {
    return Lane.current().gridDimY;
  }

  /** Along z. */
  @CudaCode(value = "gridDim.z", effect = NONE)
  public static int z() {
    return Lane.current().gridDimZ;
  }
}
