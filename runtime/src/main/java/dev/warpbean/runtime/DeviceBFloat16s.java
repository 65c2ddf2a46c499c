package dev.warpbean.runtime;

import dev.warpbean.device.BFloat16;

/** An array of {@link BFloat16}s on a device. */
public final class DeviceBFloat16s extends NarrowFloatArray<BFloat16[]> {
  DeviceBFloat16s(Parts parts) {
    super(parts);
  }

  @Override
  public DeviceBFloat16s slice(long from, long to) {
    return new DeviceBFloat16s(sliced(from, to));
  }

  @Override
  public DeviceBFloat16s reshape(long... shape) {
    return new DeviceBFloat16s(reshaped(shape));
  }

  /** Sets every element to {@code value}. */
  public void fill(BFloat16 value) {
    fillAndWait(value);
  }

  /** Queues the same on {@code stream}. */
  public void fill(BFloat16 value, Stream stream) {
    queueFill(value, stream);
  }
}
