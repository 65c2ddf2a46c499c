package dev.warpbean.device;

/**
 * An array with {@code long} indices, for more than 2<sup>31</sup> elements. {@code Span<Float>}
 * holds plain floats: nothing is boxed on the device. Only the runtime makes spans.
 *
 * @param <T> a boxed primitive, an enum, a record, a class with final fields or a sealed type
 */
public interface Span<T> {
  /** The number of elements. */
  long length();

  /** The element at {@code index}. */
  T get(long index);

  /** Replaces the element at {@code index}. */
  void set(long index, T value);
}
