package dev.warpbean.runtime;

/** An array of chars on a device. */
public final class DeviceChars extends DeviceArray<char[]> {
  DeviceChars(Allocation allocation) {
    super(allocation);
  }
}
