package dev.warpbean.device;

import dev.warpbean.internal.Lane;
import dev.warpbean.internal.MemoryWatcher;

/** What the JVM does with the boxed elements of a {@link Tile}. */
final class TileElements {
  private static final int TF32_BITS = -1 << 13;

  private TileElements() {}

  static boolean has(Object[] rows, int row) {
    return row >= 0 && row < rows.length;
  }

  /** Whether the array has the element. If so, any race detector is told. */
  static boolean reads(Object array, int length, int index) {
    boolean inside = index >= 0 && index < length;
    MemoryWatcher watcher = Lane.watcher();
    if (inside && watcher != null) {
      watcher.read(array, index);
    }
    return inside;
  }

  /** As {@link #reads}. */
  static boolean writes(Object array, int length, int index, Object value) {
    boolean inside = index >= 0 && index < length;
    MemoryWatcher watcher = Lane.watcher();
    if (inside && watcher != null) {
      watcher.write(array, index, value);
    }
    return inside;
  }

  static float toFloat(Object element) {
    return number(element).floatValue();
  }

  static int toInteger(Object element) {
    return number(element).intValue();
  }

  static byte toByte(Object element) {
    return number(element).byteValue();
  }

  static Half toHalf(Object element) {
    return element instanceof Half same ? same : Half.of(number(element).doubleValue());
  }

  static BFloat16 toBFloat16(Object element) {
    return element instanceof BFloat16 same ? same : BFloat16.of(number(element).doubleValue());
  }

  static float toTf32(Object element) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(toFloat(element)) & TF32_BITS);
  }

  /** All three are row after row. */
  static Object[] product(Object[] left, Object[] right, Object[] sum, int inner) {
    int columns = right.length / inner;
    float[] a = floats(left);
    float[] b = floats(right);
    Object[] results = new Object[sum.length];
    for (int i = 0; i < results.length; i++) {
      int row = i / columns * inner;
      int column = i % columns;
      if (sum[i] instanceof Integer start) {
        int total = start;
        for (int k = 0; k < inner; k++) {
          total += ((int) a[row + k]) * ((int) b[k * columns + column]);
        }
        results[i] = total;
      } else {
        float total = toFloat(sum[i]);
        for (int k = 0; k < inner; k++) {
          total = Math.fma(a[row + k], b[k * columns + column], total);
        }
        results[i] = total;
      }
    }
    return results;
  }

  private static float[] floats(Object[] elements) {
    float[] floats = new float[elements.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = toFloat(elements[i]);
    }
    return floats;
  }

  private static Number number(Object element) {
    if (element instanceof Half half) {
      return half.toFloat();
    }
    return element instanceof BFloat16 narrow ? (Number) narrow.toFloat() : (Number) element;
  }
}
