package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.backend.Fault;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code wb::Prints}: the values that a stream's kernels have printed since its last wait. After
 * the header each entry is a word of kernel and site, two of block and thread, and the values.
 */
final class PrintBuffer {
  private static final String SIZE_PROPERTY = "warpbean.printBufferBytes";
  private static final int DEFAULT_BYTES = 8 << 20;
  private static final int USED = Structs.PRINTS_USED / Long.BYTES;
  private static final int DROPPED = Structs.PRINTS_DROPPED / Long.BYTES;
  private static final int CAPACITY = Structs.PRINTS_CAPACITY / Long.BYTES;
  private static final int HEADER_WORDS = Structs.PRINTS_WORDS / Long.BYTES;
  private static final int ENTRY_HEADER_WORDS = 3;

  private final CudaBackend backend;
  private final long block;
  private final String size;
  private final int capacity;

  PrintBuffer(CudaBackend backend) {
    this.size = wantedSize();
    if (!size.matches("[0-9]{1,9}")) {
      throw new IllegalArgumentException(
          "-D"
              + SIZE_PROPERTY
              + " must be a number of bytes below 1000000000, not \""
              + size
              + "\".");
    }
    this.backend = backend;
    this.capacity = Integer.parseInt(size) / Long.BYTES;
    this.block = backend.allocateBytes((long) (HEADER_WORDS + capacity) * Long.BYTES);
    reset();
  }

  private static String wantedSize() {
    return System.getProperty(SIZE_PROPERTY, String.valueOf(DEFAULT_BYTES));
  }

  boolean hasWantedSize() {
    return size.equals(wantedSize());
  }

  long address() {
    return block;
  }

  /** Prints all entries. Returns the failure of the first format that Java rejects, if any. */
  List<Fault> drain(long ticket) {
    long[] header = download(HEADER_WORDS);
    if (header[USED] == 0) {
      return List.of();
    }
    long[] words = download(HEADER_WORDS + (int) Math.min(header[USED], capacity));
    reset();
    List<Fault> faults = new ArrayList<>();
    Map<Long, Site> sites = new HashMap<>();
    // An entry that did not fit leaves a zero word.
    for (int at = HEADER_WORDS; at < words.length && words[at] != 0; ) {
      CudaFunction kernel = backend.kernel((int) (words[at] >>> 32));
      Site site = sites.computeIfAbsent(words[at], word -> kernel.site(word.intValue()));
      int end = at + ENTRY_HEADER_WORDS + site.valueCount();
      try {
        site.print(Arrays.copyOfRange(words, at + ENTRY_HEADER_WORDS, end));
      } catch (Throwable e) {
        if (faults.isEmpty()) {
          faults.add(
              new Fault(
                  ticket,
                  kernel.spec().name(),
                  index(words[at + 1]),
                  index(words[at + 2]),
                  Fault.NO_ELEMENT,
                  site.thrownHere(e)));
        }
      }
      at = end;
    }
    if (header[DROPPED] > 0) {
      System.getLogger("dev.warpbean")
          .log(
              System.Logger.Level.WARNING,
              "The print buffer overflowed, and the last "
                  + header[DROPPED]
                  + " prints were lost. Wait for the stream more often, or raise -D"
                  + SIZE_PROPERTY
                  + " above "
                  + (long) capacity * Long.BYTES
                  + ".");
    }
    return faults;
  }

  private static Dim3 index(long word) {
    return new Dim3((int) (word >>> 32), (char) (word >>> 16), (char) word);
  }

  private long[] download(int count) {
    long[] words = new long[count];
    backend.staging.download(PrimitiveType.LONG, block, Rows.of(words, 1));
    return words;
  }

  private void reset() {
    long[] header = new long[HEADER_WORDS];
    header[CAPACITY] = capacity;
    backend.staging.upload(PrimitiveType.LONG, Rows.of(header, 1), block);
  }

  void close() {
    backend.driver.free(block);
  }
}
