package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.Fault;
import dev.warpbean.runtime.internal.FaultLog;
import dev.warpbean.runtime.internal.PrimitiveType;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * {@code wb::Mailbox}: a ring of fault reports in host memory, so that a wait finds out about
 * faults without asking the driver. Kernels add to it while the host takes from it.
 */
final class Mailbox {
  private static final int WRITTEN = 0;
  private static final int TAKEN = 4;
  private static final int FIRST_DROPPED = 8;
  private static final int LAST_DROPPED = 16;
  private static final int LAST_DROPPED_SEEN = 24;
  private static final int FIRST_REPORT = 32;
  private static final int VALUES_AT = 40;
  private static final int MOST_VALUES = 32;
  private static final int REPORT_BYTES = VALUES_AT + MOST_VALUES * Long.BYTES;

  private final CudaBackend backend;
  private final Driver.HostBlock block;
  private final ByteBuffer bytes;

  Mailbox(CudaBackend backend) {
    this.backend = backend;
    this.block = backend.driver.allocateHost(FIRST_REPORT + Fault.MOST_KEPT * REPORT_BYTES);
    this.bytes = block.bytes();
  }

  void reset() {
    bytes.put(0, new byte[FIRST_REPORT]);
  }

  long address() {
    return block.address();
  }

  void drain(FaultLog log, ReplayBase base) {
    int written = bytes.getInt(WRITTEN);
    long lastDropped = bytes.getLong(LAST_DROPPED);
    VarHandle.acquireFence();
    for (int next = bytes.getInt(TAKEN); next != written; next++) {
      log.add(
          read(
              FIRST_REPORT + Integer.remainderUnsigned(next, Fault.MOST_KEPT) * REPORT_BYTES,
              base));
      VarHandle.releaseFence();
      bytes.putInt(TAKEN, next + 1);
    }
    if (lastDropped != bytes.getLong(LAST_DROPPED_SEEN)) {
      log.addGap(base.failure(bytes.getLong(FIRST_DROPPED)), base.failure(lastDropped));
      VarHandle.releaseFence();
      bytes.putLong(LAST_DROPPED_SEEN, lastDropped);
    }
  }

  private Fault read(int at, ReplayBase base) {
    CudaFunction kernel = backend.kernel(bytes.getInt(at + 8));
    long[] values = new long[MOST_VALUES];
    PrimitiveType.LONG.decode(bytes, at + VALUES_AT, values, 0, MOST_VALUES);
    Throwable cause = kernel.site(bytes.getInt(at + 12)).exception(values);
    return new Fault(
        base.failure(bytes.getLong(at)), kernel.spec().name(), dim3(at + 16), dim3(at + 28), cause);
  }

  private Dim3 dim3(int at) {
    return new Dim3(bytes.getInt(at), bytes.getInt(at + 4), bytes.getInt(at + 8));
  }

  void close() {
    backend.driver.freeHost(block);
  }
}
