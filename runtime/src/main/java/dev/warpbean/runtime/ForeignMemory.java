package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Shape;

/** Makes arrays at an address that someone else owns. */
final class ForeignMemory extends ArrayFactory {
  private final Device device;
  private final long address;

  ForeignMemory(Device device, long address) {
    this.device = device;
    this.address = address;
  }

  @Override
  Allocation allocate(ElementType type, Shape shape, boolean zeroed) {
    return new Allocation(
        device,
        new ArrayView(
            type, shape, device.whileOpen(() -> device.backend.wrap(type, shape, address)), 0));
  }
}
