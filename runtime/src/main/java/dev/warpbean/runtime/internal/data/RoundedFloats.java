package dev.warpbean.runtime.internal.data;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/** Floats on the host that are halves or bfloat16s on a device. */
record RoundedFloats(FloatBuffer floats, NarrowFloats format) implements HostData {
  @Override
  public long length() {
    return floats.limit();
  }

  @Override
  public void encode(ElementType type, long start, int count, ByteBuffer bytes) {
    ByteBuffer target = bytes.duplicate().order(ByteOrder.nativeOrder());
    for (int i = 0; i < count; i++) {
      target.putShort(i * Short.BYTES, format.round(floats.get((int) start + i)));
    }
  }

  @Override
  public void decode(ElementType type, ByteBuffer bytes, long start, int count) {
    ByteBuffer source = bytes.duplicate().order(ByteOrder.nativeOrder());
    for (int i = 0; i < count; i++) {
      floats.put((int) start + i, format.widen(source.getShort(i * Short.BYTES)));
    }
  }
}
