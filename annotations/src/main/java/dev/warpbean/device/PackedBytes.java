package dev.warpbean.device;

import static dev.warpbean.CudaCode.Effect.NONE;

import dev.warpbean.CudaCode;

/** Works on the four bytes of an int at once, as {@link Int4#load(byte[], int)} gives them. */
public final class PackedBytes {
  private static final String HEADER = "warpbean/vectors.cuh";

  private PackedBytes() {}

  /**
   * {@code sum} plus the four products of signed bytes, in one instruction. It wraps as ints do.
   */
  @CudaCode(value = "wb::dot_of_bytes($0, $1, $2)", include = HEADER, effect = NONE)
  public static int dot(int a, int b, int sum) {
    for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
      sum += (byte) (a >> shift) * (byte) (b >> shift);
    }
    return sum;
  }
}
