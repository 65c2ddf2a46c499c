package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Lane;

/** The thread's index in its block. */
public final class ThreadIdx {
  private ThreadIdx() {}

  /** Along x. */
  @CudaCode(value = "threadIdx.x", effect = NONE)
  public static int x() {
    return Lane.current().threadX;
  }

  /** Along y. */
  @CudaCode(value = "threadIdx.y", effect = NONE)
  public static int y() {
    return Lane.current().threadY;
  }

  /** Along z. */
  @CudaCode(value = "threadIdx.z", effect = NONE)
  public static int z() {
    return Lane.current().threadZ;
  }
}
