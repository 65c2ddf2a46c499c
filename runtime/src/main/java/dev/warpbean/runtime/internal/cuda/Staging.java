package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Rows;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Copies between Java arrays and a GPU through page-locked buffers. JCuda can copy from the heap
 * directly, but stops the garbage collector for as long as that takes.
 */
final class Staging {
  private static final int BUFFER_BYTES = 4 << 20;
  private static final int MOST_BUFFERS = 8;

  private final Driver driver;
  private final Semaphore permits = new Semaphore(MOST_BUFFERS);
  private final Deque<Buffer> idle = new ConcurrentLinkedDeque<>();

  private record Buffer(Driver.HostBlock host, Driver.Handle stream) {}

  @FunctionalInterface
  private interface Step {
    void copy(Buffer buffer, long start, int count);
  }

  Staging(Driver driver) {
    this.driver = driver;
  }

  void upload(ElementType type, Rows source, Driver.DeviceBlock target) {
    inSteps(
        type,
        source,
        (buffer, start, count) -> {
          source.visit(
              start,
              count,
              (row, from, share, done) ->
                  type.encode(row, from, share, buffer.host.bytes(), done * type.bytes()));
          driver.copyToDevice(
              buffer.host, target, start * type.bytes(), count * type.bytes(), buffer.stream);
          driver.awaitStream(buffer.stream);
        });
  }

  void download(ElementType type, Driver.DeviceBlock source, Rows target) {
    inSteps(
        type,
        target,
        (buffer, start, count) -> {
          driver.copyToHost(
              source, start * type.bytes(), buffer.host, count * type.bytes(), buffer.stream);
          driver.awaitStream(buffer.stream);
          target.visit(
              start,
              count,
              (row, from, share, done) ->
                  type.decode(buffer.host.bytes(), done * type.bytes(), row, from, share));
        });
  }

  void zero(Driver.DeviceBlock block, long bytes) {
    withBuffer(
        buffer -> {
          driver.zero(block, 0, bytes, buffer.stream);
          driver.awaitStream(buffer.stream);
        });
  }

  private void inSteps(ElementType type, Rows rows, Step step) {
    long length = rows.shape().length();
    int perStep = BUFFER_BYTES / type.bytes();
    withBuffer(
        buffer -> {
          for (long start = 0; start < length; start += perStep) {
            step.copy(buffer, start, (int) Math.min(perStep, length - start));
          }
        });
  }

  private void withBuffer(Consumer<Buffer> use) {
    permits.acquireUninterruptibly();
    Buffer buffer = idle.poll();
    try {
      if (buffer == null) {
        buffer = new Buffer(driver.allocateHost(BUFFER_BYTES), driver.createStream());
      }
      use.accept(buffer);
    } finally {
      if (buffer != null) {
        idle.push(buffer);
      }
      permits.release();
    }
  }

  void close() {
    for (Buffer buffer : idle) {
      driver.destroyStream(buffer.stream);
      driver.freeHost(buffer.host);
    }
  }
}
