package dev.warpbean.runtime;

/** An array of doubles on a device. */
public final class DeviceDoubles extends DeviceArray<double[]> {
  DeviceDoubles(Allocation allocation) {
    super(allocation);
  }
}
