package dev.warpbean.algorithms;

import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceInts;

/**
 * The distinct values of some keys, and which of them each key has. Closing it closes both arrays.
 *
 * @param numbers for each key, its place in {@code distinct}
 * @param distinct in ascending order
 * @param <T> the class of the keys' array
 */
public record Groups<T extends DeviceArray<?>>(DeviceInts numbers, T distinct)
    implements AutoCloseable {
  /** How many groups there are. */
  public int count() {
    return (int) distinct.length();
  }

  @Override
  public void close() {
    numbers.close();
    distinct.close();
  }
}
