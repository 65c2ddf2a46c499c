package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.Commands;
import dev.warpbean.runtime.internal.FaultLog;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Marker;
import dev.warpbean.runtime.internal.Queue;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A CUDA stream, with the memory through which its kernels get arguments and report back. */
final class CudaQueue implements Queue {
  /**
   * {@code wb::Channel}: the grid barrier's word, the last failed ticket, and the ticket before a
   * replay.
   */
  private static final int CHANNEL_BYTES = 24;

  private static final int BARRIER_BYTES = 8;
  private static final int REPLAY_BASE = 16;

  final Driver.Handle stream;
  private final CudaBackend backend;
  private final Driver driver;
  private final long channel;
  private final Mailbox mailbox;
  private final ParameterBlock parameters;
  private final Sink live;
  private @Nullable PrintBuffer prints;
  private long firstPrintingTicket = Long.MAX_VALUE;
  private long lastPrintingTicket;
  private int replayBaseHighWord;
  private final Deque<Runnable> releases = new ArrayDeque<>();

  /** Sends commands to the stream itself, or to one that is capturing them. */
  private final class Sink implements Commands {
    private final Driver.Handle target;

    /** In a graph, minus the step's number. */
    long ticket;

    boolean printed;

    Sink(Driver.Handle target) {
      this.target = target;
    }

    @Override
    public void launch(LoadedKernel loaded, Geometry shape, Arguments arguments) {
      CudaFunction kernel = (CudaFunction) loaded;
      if (kernel.spec().prints()) {
        prints = prints == null ? own(new PrintBuffer(backend), PrintBuffer::close) : prints;
        printed = true;
      }
      if (kernel.spec().syncsGrid()) {
        driver.set(channel, 0, 1, BARRIER_BYTES, target);
      }
      parameters.begin(kernel.spec());
      if (kernel.spec().role() != KernelSpec.Role.HAND_WRITTEN) {
        parameters.putLaunch(
            channel,
            mailbox.address(),
            prints == null ? 0 : prints.address(),
            ticket,
            kernel,
            shape.sharedBytes);
      }
      parameters.putArguments(kernel.spec(), arguments);
      driver.launch(
          kernel.function(),
          shape,
          kernel.prepareSharedBytes(shape.sharedBytes),
          target,
          parameters.block());
    }

    @Override
    public void copy(ArrayView from, ArrayView to) {
      int size = from.type().bytes();
      if (from.memory() instanceof PinnedMemory host) {
        driver.copyToDevice(
            host.block, from.offset() * size, CudaMemory.address(to), from.bytes(), target);
      } else if (to.memory() instanceof PinnedMemory host) {
        driver.copyToHost(
            CudaMemory.address(from), host.block, to.offset() * size, from.bytes(), target);
      } else {
        driver.copy(CudaMemory.address(from), CudaMemory.address(to), from.bytes(), target);
      }
    }

    @Override
    public void fill(ArrayView array, ByteBuffer element) {
      Fills.fill(driver, array, element, target);
    }
  }

  CudaQueue(CudaBackend backend, int priority) {
    this.backend = backend;
    this.driver = backend.driver;
    try {
      this.channel = own(backend.allocateBytes(CHANNEL_BYTES), driver::free);
      this.stream = own(driver.createStream(priority), driver::destroyStream);
      this.mailbox = own(new Mailbox(backend), Mailbox::close);
      this.parameters = own(new ParameterBlock(driver), made -> driver.freeHost(made.block()));
      this.live = new Sink(stream);
      driver.set(channel, 0, 1, CHANNEL_BYTES, stream);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private <T> T own(T resource, Consumer<T> release) {
    releases.push(() -> release.accept(resource));
    return resource;
  }

  @Override
  public void begin(long ticket) {
    live.ticket = ticket;
  }

  @Override
  public void launch(LoadedKernel kernel, Geometry shape, Arguments arguments) {
    live.launch(kernel, shape, arguments);
    if (kernel.spec().prints()) {
      notePrints(live.ticket, live.ticket);
    }
  }

  @Override
  public void copy(ArrayView source, ArrayView target) {
    live.copy(source, target);
  }

  @Override
  public void fill(ArrayView target, ByteBuffer element) {
    live.fill(target, element);
  }

  private void notePrints(long firstTicket, long lastTicket) {
    firstPrintingTicket = Math.min(firstPrintingTicket, firstTicket);
    lastPrintingTicket = lastTicket;
  }

  /** On a stream of its own, so that other threads can wait for this one meanwhile. */
  @Override
  public Replay prepare(List<Consumer<Commands>> steps) {
    Sink sink = new Sink(driver.createStream(0));
    Driver.Handle graph;
    try {
      graph =
          driver.capture(
              sink.target,
              () ->
                  steps.forEach(
                      step -> {
                        sink.ticket--;
                        step.accept(sink);
                      }));
    } finally {
      driver.destroyStream(sink.target);
    }
    int count = steps.size();
    boolean printing = sink.printed;
    return new Replay() {
      @Override
      public void run(long lastTicket) {
        setReplayBase(lastTicket);
        driver.launchGraph(graph, stream);
        if (printing) {
          notePrints(lastTicket + 1, lastTicket + count);
        }
      }

      @Override
      public void close() {
        driver.destroyGraph(graph);
      }
    };
  }

  private void setReplayBase(long ticket) {
    driver.set(channel + REPLAY_BASE, (int) ticket, Integer.BYTES, 1, stream);
    if ((int) (ticket >> Integer.SIZE) != replayBaseHighWord) {
      replayBaseHighWord = (int) (ticket >> Integer.SIZE);
      driver.set(
          channel + REPLAY_BASE + Integer.BYTES, replayBaseHighWord, Integer.BYTES, 1, stream);
    }
  }

  @Override
  public void await() {
    driver.awaitStream(stream);
  }

  @Override
  public Marker mark(Marker.Purpose purpose) {
    Driver.Handle event = driver.createEvent(purpose);
    driver.record(event, stream);
    return new CudaMarker(driver, event);
  }

  @Override
  public void waitFor(Marker marker) {
    driver.holdBack(stream, ((CudaMarker) marker).event());
  }

  @Override
  public void collect(long ticket, FaultLog log) {
    mailbox.drain(log);
    if (prints != null && firstPrintingTicket <= ticket) {
      // The buffer can be emptied only when nothing is writing to it.
      if (lastPrintingTicket > ticket) {
        await();
      }
      long printing = firstPrintingTicket;
      firstPrintingTicket = Long.MAX_VALUE;
      prints.drain(printing).forEach(log::add);
    }
  }

  @Override
  public long handle() {
    return driver.rawStream(stream);
  }

  @Override
  public void close() {
    while (!releases.isEmpty()) {
      releases.pop().run();
    }
  }
}
