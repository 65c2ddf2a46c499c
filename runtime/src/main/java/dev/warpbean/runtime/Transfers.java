package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies between arrays, and fills. */
final class Transfers {
  private static final int RELAY_BYTES = 16 << 20;

  private Transfers() {}

  static Work fill(DeviceArray<?> target, Object value, Device device) {
    requireUsable(target, "The array", device);
    ByteBuffer element = target.view.type().encoded(requireNonNull(value, "The value is null."));
    return batch -> {
      batch.use(target, true);
      if (target.length() > 0) {
        batch.fill(target.view, element);
      }
    };
  }

  static void copy(AbstractArray<?> source, AbstractArray<?> target, Stream stream) {
    requireUsable(source, "The source", stream.device());
    requireUsable(target, "The target", stream.device());
    requireMatch(source, target);
    if (source.view.hasSameElements(target.view)) {
      return;
    } else if (!source.view.overlaps(target.view)) {
      stream.submit(direct(source, target));
      return;
    }
    try (DeviceArray<?> between = stream.temporary(source.view.type(), source.view.shape())) {
      stream.submit(direct(source, between));
      stream.submit(direct(between, target));
    }
  }

  static void copyAndWait(DeviceArray<?> source, DeviceArray<?> target) {
    requireMatch(requireNonNull(source, "The source is null."), target);
    source.whenIdle(false, () -> {});
    target.whenIdle(true, () -> {});
    Stream service = target.device().service();
    if (source.device() == target.device()) {
      copy(source, target, service);
      service.synchronize();
    } else if (target.device().backend.reaches(source.device().backend)) {
      source.whenIdle(false, () -> service.submitAndWait(batch -> copyHeld(source, target, batch)));
    } else {
      relay(source, target);
    }
  }

  static Work direct(AbstractArray<?> source, AbstractArray<?> target) {
    return batch -> {
      batch.use(source, false);
      copyHeld(source, target, batch);
    };
  }

  /** The caller holds the source until the copy has finished. */
  private static void copyHeld(AbstractArray<?> source, AbstractArray<?> target, Work.Batch batch) {
    batch.use(target, true);
    if (target.length() > 0) {
      batch.copy(source.view, target.view);
    }
  }

  /** Through the host, between a GPU and the JVM. */
  private static void relay(DeviceArray<?> source, DeviceArray<?> target) {
    int bytes = source.view.type().bytes();
    int step = (int) Math.min(source.length(), RELAY_BYTES / bytes);
    ByteBuffer buffer = ByteBuffer.allocate(step * bytes).order(ByteOrder.nativeOrder());
    for (long start = 0; start < source.length(); start += step) {
      long end = Math.min(source.length(), start + step);
      buffer.limit((int) (end - start) * bytes);
      source.reshape(source.length()).slice(start, end).copyTo(buffer);
      target.reshape(target.length()).slice(start, end).copyFrom(buffer);
    }
  }

  private static void requireMatch(AbstractArray<?> source, AbstractArray<?> target) {
    if (!source.view.type().layout().equals(target.view.type().layout())) {
      throw new IllegalArgumentException(
          "The source holds "
              + source.view.type().layout()
              + ", but the target holds "
              + target.view.type().layout()
              + ".");
    } else if (source.length() != target.length()) {
      throw new IllegalArgumentException(
          "The source "
              + source
              + " has "
              + source.length()
              + " elements, but the target "
              + target
              + " has "
              + target.length()
              + ".");
    }
  }

  static void requireUsable(AbstractArray<?> array, String subject, Device device) {
    if (requireNonNull(array, () -> subject + " is null.").isClosed()) {
      throw new IllegalStateException(subject + " is closed.");
    }
    device.requireOwn(array.device(), subject);
  }
}
