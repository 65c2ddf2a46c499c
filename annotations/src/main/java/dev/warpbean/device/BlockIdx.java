package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;

/** The block's index in the grid. */
public final class BlockIdx {
  private BlockIdx() {}

  /** Along x. */
  @CudaCode(value = "blockIdx.x", effect = NONE)
  public static int x() {
    return Lane.current().blockX;
  }

  /** Along y. */
  @CudaCode(value = "blockIdx.y", effect = NONE)
  public static int y() {
    return Lane.current().blockY;
  }

  /** Along z. */
  @CudaCode(value = "blockIdx.z", effect = NONE)
  public static int z() {
    return Lane.current().blockZ;
  }
}
