package dev.warpbean.runtime;

/** An array of shorts on a device. */
public final class DeviceShorts extends DeviceArray<short[]> {
  DeviceShorts(Allocation allocation) {
    super(allocation);
  }
}
