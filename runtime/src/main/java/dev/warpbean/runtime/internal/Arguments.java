package dev.warpbean.runtime.internal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A launch's arguments by position: a primitive as its bits, a record or enum as itself with its
 * type, and an array as an {@link ArrayView}.
 */
public final class Arguments {
  public long[] bits = new long[0];
  public @Nullable Object[] objects = new Object[0];
  public @Nullable ElementType[] types = new ElementType[0];

  public void reserve(int count) {
    if (count > bits.length) {
      bits = new long[count];
      objects = new Object[count];
      types = new ElementType[count];
    }
  }

  public Object object(int index) {
    return requireNonNull(objects[index]);
  }

  public ElementType type(int index) {
    return requireNonNull(types[index]);
  }

  public void clear(int count) {
    Arrays.fill(objects, 0, count, null);
    Arrays.fill(types, 0, count, null);
  }
}
