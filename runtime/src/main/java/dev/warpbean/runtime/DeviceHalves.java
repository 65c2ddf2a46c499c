package dev.warpbean.runtime;

import dev.warpbean.device.Half;

/** An array of {@link Half}s on a device. */
public final class DeviceHalves extends NarrowFloatArray<Half[]> {
  DeviceHalves(Parts parts) {
    super(parts);
  }

  @Override
  public DeviceHalves slice(long from, long to) {
    return new DeviceHalves(sliced(from, to));
  }

  @Override
  public DeviceHalves reshape(long... shape) {
    return new DeviceHalves(reshaped(shape));
  }

  /** Sets every element to {@code value}. */
  public void fill(Half value) {
    fillAndWait(value);
  }

  /** Queues the same on {@code stream}. */
  public void fill(Half value, Stream stream) {
    queueFill(value, stream);
  }
}
