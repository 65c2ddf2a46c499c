package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;

/** The size of a block, in threads. */
public final class BlockDim {
  private BlockDim() {}

  /** Along x. */
  @CudaCode(value = "blockDim.x", effect = NONE)
  public static int x() {
    return Lane.current().blockDimX;
  }

  /** Along y. */
  @CudaCode(value = "blockDim.y", effect = NONE)
  public static int y() {
    return Lane.current().blockDimY;
  }

  /** Along z. */
  @CudaCode(value = "blockDim.z", effect = NONE)
  public static int z() {
    return Lane.current().blockDimZ;
  }
}
