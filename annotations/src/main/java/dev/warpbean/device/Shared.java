package dev.warpbean.device;

import dev.warpbean.internal.Lane;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * Memory that the threads of a block share. It starts as zeros.
 *
 * <p>Each call in the source names one array for the whole block, however often it runs, as a
 * {@code __shared__} declaration does. The build must be able to work out each size, and a kernel's
 * arrays total at most 48 KiB.
 *
 * <p>The {@code dynamic} methods give the one array whose size comes from {@code
 * Launch.sharedBytes}, which may be larger. A kernel uses it with a single element type.
 */
public final class Shared {
  private Shared() {}

  /** An array of booleans. */
  public static boolean[] booleans(int length) {
    return Lane.current().shared(() -> new boolean[length]);
  }

  /** A rectangular array of booleans. */
  public static boolean[][] booleans(int rows, int columns) {
    return Lane.current().shared(() -> new boolean[rows][columns]);
  }

  /** The launch-sized array, as booleans. */
  public static boolean[] dynamicBooleans() {
    return Lane.current().dynamicShared(bytes -> new boolean[bytes]);
  }

  /** An array of bytes. */
  public static byte[] bytes(int length) {
    return Lane.current().shared(() -> new byte[length]);
  }

  /** A rectangular array of bytes. */
  public static byte[][] bytes(int rows, int columns) {
    return Lane.current().shared(() -> new byte[rows][columns]);
  }

  /** The launch-sized array, as bytes. */
  public static byte[] dynamicBytes() {
    return Lane.current().dynamicShared(bytes -> new byte[bytes]);
  }

  /** An array of chars. */
  public static char[] chars(int length) {
    return Lane.current().shared(() -> new char[length]);
  }

  /** A rectangular array of chars. */
  public static char[][] chars(int rows, int columns) {
    return Lane.current().shared(() -> new char[rows][columns]);
  }

  /** The launch-sized array, as chars. */
  public static char[] dynamicChars() {
    return Lane.current().dynamicShared(bytes -> new char[bytes / Character.BYTES]);
  }

  /** An array of shorts. */
  public static short[] shorts(int length) {
    return Lane.current().shared(() -> new short[length]);
  }

  /** A rectangular array of shorts. */
  public static short[][] shorts(int rows, int columns) {
    return Lane.current().shared(() -> new short[rows][columns]);
  }

  /** The launch-sized array, as shorts. */
  public static short[] dynamicShorts() {
    return Lane.current().dynamicShared(bytes -> new short[bytes / Short.BYTES]);
  }

  /** An array of ints. */
  public static int[] ints(int length) {
    return Lane.current().shared(() -> new int[length]);
  }

  /** A rectangular array of ints. */
  public static int[][] ints(int rows, int columns) {
    return Lane.current().shared(() -> new int[rows][columns]);
  }

  /** The launch-sized array, as ints. */
  public static int[] dynamicInts() {
    return Lane.current().dynamicShared(bytes -> new int[bytes / Integer.BYTES]);
  }

  /** An array of longs. */
  public static long[] longs(int length) {
    return Lane.current().shared(() -> new long[length]);
  }

  /** A rectangular array of longs. */
  public static long[][] longs(int rows, int columns) {
    return Lane.current().shared(() -> new long[rows][columns]);
  }

  /** The launch-sized array, as longs. */
  public static long[] dynamicLongs() {
    return Lane.current().dynamicShared(bytes -> new long[bytes / Long.BYTES]);
  }

  /** An array of floats. */
  public static float[] floats(int length) {
    return Lane.current().shared(() -> new float[length]);
  }

  /** A rectangular array of floats. */
  public static float[][] floats(int rows, int columns) {
    return Lane.current().shared(() -> new float[rows][columns]);
  }

  /** The launch-sized array, as floats. */
  public static float[] dynamicFloats() {
    return Lane.current().dynamicShared(bytes -> new float[bytes / Float.BYTES]);
  }

  /** An array of doubles. */
  public static double[] doubles(int length) {
    return Lane.current().shared(() -> new double[length]);
  }

  /** A rectangular array of doubles. */
  public static double[][] doubles(int rows, int columns) {
    return Lane.current().shared(() -> new double[rows][columns]);
  }

  /** The launch-sized array, as doubles. */
  public static double[] dynamicDoubles() {
    return Lane.current().dynamicShared(bytes -> new double[bytes / Double.BYTES]);
  }

  /** An array of halves. */
  public static Half[] halves(int length) {
    return Lane.current().shared(() -> filled(new Half[length], Half.of(0)));
  }

  /** A rectangular array of halves. */
  public static Half[][] halves(int rows, int columns) {
    return Lane.current().shared(() -> filledRows(new Half[rows][columns], Half.of(0)));
  }

  /** The launch-sized array, as halves. */
  public static Half[] dynamicHalves() {
    return Lane.current().dynamicShared(bytes -> filled(new Half[bytes / Short.BYTES], Half.of(0)));
  }

  /** An array of bfloat16s. */
  public static BFloat16[] bfloat16s(int length) {
    return Lane.current().shared(() -> filled(new BFloat16[length], BFloat16.of(0)));
  }

  /** A rectangular array of bfloat16s. */
  public static BFloat16[][] bfloat16s(int rows, int columns) {
    return Lane.current().shared(() -> filledRows(new BFloat16[rows][columns], BFloat16.of(0)));
  }

  /** The launch-sized array, as bfloat16s. */
  public static BFloat16[] dynamicBFloat16s() {
    return Lane.current()
        .dynamicShared(bytes -> filled(new BFloat16[bytes / Short.BYTES], BFloat16.of(0)));
  }

  /**
   * An array of records, enums, classes with final fields, sealed types or a type parameter: {@code
   * Complex[] tile = Shared.records(256)}. Write an element before reading it: on the JVM it starts
   * as null.
   *
   * @param none leave this out; javac's empty array tells the JVM the element type
   */
  @SafeVarargs
  @SuppressWarnings("varargs") // Only the array's class is used.
  public static <T> T[] records(int length, T... none) {
    return Lane.current().shared(() -> Arrays.copyOf(none, length));
  }

  /** As {@link #records(int, Object[])}, rectangular. */
  @SafeVarargs
  @SuppressWarnings({"unchecked", "varargs"}) // Only the array's class is used.
  public static <T> T[][] records2D(int rows, int columns, T... none) {
    Class<?> element = none.getClass().getComponentType();
    return Lane.current().shared(() -> (T[][]) Array.newInstance(element, rows, columns));
  }

  private static <T> T[] filled(T[] array, T value) {
    Arrays.fill(array, value);
    return array;
  }

  private static <T> T[][] filledRows(T[][] rows, T value) {
    for (T[] row : rows) {
      Arrays.fill(row, value);
    }
    return rows;
  }
}
