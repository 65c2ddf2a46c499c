package dev.warpbean.runtime.internal;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** How values move between Java arrays and a device's bytes. Buffers are in native order. */
public interface ElementType {
  /** Equal for two types exactly when kernels can use one for the other. */
  String layout();

  int bytes();

  Class<?> javaClass();

  void encode(Object array, int from, int count, ByteBuffer buffer, int at);

  void decode(ByteBuffer buffer, int at, Object array, int from, int count);

  default Object newArray(Shape shape) {
    return Array.newInstance(
        javaClass(), Arrays.stream(shape.sizes()).mapToInt(Math::toIntExact).toArray());
  }
}
