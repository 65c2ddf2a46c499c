package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.streams.ArrayCore;

/** Makes views of an array's bytes as elements of another type. */
final class OtherElements extends ArrayFactory {
  private final DeviceArray<?> array;

  OtherElements(DeviceArray<?> array) {
    this.array = array;
  }

  @Override
  ArrayCore allocate(ElementType type, Shape shape, boolean zeroed) {
    return array.core.reinterpret(type, shape);
  }

  @Override
  Device owner() {
    return array.device();
  }
}
