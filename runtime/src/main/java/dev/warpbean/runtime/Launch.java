package dev.warpbean.runtime;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many threads a kernel starts, and in what blocks. Immutable, so it can be kept and reused. A
 * launch with no threads does nothing.
 */
public final class Launch {
  /** What the three sizes count. */
  enum Unit {
    BLOCKS,
    THREADS,
    /** Nothing: the device decides. */
    RESIDENT
  }

  final Unit unit;
  final long x;
  final long y;
  final long z;
  final @Nullable Dim3 block;
  final int sharedBytes;
  final boolean cooperative;

  private Launch(
      Unit unit,
      long x,
      long y,
      long z,
      @Nullable Dim3 block,
      int sharedBytes,
      boolean cooperative) {
    if (x < 0 || y < 0 || z < 0) {
      throw new IllegalArgumentException("A launch cannot have a negative size: " + sizes(x, y, z));
    }
    this.unit = unit;
    this.x = x;
    this.y = y;
    this.z = z;
    this.block = block;
    this.sharedBytes = sharedBytes;
    this.cooperative = cooperative;
  }

  /**
   * At least {@code threads} threads, so the kernel must test its index. The block is the one given
   * by {@link #block}, else the kernel's declared one, else one of the best occupancy.
   */
  public static Launch over(long threads) {
    return over(threads, 1, 1);
  }

  /** As {@link #over(long)}, in two dimensions. */
  public static Launch over(long width, long height) {
    return over(width, height, 1);
  }

  /** As {@link #over(long)}, in three dimensions. */
  public static Launch over(long width, long height, long depth) {
    return new Launch(Unit.THREADS, width, height, depth, null, 0, false);
  }

  /**
   * Exactly {@code x} blocks. Follow it with {@link #block}, unless the kernel declares its own.
   */
  public static Launch grid(int x) {
    return grid(x, 1, 1);
  }

  /** As {@link #grid(int)}, in two dimensions. */
  public static Launch grid(int x, int y) {
    return grid(x, y, 1);
  }

  /** As {@link #grid(int)}, in three dimensions. */
  public static Launch grid(int x, int y, int z) {
    return new Launch(Unit.BLOCKS, x, y, z, null, 0, false);
  }

  /**
   * A cooperative launch of the largest one-dimensional grid that the device can hold at once. The
   * block is chosen as for {@link #over(long)}.
   */
  public static Launch resident() {
    return new Launch(Unit.RESIDENT, 1, 1, 1, null, 0, true);
  }

  /** With blocks of {@code x} threads. */
  public Launch block(int x) {
    return block(x, 1, 1);
  }

  /** With two-dimensional blocks. */
  public Launch block(int x, int y) {
    return block(x, y, 1);
  }

  /** With three-dimensional blocks. */
  public Launch block(int x, int y, int z) {
    if (x < 1 || y < 1 || z < 1) {
      throw new IllegalArgumentException(
          "A block needs at least 1 thread in each dimension, not " + sizes(x, y, z));
    }
    return new Launch(unit, this.x, this.y, this.z, new Dim3(x, y, z), sharedBytes, cooperative);
  }

  /** With this much shared memory in each block for {@code Shared.dynamicFloats()} and its kin. */
  public Launch sharedBytes(int bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("Shared bytes cannot be negative: " + bytes);
    }
    return new Launch(unit, x, y, z, block, bytes, cooperative);
  }

  /** With all blocks on the device at once, as {@code Grid.sync()} needs. */
  public Launch cooperative() {
    return new Launch(unit, x, y, z, block, sharedBytes, true);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Launch that
        && unit == that.unit
        && x == that.x
        && y == that.y
        && z == that.z
        && Objects.equals(block, that.block)
        && sharedBytes == that.sharedBytes
        && cooperative == that.cooperative;
  }

  @Override
  public int hashCode() {
    return Objects.hash(unit, x, y, z, block, sharedBytes, cooperative);
  }

  @Override
  public String toString() {
    String start =
        switch (unit) {
          case BLOCKS -> "grid" + sizes(x, y, z);
          case THREADS -> "over" + sizes(x, y, z);
          case RESIDENT -> "resident()";
        };
    return "Launch."
        + start
        + (block == null ? "" : ".block" + block)
        + (sharedBytes == 0 ? "" : ".sharedBytes(" + sharedBytes + ")")
        + (cooperative && unit != Unit.RESIDENT ? ".cooperative()" : "");
  }

  private static String sizes(long x, long y, long z) {
    return "(" + x + ", " + y + ", " + z + ")";
  }
}
