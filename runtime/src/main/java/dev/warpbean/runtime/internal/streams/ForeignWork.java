package dev.warpbean.runtime.internal.streams;

import dev.warpbean.runtime.internal.backend.ForeignStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Calls of another CUDA library, with the arrays that they use. */
public final class ForeignWork implements Work {
  private final DeviceCore device;
  private final List<ArrayCore> reads;
  private final List<ArrayCore> writes;
  private final Consumer<Loan> calls;

  private ForeignWork(
      DeviceCore device, List<ArrayCore> reads, List<ArrayCore> writes, Consumer<Loan> calls) {
    this.device = device;
    this.reads = reads;
    this.writes = writes;
    this.calls = calls;
  }

  public static void submit(
      StreamCore stream, List<ArrayCore> reads, List<ArrayCore> writes, Consumer<Loan> calls) {
    ForeignWork work = new ForeignWork(stream.device(), reads, writes, calls);
    work.arrays()
        .forEach(
            array -> {
              array.requireOpen();
              stream.device().requireOwn(array.device(), array.toString());
            });
    stream.queue.requireForeignWork();
    stream.submit(work);
  }

  private Stream<ArrayCore> arrays() {
    return Stream.concat(reads.stream(), writes.stream());
  }

  @Override
  public void addTo(Batch batch) {
    reads.forEach(array -> batch.use(array, false));
    writes.forEach(array -> batch.use(array, true));
    batch.foreign(
        stream -> {
          Loan loan = new Loan(stream);
          try {
            device.runForeign(() -> calls.accept(loan));
          } finally {
            loan.returned = true;
          }
        });
  }

  /** The stream and the addresses, for as long as the calls run. */
  public final class Loan {
    private final ForeignStream stream;
    private volatile boolean returned;

    private Loan(ForeignStream stream) {
      this.stream = stream;
    }

    public ForeignStream stream() {
      requireRunning();
      return stream;
    }

    public long address(ArrayCore array) {
      requireRunning();
      if (arrays().noneMatch(declared -> declared.allocation == array.allocation)) {
        throw new IllegalArgumentException(
            array + " is not among the arrays that this work reads or writes. Add it to one list.");
      }
      return device.backend.address(array.view);
    }

    private void requireRunning() {
      if (returned) {
        throw new IllegalStateException("A ForeignCall serves only until its lambda returns.");
      }
    }
  }
}
