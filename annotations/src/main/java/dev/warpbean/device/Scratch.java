package dev.warpbean.device;

import static dev.warpbean.internal.Intrinsic.Trait.NEEDS_WHOLE_TEAM;

import dev.warpbean.CudaCode;
import dev.warpbean.internal.Intrinsic;
import dev.warpbean.internal.Lane;
import dev.warpbean.internal.RecordLayout;
import java.lang.reflect.Array;
import java.util.List;

/**
 * A team's scratch memory, from which each call takes the next array. All threads must make the
 * same calls in the same order, and then get the same arrays. They start as zeros, but records as
 * null on the JVM.
 *
 * <p>An array starts at a multiple of its element's alignment, so take wide types first to need no
 * padding. An empty array takes one element.
 */
@CudaCode(value = "wb::Team", include = Team.HEADER)
@Intrinsic(NEEDS_WHOLE_TEAM)
public final class Scratch {
  private static final String NO_ROOM =
      "The array has a negative size, or does not fit in what is left of the bytes that"
          + " League.scratch gave";

  private int used;

  Scratch() {}

  /** An array of booleans. */
  @CudaCode(
      value = "$this.take((bool*) 0, $0)",
      requires = "$this.has_room((bool*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public boolean[] booleans(int length) {
    return (boolean[]) take(boolean.class, length);
  }

  /** A rectangular array of booleans. */
  @CudaCode(
      value = "$this.take((bool*) 0, $0, $1)",
      requires = "$this.has_room((bool*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public boolean[][] booleans(int rows, int columns) {
    return (boolean[][]) take(boolean.class, rows, columns);
  }

  /** An array of bytes. */
  @CudaCode(
      value = "$this.take((signed char*) 0, $0)",
      requires = "$this.has_room((signed char*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public byte[] bytes(int length) {
    return (byte[]) take(byte.class, length);
  }

  /** A rectangular array of bytes. */
  @CudaCode(
      value = "$this.take((signed char*) 0, $0, $1)",
      requires = "$this.has_room((signed char*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public byte[][] bytes(int rows, int columns) {
    return (byte[][]) take(byte.class, rows, columns);
  }

  /** An array of chars. */
  @CudaCode(
      value = "$this.take((unsigned short*) 0, $0)",
      requires = "$this.has_room((unsigned short*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public char[] chars(int length) {
    return (char[]) take(char.class, length);
  }

  /** A rectangular array of chars. */
  @CudaCode(
      value = "$this.take((unsigned short*) 0, $0, $1)",
      requires = "$this.has_room((unsigned short*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public char[][] chars(int rows, int columns) {
    return (char[][]) take(char.class, rows, columns);
  }

  /** An array of shorts. */
  @CudaCode(
      value = "$this.take((short*) 0, $0)",
      requires = "$this.has_room((short*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public short[] shorts(int length) {
    return (short[]) take(short.class, length);
  }

  /** A rectangular array of shorts. */
  @CudaCode(
      value = "$this.take((short*) 0, $0, $1)",
      requires = "$this.has_room((short*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public short[][] shorts(int rows, int columns) {
    return (short[][]) take(short.class, rows, columns);
  }

  /** An array of ints. */
  @CudaCode(
      value = "$this.take((int*) 0, $0)",
      requires = "$this.has_room((int*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public int[] ints(int length) {
    return (int[]) take(int.class, length);
  }

  /** A rectangular array of ints. */
  @CudaCode(
      value = "$this.take((int*) 0, $0, $1)",
      requires = "$this.has_room((int*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public int[][] ints(int rows, int columns) {
    return (int[][]) take(int.class, rows, columns);
  }

  /** An array of longs. */
  @CudaCode(
      value = "$this.take((long long*) 0, $0)",
      requires = "$this.has_room((long long*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public long[] longs(int length) {
    return (long[]) take(long.class, length);
  }

  /** A rectangular array of longs. */
  @CudaCode(
      value = "$this.take((long long*) 0, $0, $1)",
      requires = "$this.has_room((long long*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public long[][] longs(int rows, int columns) {
    return (long[][]) take(long.class, rows, columns);
  }

  /** An array of floats. */
  @CudaCode(
      value = "$this.take((float*) 0, $0)",
      requires = "$this.has_room((float*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public float[] floats(int length) {
    return (float[]) take(float.class, length);
  }

  /** A rectangular array of floats. */
  @CudaCode(
      value = "$this.take((float*) 0, $0, $1)",
      requires = "$this.has_room((float*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public float[][] floats(int rows, int columns) {
    return (float[][]) take(float.class, rows, columns);
  }

  /** An array of doubles. */
  @CudaCode(
      value = "$this.take((double*) 0, $0)",
      requires = "$this.has_room((double*) 0, $0, 1)",
      otherwise = NO_ROOM)
  public double[] doubles(int length) {
    return (double[]) take(double.class, length);
  }

  /** A rectangular array of doubles. */
  @CudaCode(
      value = "$this.take((double*) 0, $0, $1)",
      requires = "$this.has_room((double*) 0, $0, $1)",
      otherwise = NO_ROOM)
  public double[][] doubles(int rows, int columns) {
    return (double[][]) take(double.class, rows, columns);
  }

  /**
   * An array of records or other objects, as {@link Shared#records} makes.
   *
   * @param none leave this out; javac's empty array tells the JVM the element type
   */
  @SafeVarargs
  @SuppressWarnings({"unchecked", "varargs"}) // Only the array's class is used.
  @CudaCode(
      value = "$this.take($1.data, $0)",
      requires = "$this.has_room($1.data, $0, 1)",
      otherwise = NO_ROOM)
  public final <T> T[] records(int length, T... none) {
    return (T[]) take(none.getClass().getComponentType(), length);
  }

  /** As {@link #records}, rectangular. */
  @SafeVarargs
  @SuppressWarnings({"unchecked", "varargs"}) // Only the array's class is used.
  @CudaCode(
      value = "$this.take($2.data, $0, $1)",
      requires = "$this.has_room($2.data, $0, $1)",
      otherwise = NO_ROOM)
  public final <T> T[][] records2D(int rows, int columns, T... none) {
    return (T[][]) take(none.getClass().getComponentType(), rows, columns);
  }

  private Object take(Class<?> element, int... sizes) {
    Lane lane = Lane.current();
    RecordLayout layout = RecordLayout.of(element);
    int start = layout.alignUp(used);
    int columns = sizes.length == 1 ? 1 : sizes[1];
    long length = Math.max(1, (long) sizes[0] * columns);
    if (sizes[0] < 0
        || columns < 0
        || length > (lane.launchSharedBytes() - start) / layout.bytes()) {
      throw new IllegalArgumentException(NO_ROOM);
    }
    used = start + (int) length * layout.bytes();
    return lane.shared(
        List.of(start, element, sizes.length, sizes[0], columns),
        () -> Array.newInstance(element, sizes));
  }
}
