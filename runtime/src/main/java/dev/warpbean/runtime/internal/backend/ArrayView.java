package dev.warpbean.runtime.internal.backend;

import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;

/**
 * An array as a backend sees it: {@code memory} as elements of {@code type}, from {@code offset}
 * on.
 */
public record ArrayView(ElementType type, Shape shape, Memory memory, long offset) {
  public long length() {
    return shape.length();
  }

  public long bytes() {
    return length() * type.bytes();
  }

  public long firstByte() {
    return offset * type.bytes();
  }

  public boolean overlaps(ArrayView other) {
    return memory == other.memory
        && Math.max(firstByte(), other.firstByte())
            < Math.min(firstByte() + bytes(), other.firstByte() + other.bytes());
  }

  public boolean hasSameElements(ArrayView other) {
    return memory == other.memory
        && offset == other.offset
        && length() == other.length()
        && type.javaClass() == other.type.javaClass();
  }

  public boolean isSame(ArrayView other) {
    return hasSameElements(other) && shape.equals(other.shape);
  }
}
