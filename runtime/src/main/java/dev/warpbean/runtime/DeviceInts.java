package dev.warpbean.runtime;

/** An array of ints on a device. */
public final class DeviceInts extends DeviceArray<int[]> {
  DeviceInts(Allocation allocation) {
    super(allocation);
  }
}
