package dev.warpbean.runtime;

import java.nio.FloatBuffer;
import java.nio.ShortBuffer;

/** The copies of arrays whose numbers have 16 bits. Each Java array has the same length. */
abstract sealed class NarrowFloatArray<A> extends DeviceArray<A>
    permits DeviceHalves, DeviceBFloat16s {
  NarrowFloatArray(Parts parts) {
    super(parts);
  }

  /** Replaces all elements by the nearest to {@code values}. */
  public void copyFrom(float[] values) {
    copyFrom(FloatBuffer.wrap(values));
  }

  /** Replaces all elements by those with these bits. */
  public void copyFrom(short[] bits) {
    copyFrom(ShortBuffer.wrap(bits));
  }

  /** Copies the value of each element. */
  public void copyTo(float[] values) {
    copyTo(FloatBuffer.wrap(values));
  }

  /** Copies the bits of each element. */
  public void copyTo(short[] bits) {
    copyTo(ShortBuffer.wrap(bits));
  }
}
