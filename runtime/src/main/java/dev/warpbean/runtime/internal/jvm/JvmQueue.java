package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.internal.LaneThread;
import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.Fault;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Marker;
import dev.warpbean.runtime.internal.Queue;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A stream on the JVM: one thread that takes launches in order, and ends when it has none. */
final class JvmQueue implements Queue {
  private final OptionalLong seed;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), LaneThread::new);
  private final Deque<Fault> faults = new ConcurrentLinkedDeque<>();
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

  JvmQueue(OptionalLong seed) {
    this.seed = seed;
  }

  @Override
  public void launch(LoadedKernel loaded, Geometry shape, Arguments arguments, long ticket) {
    JvmKernel kernel = (JvmKernel) loaded;
    GridRun grid = new GridRun(shape.copy(), kernel.bind(arguments), seed);
    last =
        CompletableFuture.runAsync(
            () ->
                grid.runWithDescendants()
                    .ifPresent(
                        failure -> {
                          if (faults.size() < Fault.MOST_KEPT) {
                            faults.add(
                                new Fault(
                                    ticket,
                                    kernel.name(),
                                    failure.block(),
                                    failure.thread(),
                                    failure.cause()));
                          }
                        }),
            thread);
  }

  @Override
  public void await() {
    last.join();
  }

  @Override
  public Marker mark() {
    CompletableFuture<Long> reachedAt = CompletableFuture.supplyAsync(System::nanoTime, thread);
    last = reachedAt;
    return new JvmMarker(reachedAt);
  }

  @Override
  public void waitFor(Marker marker) {
    last = CompletableFuture.runAsync(marker::await, thread);
  }

  @Override
  public List<Fault> collect(long ticket) {
    Fault oldest = faults.peek();
    if (oldest == null || oldest.ticket() > ticket) {
      return List.of();
    }
    await();
    List<Fault> taken = List.copyOf(faults);
    faults.clear();
    return taken;
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
