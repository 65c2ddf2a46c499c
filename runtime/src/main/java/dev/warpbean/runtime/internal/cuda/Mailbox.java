package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.backend.Fault;
import dev.warpbean.runtime.internal.backend.FaultLog;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/**
 * {@code wb::Mailbox}: a ring of fault reports in host memory, so that a wait finds out about
 * faults without asking the driver. Kernels add to it while the host takes from it.
 */
final class Mailbox {
  private final CudaBackend backend;
  private final Driver.HostBlock block;
  private final ByteBuffer bytes;

  Mailbox(CudaBackend backend) {
    this.backend = backend;
    this.block = backend.driver.allocateHost(Structs.MAILBOX_BYTES);
    this.bytes = block.bytes();
  }

  void reset() {
    bytes.put(0, new byte[Structs.MAILBOX_REPORTS]);
    bytes.put(Structs.MAILBOX_ELEMENTS, new byte[Fault.MOST_KEPT * Long.BYTES]);
  }

  long address() {
    return block.address();
  }

  void drain(FaultLog log, ReplayBase base) {
    int written = bytes.getInt(Structs.MAILBOX_WRITTEN);
    long lastDropped = bytes.getLong(Structs.MAILBOX_LAST_DROPPED);
    VarHandle.acquireFence();
    for (int next = bytes.getInt(Structs.MAILBOX_TAKEN); next != written; next++) {
      log.add(read(Integer.remainderUnsigned(next, Fault.MOST_KEPT), base));
      VarHandle.releaseFence();
      bytes.putInt(Structs.MAILBOX_TAKEN, next + 1);
    }
    if (lastDropped != bytes.getLong(Structs.MAILBOX_LAST_DROPPED_SEEN)) {
      log.addGap(
          base.failure(bytes.getLong(Structs.MAILBOX_FIRST_DROPPED)), base.failure(lastDropped));
      VarHandle.releaseFence();
      bytes.putLong(Structs.MAILBOX_LAST_DROPPED_SEEN, lastDropped);
    }
  }

  private Fault read(int slot, ReplayBase base) {
    int at = Structs.MAILBOX_REPORTS + slot * Structs.REPORT_BYTES;
    long element = bytes.getLong(Structs.MAILBOX_ELEMENTS + slot * Long.BYTES) - 1;
    // The slot's next writer may be a kernel of format 1, which leaves this alone.
    bytes.putLong(Structs.MAILBOX_ELEMENTS + slot * Long.BYTES, 0);
    CudaFunction kernel = backend.kernel(bytes.getInt(at + Structs.REPORT_KERNEL));
    long[] values = new long[Structs.MOST_REPORT_VALUES];
    PrimitiveType.LONG.decode(
        bytes, at + Structs.REPORT_VALUES, values, 0, Structs.MOST_REPORT_VALUES);
    Throwable cause = kernel.site(bytes.getInt(at + Structs.REPORT_SITE)).exception(values);
    long ticket = base.failure(bytes.getLong(at + Structs.REPORT_TICKET));
    String name = kernel.spec().name();
    Dim3 block = dim3(at + Structs.REPORT_BLOCK);
    if (kernel.spec().tiles() != null) {
      // Its blocks run in an order of their own, and give their x and y in place of an element.
      Dim3 own = new Dim3((int) element, (int) (element >> Integer.SIZE), block.z());
      return new Fault(ticket, name, own, new Dim3(0, 0, 0), Fault.NO_ELEMENT, cause);
    }
    return new Fault(ticket, name, block, dim3(at + Structs.REPORT_THREAD), element, cause);
  }

  private Dim3 dim3(int at) {
    return new Dim3(
        bytes.getInt(at), bytes.getInt(at + Integer.BYTES), bytes.getInt(at + 2 * Integer.BYTES));
  }

  void close() {
    backend.driver.freeHost(block);
  }
}
