package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;

/**
 * Two neighbouring longs, which a GPU moves in one 16-byte access. Any index works, but only one
 * that is a multiple of 2, in an array or row that starts at such a place, is fast.
 */
public record Long2(long x, long y) {
  /** The elements from {@code index} on. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static Long2 load(long[] array, int index) {
    return new Long2(array[index], array[index + 1]);
  }

  /** Replaces the elements from {@code index} on. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(long[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }
}
