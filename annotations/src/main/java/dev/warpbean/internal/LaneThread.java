package dev.warpbean.internal;

import org.jspecify.annotations.Nullable;

/** A thread that runs kernels. Finding its lane is a field read, which the JIT can see through. */
public final class LaneThread extends Thread {
  private static final long STACK_BYTES = 1 << 20;

  @Nullable Lane lane;

  public LaneThread(Runnable task) {
    super(null, task, "warpbean-kernel", STACK_BYTES);
    setDaemon(true);
  }
}
