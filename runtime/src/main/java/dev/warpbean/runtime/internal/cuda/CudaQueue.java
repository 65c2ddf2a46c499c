package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.Fault;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Marker;
import dev.warpbean.runtime.internal.Queue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CUDA stream, with the memory through which its kernels get arguments and report back. */
final class CudaQueue implements Queue {
  /** {@code wb::Channel}: the grid barrier's word, then the ticket of the last failed launch. */
  private static final int CHANNEL_BYTES = 16;

  private static final int BARRIER_BYTES = 8;

  private final CudaBackend backend;
  private final Driver driver;
  private final Driver.Handle stream;
  private final Driver.DeviceBlock channel;
  private final Mailbox mailbox;
  private final ParameterBlock parameters;
  private @Nullable PrintBuffer prints;
  private long firstPrintingTicket = Long.MAX_VALUE;
  private long lastPrintingTicket;
  private boolean closed;

  CudaQueue(CudaBackend backend) {
    this.backend = backend;
    this.driver = backend.driver;
    this.channel = backend.allocateBytes(CHANNEL_BYTES);
    this.stream = driver.createStream();
    this.mailbox = new Mailbox(backend);
    this.parameters = new ParameterBlock(driver);
    driver.zero(channel, 0, CHANNEL_BYTES, stream);
  }

  @Override
  public void launch(LoadedKernel loaded, Geometry shape, Arguments arguments, long ticket) {
    CudaKernel kernel = (CudaKernel) loaded;
    if (kernel.spec().prints()) {
      if (prints == null) {
        prints = new PrintBuffer(backend);
      }
      firstPrintingTicket = Math.min(firstPrintingTicket, ticket);
      lastPrintingTicket = ticket;
    }
    if (kernel.spec().syncsGrid()) {
      driver.zero(channel, 0, BARRIER_BYTES, stream);
    }
    parameters.begin(kernel.spec().parameters().size());
    parameters.putLaunch(
        channel.address(),
        mailbox.address(),
        prints == null ? 0 : prints.address(),
        ticket,
        kernel,
        shape.sharedBytes);
    parameters.putArguments(kernel.spec(), arguments);
    driver.launch(
        kernel.function(),
        shape,
        kernel.prepareSharedBytes(shape.sharedBytes),
        stream,
        parameters.block());
  }

  @Override
  public void await() {
    driver.awaitStream(stream);
  }

  @Override
  public Marker mark() {
    return new CudaMarker(driver, driver.recordEvent(stream));
  }

  @Override
  public void waitFor(Marker marker) {
    driver.holdBack(stream, ((CudaMarker) marker).event());
  }

  @Override
  public List<Fault> collect(long ticket) {
    boolean failed = mailbox.hasFaultUpTo(ticket);
    boolean printed = firstPrintingTicket <= ticket;
    if (!failed && !printed) {
      return List.of();
    }
    // The print buffer too can be emptied only when nothing is writing to it.
    if (failed || lastPrintingTicket > ticket) {
      await();
    }
    List<Fault> faults = failed ? mailbox.takeAll() : List.of();
    if (prints == null || !printed) {
      return faults;
    }
    firstPrintingTicket = Long.MAX_VALUE;
    List<Fault> withPrints = new ArrayList<>(prints.drain(ticket));
    withPrints.addAll(faults);
    return withPrints;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      driver.destroyStream(stream);
      driver.free(channel);
      driver.freeHost(parameters.block());
      mailbox.close();
      if (prints != null) {
        prints.close();
      }
    }
  }
}
