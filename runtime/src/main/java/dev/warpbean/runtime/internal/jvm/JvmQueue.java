package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Commands;
import dev.warpbean.runtime.internal.backend.Fault;
import dev.warpbean.runtime.internal.backend.FaultLog;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.HostMemory;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.backend.Marker;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.data.BufferData;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A stream on the JVM: one thread at a time takes its work, in order. */
final class JvmQueue implements Queue {
  /** As a GPU's driver does, this holds up a caller that is far ahead, which bounds the memory. */
  private static final int MOST_QUEUED = 1024;

  private final JvmSettings settings;
  private final Executor thread = new SerialExecutor();
  private final Semaphore room = new Semaphore(MOST_QUEUED);
  private final List<Fault> faults = new ArrayList<>();
  private long firstDropped;
  private long lastDropped;
  private long ticket;

  /** Used by the queue's thread alone. */
  private volatile long failedTicket;

  private volatile CompletableFuture<?> last = CompletableFuture.completedFuture(null);

  private record JvmMarker(CompletableFuture<Long> reachedAt) implements Marker {
    @Override
    public boolean isDone() {
      return reachedAt.isDone();
    }

    @Override
    public void await() {
      reachedAt.join();
    }

    @Override
    public Duration since(Marker start) {
      return Duration.ofNanos(reachedAt.join() - ((JvmMarker) start).reachedAt.join());
    }

    @Override
    public void close() {
      // It holds nothing but heap.
    }
  }

  JvmQueue(JvmSettings settings) {
    this.settings = settings;
  }

  @Override
  public void begin(long ticket) {
    this.ticket = ticket;
  }

  @Override
  public void launch(LoadedKernel kernel, Geometry shape, Arguments arguments) {
    Geometry ownShape = shape.copy();
    Arguments ownArguments = arguments.copy();
    ownArguments.refuseNulls(kernel.spec());
    command(kernel.spec().name(), () -> ((JvmKernel) kernel).run(ownShape, ownArguments, settings));
  }

  @Override
  public void copy(ArrayView source, ArrayView target) {
    transfer(
        () -> {
          if (source.memory() instanceof HostMemory host) {
            target
                .memory()
                .write(
                    target,
                    BufferData.of(host.bytes(source.offset(), source.length()), source.type()));
          } else if (target.memory() instanceof HostMemory host) {
            source
                .memory()
                .read(
                    source,
                    BufferData.of(host.bytes(target.offset(), target.length()), target.type()));
          } else {
            try (Reinterpretation views = new Reinterpretation()) {
              JvmMemory.copy(views.of(source, false), views.of(target, true));
            }
          }
        });
  }

  @Override
  public void fill(ArrayView view, ByteBuffer element) {
    transfer(
        () -> {
          try (Reinterpretation views = new Reinterpretation()) {
            ArrayView target = views.of(view, true);
            ((JvmMemory) target.memory())
                .change(
                    () ->
                        JvmMemory.fill(
                            JvmMemory.rowsOf(target),
                            target.offset(),
                            target.length(),
                            element,
                            target.type()));
          }
        });
  }

  private void transfer(Runnable transfer) {
    command(
        "(a copy)",
        () -> {
          transfer.run();
          return Optional.empty();
        });
  }

  private void command(String name, Supplier<Optional<GridRun.Failure>> command) {
    long own = ticket;
    room.acquireUninterruptibly();
    enqueue(
        () -> {
          try {
            if (failedTicket != own) {
              command.get().ifPresent(failure -> report(failure.asFault(own, name)));
            }
          } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
            report(Fault.of(own, name, e));
          } finally {
            room.release();
          }
        });
  }

  void enqueue(Runnable task) {
    last = CompletableFuture.runAsync(task, thread);
  }

  private synchronized void report(Fault fault) {
    failedTicket = fault.ticket();
    if (faults.size() < Fault.MOST_KEPT) {
      faults.add(fault);
    } else {
      firstDropped = lastDropped == 0 ? fault.ticket() : firstDropped;
      lastDropped = fault.ticket();
    }
  }

  @Override
  public Replay prepare(List<Consumer<Commands>> steps) {
    return new Replay() {
      @Override
      public void run(long lastTicket) {
        for (int i = 0; i < steps.size(); i++) {
          begin(lastTicket + 1 + i);
          steps.get(i).accept(JvmQueue.this);
        }
      }

      @Override
      public void close() {
        // It holds nothing but heap.
      }
    };
  }

  @Override
  public void await() {
    last.join();
  }

  @Override
  public Marker mark(Marker.Purpose purpose) {
    CompletableFuture<Long> reachedAt =
        last.isDone()
            ? CompletableFuture.completedFuture(System.nanoTime())
            : CompletableFuture.supplyAsync(System::nanoTime, thread);
    last = reachedAt;
    return new JvmMarker(reachedAt);
  }

  @Override
  public void waitFor(Marker marker) {
    enqueue(marker::await);
  }

  @Override
  public synchronized void collect(long upTo, FaultLog log) {
    faults.forEach(log::add);
    faults.clear();
    if (lastDropped != 0) {
      log.addGap(firstDropped, lastDropped);
      lastDropped = 0;
    }
  }

  @Override
  public void foreign(Consumer<ForeignStream> calls) {
    requireForeignWork();
  }

  @Override
  public void requireForeignWork() {
    throw JvmBackend.needsCuda("way to run other CUDA libraries");
  }

  @Override
  public long handle() {
    throw JvmBackend.needsCuda("stream handles");
  }

  @Override
  public void close() {
    // It has no thread once its work is done.
  }
}
