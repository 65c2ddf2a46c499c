package dev.warpbean.runtime;

/** An array of floats on a device. */
public final class DeviceFloats extends DeviceArray<float[]> {
  DeviceFloats(Allocation allocation) {
    super(allocation);
  }
}
