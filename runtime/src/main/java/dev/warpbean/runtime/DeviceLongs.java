package dev.warpbean.runtime;

/** An array of longs on a device. */
public final class DeviceLongs extends DeviceArray<long[]> {
  DeviceLongs(Allocation allocation) {
    super(allocation);
  }
}
