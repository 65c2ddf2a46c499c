package dev.warpbean.runtime;

/**
 * Records or enums on a device, stored by value.
 *
 * @param <R> the element type
 */
public final class DeviceRecords<R> extends DeviceArray<R[]> {
  DeviceRecords(Allocation allocation) {
    super(allocation);
  }
}
