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

  /** The 16 bytes from {@code index} on, 4 to an int, with the first in the lowest bits. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static Int4 load(byte[] array, int index) {
    return new Int4(
        packed(array, index),
        packed(array, index + 4),
        packed(array, index + 8),
        packed(array, index + 12));
  }

  /** The reverse of {@link #load(byte[], int)}. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(byte[] array, int index) {
    for (int i = 0; i < 16; i++) {
      array[index + i] = (byte) (word(i / 4) >> (i % 4 * Byte.SIZE));
    }
  }

  private static int packed(byte[] array, int index) {
    int word = 0;
    for (int i = 0; i < 4; i++) {
      word |= Byte.toUnsignedInt(array[index + i]) << (i * Byte.SIZE);
    }
    return word;
  }

  /** The 8 shorts from {@code index} on, 2 to an int, with the first in the lowest bits. */
  @CudaCode(value = "wb::load<$result>($0[$1..])", effect = READ)
  public static Int4 load(short[] array, int index) {
    return new Int4(
        packed(array, index),
        packed(array, index + 2),
        packed(array, index + 4),
        packed(array, index + 6));
  }

  /** The reverse of {@link #load(short[], int)}. */
  @CudaCode("wb::store($0[$1..], $this)")
  public void store(short[] array, int index) {
    for (int i = 0; i < 8; i++) {
      array[index + i] = (short) (word(i / 2) >> (i % 2 * Short.SIZE));
    }
  }

  private static int packed(short[] array, int index) {
    int word = 0;
    for (int i = 0; i < 2; i++) {
      word |= Short.toUnsignedInt(array[index + i]) << (i * Short.SIZE);
    }
    return word;
  }

  private int word(int index) {
    return switch (index) {
      case 0 -> x;
      case 1 -> y;
      case 2 -> z;
      default -> w;
    };
  }
}
