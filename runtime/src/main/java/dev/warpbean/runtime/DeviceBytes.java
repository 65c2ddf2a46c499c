package dev.warpbean.runtime;

/** An array of bytes on a device. */
public final class DeviceBytes extends DeviceArray<byte[]> {
  DeviceBytes(Allocation allocation) {
    super(allocation);
  }
}
