package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import dev.warpbean.runtime.internal.streams.ForeignWork;
import dev.warpbean.runtime.internal.streams.StreamCore;
import dev.warpbean.runtime.internal.streams.Transfers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of launches, copies and fills that run in order. Different streams may run at the same
 * time. Arrays made through a stream can be used on any; making them here only lets memory that
 * this stream has not finished with be reused.
 *
 * <p>A kernel's fault and its printed text come out at the next wait for its stream, on the thread
 * that waits. Launches queued behind a failed one still run.
 */
public final class Stream extends ArrayFactory implements AutoCloseable {
  final StreamCore core;

  private final Device device;

  Stream(Device device, StreamCore core) {
    this.device = device;
    this.core = core;
  }

  /** The device that runs this stream. */
  public Device device() {
    return device;
  }

  /** The priority that it got; see {@link Device#newStream(int)}. */
  public int priority() {
    return core.priority();
  }

  /**
   * The {@code CUstream}, for another CUDA library to queue work on. A graph records only what it
   * queues inside {@link #enqueue}.
   *
   * @throws UnsupportedOperationException on the JVM backend
   */
  public long handle() {
    return core.handle();
  }

  /** Makes arrays for the next steps on this stream, cheaply and also inside {@link #capture}. */
  public Temporaries temporaries() {
    return new Temporaries(this);
  }

  /** Queues a copy between arrays of one length, which may overlap. */
  public <A> void copy(DeviceArray<A> source, DeviceArray<A> target) {
    Transfers.copy(AbstractArray.coreOf(source), AbstractArray.coreOf(target), core);
  }

  /** Queues a copy to the device. */
  public <A> void copy(PinnedArray<A> source, DeviceArray<A> target) {
    Transfers.copy(AbstractArray.coreOf(source), AbstractArray.coreOf(target), core);
  }

  /** Queues a copy from the device. */
  public <A> void copy(DeviceArray<A> source, PinnedArray<A> target) {
    Transfers.copy(AbstractArray.coreOf(source), AbstractArray.coreOf(target), core);
  }

  /**
   * Has another CUDA library queue work here, which is ordered, and recorded by {@link #capture},
   * as a launch is. {@code work} makes that library's calls and nothing else, and does not wait. It
   * runs at once, or in a capture when the steps have returned, and never at a replay.
   *
   * @param reads the arrays that the library only reads
   * @param writes those that it may write
   * @throws UnsupportedOperationException on the JVM backend
   */
  public void enqueue(
      List<? extends DeviceArray<?>> reads,
      List<? extends DeviceArray<?>> writes,
      Consumer<ForeignCall> work) {
    requireNonNull(work, "work");
    ForeignWork.submit(
        core, coresOf(reads), coresOf(writes), loan -> work.accept(new ForeignCall(loan)));
  }

  private static List<ArrayCore> coresOf(List<? extends DeviceArray<?>> arrays) {
    return arrays.stream().map(array -> array.core).toList();
  }

  /**
   * Waits for all work queued so far. An interrupt does not end the wait, and stays set.
   *
   * @throws KernelException if a launch failed
   */
  public void synchronize() {
    core.synchronize();
  }

  /**
   * As {@link #synchronize}, but for at most {@code limit}. If it gives up, the work goes on, and
   * its faults stay for a later wait.
   *
   * @return false if the time ran out
   * @throws InterruptedException if the thread is interrupted
   */
  public boolean await(Duration limit) throws InterruptedException {
    return core.await(limit);
  }

  /**
   * Completes when all work queued so far has finished. This counts as the wait for that work: if a
   * launch fails, the future fails with its {@link KernelException}, and no other wait throws it.
   */
  public CompletableFuture<@Nullable Void> whenDone() {
    return core.whenDone();
  }

  /** Marks the end of the work queued so far. */
  public Event record() {
    return new Event(core.record());
  }

  /** Holds back all later work on this stream until {@code event} is reached. Returns at once. */
  public void waitFor(Event event) {
    core.waitFor(event.core);
  }

  /**
   * Records, without running them, the launches, copies and fills that {@code steps} queues on this
   * stream. Other threads can go on using the stream.
   *
   * @throws IllegalStateException if {@code steps} waits, makes an array or an event, or uses
   *     another stream of the device; or if another library uses the {@link #handle} outside {@link
   *     #enqueue}
   */
  public Graph capture(Runnable steps) {
    return new Graph(core.capture(steps));
  }

  /**
   * Waits for the stream's work, and frees it and its graphs.
   *
   * @throws KernelException if a launch failed and no wait has reported it
   */
  @Override
  public void close() {
    core.close();
  }

  @Override
  ArrayCore allocate(ElementType type, Shape shape, boolean zeroed) {
    return core.allocate(type, shape, zeroed);
  }

  @Override
  Device owner() {
    return device;
  }
}
