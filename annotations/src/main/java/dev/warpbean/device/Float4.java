package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;

/**
 * Four neighbouring floats, which a GPU moves in one 16-byte access. Any index works, but only one
 * that is a multiple of 4, in an array or row that starts at such a place, is fast.
 */
public record Float4(float x, float y, float z, float w) {
  /** The elements from {@code index} on. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static Float4 load(float[] array, int index) {
    return new Float4(array[index], array[index + 1], array[index + 2], array[index + 3]);
  }

  /** Replaces the elements from {@code index} on. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(float[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
    array[index + 2] = z;
    array[index + 3] = w;
  }
}
