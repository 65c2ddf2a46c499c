package dev.warpbean.algorithms;

import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.Stream;
import java.util.Arrays;

/** Refuses what a call cannot take, before any of its work is queued. */
final class Arguments {
  private Arguments() {}

  static long columns(DeviceArray<?> rows) {
    long[] shape = rows.shape();
    if (shape.length == 0) {
      throw new IllegalArgumentException(rows + " has no rows.");
    }
    return shape[shape.length - 1];
  }

  static void requireIntIndices(long length, DeviceArray<?> array) {
    if (length > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "Cannot index " + length + " elements of " + array + " with ints.");
    }
  }

  static void requireSameShape(DeviceArray<?> first, DeviceArray<?> second) {
    if (!Arrays.equals(first.shape(), second.shape())) {
      throw new IllegalArgumentException(first + " and " + second + " must have the same shape.");
    }
  }

  /** Also that both are open, and on the stream's device. */
  static void requireSameType(DeviceArray<?> first, DeviceArray<?> second, Stream stream) {
    if (first.getClass() != second.getClass()) {
      throw new IllegalArgumentException(first + " and " + second + " must hold the same type.");
    }
    // A copy of no elements makes those checks, tells records apart, and does nothing else.
    try (Job job = new Job(stream)) {
      job.copy(Job.flat(first).slice(0, 0), Job.flat(second).slice(0, 0));
    }
  }

  static void requireApart(DeviceArray<?> written, DeviceArray<?>... others) {
    for (DeviceArray<?> other : others) {
      if (written.overlaps(other)) {
        throw new IllegalArgumentException(
            written + " is written, and shares memory with the other argument " + other + ".");
      }
    }
  }

  static void requireResult(DeviceArray<?> result, long[] shape, DeviceArray<?>... inputs) {
    if (!Arrays.equals(result.shape(), shape)) {
      throw new IllegalArgumentException(
          "The result has shape "
              + Arrays.toString(shape)
              + ", but the array for it is "
              + result
              + ".");
    }
    requireApart(result, inputs);
  }

  static void requireCount(long count, long length, DeviceArray<?> array) {
    if (count < 0 || count > length) {
      throw new IllegalArgumentException(
          "Cannot take the top " + count + " of " + length + " elements in " + array + ".");
    }
  }

  static void requireRange(long origin, long bound) {
    if (origin >= bound) {
      throw new IllegalArgumentException(
          "The bound " + bound + " must be greater than the origin " + origin + ".");
    }
  }
}
