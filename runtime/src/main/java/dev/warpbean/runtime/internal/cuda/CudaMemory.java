package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Memory;
import dev.warpbean.runtime.internal.Rows;

/** An array in a GPU's memory. An empty one borrows the backend's block. */
record CudaMemory(CudaBackend backend, ElementType type, Driver.DeviceBlock block, long length)
    implements Memory {
  @Override
  public void write(Rows source) {
    backend.staging.upload(type, source, block);
  }

  @Override
  public void read(Rows target) {
    backend.staging.download(type, block, target);
  }

  @Override
  public void free() {
    if (length > 0) {
      backend.driver.free(block);
    }
  }
}
