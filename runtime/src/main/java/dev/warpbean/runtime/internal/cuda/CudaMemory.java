package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Memory;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.data.HostData;
import java.util.List;

/**
 * An array in a GPU's memory. Making one asks nothing of the GPU: its zeros are written, and the
 * block's earlier users are waited for, by whoever first uses it.
 */
final class CudaMemory implements Memory {
  private final CudaBackend backend;

  private final MemoryPool.Block block;
  private final boolean pooled;
  private final long start;
  private long bytesToZero;

  /** Memory that is not {@code pooled} belongs to someone else. */
  CudaMemory(CudaBackend backend, MemoryPool.Block block, boolean pooled, long bytesToZero) {
    this.backend = backend;

    this.block = block;
    this.pooled = pooled;
    this.start = block.address();
    this.bytesToZero = bytesToZero;
  }

  /** A failed bounds check goes on with element 0, so an empty array needs one too. */
  static long address(ArrayView array) {
    CudaMemory memory = (CudaMemory) array.memory();
    return array.length() == 0 ? memory.backend.spareElement : memory.at(array);
  }

  private long at(ArrayView view) {
    return view.offset() == 0 ? start : start + view.firstByte();
  }

  @Override
  public synchronized void admit(Queue user) {
    CudaQueue queue = (CudaQueue) user;
    for (Fences.Fence fence : block.fences()) {
      if (fence.queue() != queue) {
        backend.driver.holdBack(queue.stream.handle(), fence.event());
      }
    }
    if (bytesToZero > 0) {
      backend.driver.set(block.address(), 0, 1, bytesToZero, queue.stream.handle());
      backend.fences.renew(block.fences(), queue);
      bytesToZero = 0;
    }
  }

  /** Waits outside the monitor, which a stream takes while it holds its own lock. */
  @Override
  public void settle() {
    for (List<Fences.Fence> ahead = trySettle(); !ahead.isEmpty(); ahead = trySettle()) {
      ahead.forEach(fence -> backend.driver.awaitEvent(fence.event()));
    }
  }

  private synchronized List<Fences.Fence> trySettle() {
    if (backend.fences.prune(block.fences(), null) && bytesToZero > 0) {
      backend.staging.zero(block.address(), bytesToZero);
      bytesToZero = 0;
    }
    return List.copyOf(block.fences());
  }

  @Override
  public boolean isForeign() {
    return !pooled && block.bytes() > 0;
  }

  @Override
  public void write(ArrayView view, HostData source) {
    backend.staging.upload(view.type(), source, at(view));
  }

  @Override
  public void read(ArrayView view, HostData target) {
    backend.staging.download(view.type(), at(view), target);
  }

  @Override
  public synchronized void keepFor(Queue queue) {
    backend.fences.renew(block.fences(), (CudaQueue) queue);
  }

  @Override
  public synchronized void free() {
    if (pooled) {
      backend.pool.give(block);
    } else {
      backend.fences.awaitAll(block.fences());
    }
  }
}
