package dev.warpbean.runtime;

/** An array of booleans on a device. */
public final class DeviceBooleans extends DeviceArray<boolean[]> {
  DeviceBooleans(Allocation allocation) {
    super(allocation);
  }
}
