package dev.warpbean.device;

import dev.warpbean.CudaCode;

/** Orders the grids that a kernel launches. */
@CudaCode(value = "cudaStream_t", include = ChildLaunch.HEADER)
public final class ChildStream implements AutoCloseable {
  private static final ChildStream TAIL = new ChildStream();
  private static final ChildStream FIRE_AND_FORGET = new ChildStream();

  private ChildStream() {}

  /**
   * A stream whose grids run in order. Only the grid that made it may use it, and must close it.
   */
  @CudaCode(value = "wb::new_stream()", include = ChildLaunch.HEADER)
  public static ChildStream create() {
    return new ChildStream();
  }

  /** Starts each grid as soon as there is room, in no order. */
  @CudaCode(
      value = "cudaStreamFireAndForget",
      include = ChildLaunch.HEADER,
      effect = CudaCode.Effect.NONE)
  public static ChildStream fireAndForget() {
    return FIRE_AND_FORGET;
  }

  /**
   * Starts each grid, in order, once the launching grid and all its other children have finished.
   * This is the way to use what children wrote.
   */
  @CudaCode(
      value = "cudaStreamTailLaunch",
      include = ChildLaunch.HEADER,
      effect = CudaCode.Effect.NONE)
  public static ChildStream tail() {
    return TAIL;
  }

  /** Gives back a stream from {@link #create}. Grids already launched on it still run. */
  @Override
  @CudaCode(value = "wb::close_stream($this)", include = ChildLaunch.HEADER)
  public void close() {
    // The JVM runs children one at a time in launch order, so its streams hold nothing.
  }
}
