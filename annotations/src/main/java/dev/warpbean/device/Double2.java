package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.READ;

import dev.warpbean.CudaCode;

/**
 * Two neighbouring doubles, which a GPU moves in one 16-byte access. Any index works, but only one
 * that is a multiple of 2, in an array or row that starts at such a place, is fast.
 */
public record Double2(double x, double y) {
  /** The elements from {@code index} on. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static Double2 load(double[] array, int index) {
    return new Double2(array[index], array[index + 1]);
  }

  /** Replaces the elements from {@code index} on. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(double[] array, int index) {
    array[index] = x;
    array[index + 1] = y;
  }
}
