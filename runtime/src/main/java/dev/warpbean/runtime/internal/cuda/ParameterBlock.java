package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.RecordType;
import dev.warpbean.runtime.internal.Shape;
import java.nio.ByteBuffer;

/**
 * The native block that every launch on a stream reuses: a table of addresses, then the values they
 * point to. The driver copies the values before the launch returns. The layouts are those of {@code
 * core.cuh}.
 */
final class ParameterBlock {
  /** Room for CUDA's 4 KiB of parameters, and a table entry and padding for each of Java's 255. */
  private static final int BYTES = 12 << 10;

  private final Driver.HostBlock block;
  private final ByteBuffer bytes;
  private int nextEntry;
  private int nextValue;

  ParameterBlock(Driver driver) {
    this.block = driver.allocateHost(BYTES);
    this.bytes = block.bytes();
  }

  Driver.HostBlock block() {
    return block;
  }

  void begin(int arguments) {
    nextEntry = 0;
    nextValue = (1 + arguments) * Long.BYTES;
  }

  /** {@code wb::Launch}, the first parameter of every kernel. */
  void putLaunch(
      long channel, long mailbox, long prints, long ticket, CudaKernel kernel, int sharedBytes) {
    int at = reserve(48);
    bytes
        .putLong(at, channel)
        .putLong(at + 8, mailbox)
        .putLong(at + 16, prints)
        .putLong(at + 24, ticket);
    bytes
        .putInt(at + 32, kernel.id())
        .putInt(at + 36, sharedBytes)
        .putInt(at + 40, kernel.asserts() ? 1 : 0);
  }

  void putArguments(KernelSpec kernel, Arguments arguments) {
    for (int i = 0; i < kernel.parameters().size(); i++) {
      switch (kernel.parameters().get(i).kind()) {
        // Little-endian, so a narrower value is the start of its long.
        case PRIMITIVE -> bytes.putLong(reserve(Long.BYTES), arguments.bits[i]);
        case RECORD ->
            ((RecordType<?>) arguments.type(i))
                .encodeOne(arguments.object(i), bytes, reserve(arguments.type(i).bytes()));
        case ARRAY -> putArray((ArrayView) arguments.object(i));
        case SPAN -> putSpan((ArrayView) arguments.object(i));
      }
    }
  }

  private void putArray(ArrayView array) {
    Shape shape = array.shape();
    int at = reserve(Long.BYTES + shape.rank() * Integer.BYTES);
    bytes.putLong(at, address(array));
    // Where there is no row 0 to go on with after a fault, it must look empty.
    boolean empty = false;
    for (int dimension = 0; dimension < shape.rank(); dimension++) {
      empty |= shape.size(dimension) == 0;
      bytes.putInt(
          at + Long.BYTES + dimension * Integer.BYTES, empty ? 0 : (int) shape.size(dimension));
    }
  }

  private void putSpan(ArrayView span) {
    int at = reserve(2 * Long.BYTES);
    bytes.putLong(at, address(span)).putLong(at + Long.BYTES, span.shape().length());
  }

  private static long address(ArrayView array) {
    return ((CudaMemory) array.memory()).block().address();
  }

  private int reserve(int size) {
    int at = nextValue;
    nextValue += (size + 7) & -8;
    bytes.putLong(nextEntry, block.address() + at);
    nextEntry += Long.BYTES;
    return at;
  }
}
