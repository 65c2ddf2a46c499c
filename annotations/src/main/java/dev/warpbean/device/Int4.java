package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;

/**
 * Four neighbouring ints, which a GPU moves in one 16-byte access. Any index works, but only one
 * that is a multiple of 4, in an array or row that starts at such a place, is fast.
 */
public record Int4(int x, int y, int z, int w) {
  /** The elements from {@code index} on. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static Int4 load(int[] array, int index) {
    return new Int4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** Replaces the elements from {@code index} on. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(int[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
    array[index + 2] = z;
    array[index + 3] = w;
  }
}
