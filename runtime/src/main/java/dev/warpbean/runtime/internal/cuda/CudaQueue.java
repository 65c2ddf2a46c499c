package dev.warpbean.runtime.internal.cuda;

import static dev.warpbean.runtime.internal.cuda.MemoryPool.runWithRoom;
import static dev.warpbean.runtime.internal.cuda.MemoryPool.withRoom;

import dev.warpbean.runtime.OutOfDeviceMemoryException;
import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Commands;
import dev.warpbean.runtime.internal.backend.FaultLog;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.backend.Marker;
import dev.warpbean.runtime.internal.backend.Queue;
import dev.warpbean.runtime.internal.backend.Scratch;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A CUDA stream. */
final class CudaQueue implements Queue {
  final SharedStream stream;
  private final CudaBackend backend;
  private final Driver driver;
  private final StreamBuffers buffers;
  private final Sink live;
  private long firstPrintingTicket = Long.MAX_VALUE;
  private long lastPrintingTicket;
  private final ReplayBase replayBase = new ReplayBase();
  private boolean closed;

  /** Sends commands to the stream itself, or to one that is capturing them. */
  private final class Sink implements Commands {
    private final Driver.Handle target;

    /** In a graph, minus the step's number. */
    long ticket;

    boolean printed;

    Sink(Driver.Handle target) {
      this.target = target;
    }

    void take(List<Consumer<Commands>> steps) {
      for (Consumer<Commands> step : steps) {
        ticket--;
        step.accept(this);
      }
    }

    @Override
    public void launch(LoadedKernel loaded, Geometry shape, Arguments arguments) {
      CudaFunction kernel = (CudaFunction) loaded;
      KernelSpec spec = kernel.spec();
      long prints = 0;
      if (spec.prints()) {
        printed = true;
        prints = buffers.prints().address();
      }
      ParameterBlock parameters = buffers.parameters;
      if (spec.syncsGrid()) {
        driver.set(buffers.channel + Structs.CHANNEL_GRID_BARRIER, 0, 1, Long.BYTES, target);
      }
      parameters.begin(spec);
      if (spec.role() != KernelSpec.Role.HAND_WRITTEN) {
        parameters.putLaunch(
            buffers.channel,
            buffers.mailbox.address(),
            prints,
            ticket,
            kernel,
            shape.sharedBytes,
            arguments);
      }
      parameters.putArguments(spec, arguments);
      CudaFunction.Usual usual = kernel.usual();
      CudaFunction version = kernel;
      if (usual != null && usual.takes(shape) && parameters.pass(usual.test(), shape)) {
        parameters.putAddresses(usual.test().unaliased);
        version = usual.version();
      }
      int sharedBytes = version.prepareSharedBytes(shape.sharedBytes);
      if (this != live) {
        // Room and stacks are seen to for the capture as a whole.
        driver.launch(version.function(), shape, sharedBytes, target, parameters.block());
      } else if (kernel.recurses()) {
        launchWithStacks(kernel, version.function(), shape, sharedBytes);
      } else {
        launchWithRoom(version.function(), shape, sharedBytes);
      }
    }

    /** Not through withRoom, whose lambda would be garbage on every launch. */
    private void launchWithRoom(Driver.Handle version, Geometry shape, int sharedBytes) {
      try {
        driver.launch(version, shape, sharedBytes, target, buffers.parameters.block());
      } catch (OutOfDeviceMemoryException full) {
        MemoryPool.makeRoom(driver);
        driver.launch(version, shape, sharedBytes, target, buffers.parameters.block());
      }
    }

    private void launchWithStacks(
        CudaFunction kernel, Driver.Handle version, Geometry shape, int sharedBytes) {
      KernelStacks.runWith(
          kernel,
          () -> driver.launch(version, shape, sharedBytes, target, buffers.parameters.block()));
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

    @Override
    public void foreign(Consumer<ForeignStream> calls) {
      calls.accept(stream.lend());
    }
  }

  CudaQueue(CudaBackend backend, StreamBuffers buffers, int priority) {
    this.backend = backend;
    this.driver = backend.driver;
    this.buffers = buffers;
    this.stream = new SharedStream(driver, priority);
    this.live = new Sink(stream.handle());
    try {
      buffers.resetFor(stream.handle());
    } catch (RuntimeException e) {
      driver.destroyStream(stream.handle());
      throw e;
    }
  }

  @Override
  public void begin(long ticket) {
    stream.endAnyWatch();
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

  @Override
  public void foreign(Consumer<ForeignStream> calls) {
    live.foreign(calls);
  }

  private void notePrints(long firstTicket, long lastTicket) {
    firstPrintingTicket = Math.min(firstPrintingTicket, firstTicket);
    lastPrintingTicket = lastTicket;
  }

  @Override
  public Replay prepare(List<Consumer<Commands>> steps) {
    GraphNeeds needs = GraphNeeds.of(steps);
    return needs.deepest == null
        ? withRoom(driver, () -> capture(steps, needs))
        : KernelStacks.getWith(needs.deepest, () -> capture(steps, needs));
  }

  private Replay capture(List<Consumer<Commands>> steps, GraphNeeds needs) {
    if (needs.hasForeignWork) {
      // A library remembers its stream, and must never be left with one that is gone.
      Sink sink = new Sink(stream.handle());
      Driver.Handle graph = stream.capture(() -> sink.take(steps));
      return replayOf(graph, steps.size(), sink.printed, needs.deepest);
    }
    // On a stream of its own, so that other threads can wait for this one meanwhile.
    Sink sink = new Sink(driver.createStream(0));
    try {
      Driver.Handle graph = driver.capture(sink.target, () -> sink.take(steps));
      return replayOf(graph, steps.size(), sink.printed, needs.deepest);
    } finally {
      driver.destroyStream(sink.target);
    }
  }

  private Replay replayOf(
      Driver.Handle graph, int count, boolean printing, @Nullable CudaFunction deepest) {

    return new Replay() {
      @Override
      public void run(long lastTicket) {
        setReplayBase(lastTicket, count);
        if (deepest == null) {
          runWithRoom(driver, () -> driver.launchGraph(graph, stream.handle()));
        } else {
          KernelStacks.runWith(deepest, () -> driver.launchGraph(graph, stream.handle()));
        }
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

  private void setReplayBase(long ticket, int steps) {
    long old = replayBase.onDevice();
    if (replayBase.reuseFor(ticket, steps)) {
      return;
    }
    driver.set(
        buffers.channel + Structs.CHANNEL_REPLAY_BASE,
        (int) ticket,
        Integer.BYTES,
        1,
        stream.handle());
    if (ticket >> Integer.SIZE != old >> Integer.SIZE) {
      driver.set(
          buffers.channel + Structs.CHANNEL_REPLAY_BASE + Integer.BYTES,
          (int) (ticket >> Integer.SIZE),
          Integer.BYTES,
          1,
          stream.handle());
    }
    replayBase.setFor(ticket, steps);
  }

  @Override
  public void await() {
    stream.await();
  }

  @Override
  public Marker mark(Marker.Purpose purpose) {
    Driver.Handle event = withRoom(driver, () -> driver.createEvent(purpose));
    try {
      driver.record(event, stream.handle());
    } catch (RuntimeException e) {
      driver.destroyEvent(event);
      throw e;
    }
    return new CudaMarker(driver, event);
  }

  @Override
  public void waitFor(Marker marker) {
    driver.holdBack(stream.handle(), ((CudaMarker) marker).event());
  }

  @Override
  public boolean printsAround(long ticket) {
    return firstPrintingTicket <= ticket && ticket < lastPrintingTicket;
  }

  @Override
  public void collect(long ticket, FaultLog log) {
    buffers.mailbox.drain(log, replayBase);
    replayBase.collected(ticket);
    if (firstPrintingTicket <= ticket) {
      // The buffer can be emptied only when nothing is writing to it.
      if (lastPrintingTicket > ticket) {
        await();
      }
      long printing = firstPrintingTicket;
      firstPrintingTicket = Long.MAX_VALUE;
      buffers.prints().drain(printing).forEach(log::add);
    }
  }

  @Override
  public @Nullable Scratch borrowScratch() {
    return buffers.scratch.borrow();
  }

  @Override
  public long handle() {
    return stream.lend().handle();
  }

  @Override
  public void watchForStrayWork() {
    stream.watch();
  }

  @Override
  public boolean takeStrayWork() {
    return stream.takeStrayWork();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      driver.destroyStream(stream.handle());
      backend.idleBuffers.push(buffers);
    }
  }
}
