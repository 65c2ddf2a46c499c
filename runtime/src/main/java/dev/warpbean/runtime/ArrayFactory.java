package dev.warpbean.runtime;

import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.PrimitiveType;
import dev.warpbean.runtime.internal.Rows;
import dev.warpbean.runtime.internal.Shape;

/** The methods of {@link Device} that make arrays. A copy is complete when its method returns. */
abstract sealed class ArrayFactory permits Device {
  ArrayFactory() {}

  abstract Allocation allocate(ElementType type, Shape shape, boolean zeroed);

  final Allocation upload(ElementType type, Rows rows) {
    Allocation allocation = allocate(type, rows.shape(), false);
    try {
      allocation.write(rows);
      return allocation;
    } catch (RuntimeException e) {
      allocation.close();
      throw e;
    }
  }

  /** A new array of zeros. */
  public DeviceBooleans booleans(long length) {
    return new DeviceBooleans(allocate(PrimitiveType.BOOLEAN, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceBooleans booleans(int rows, int columns) {
    return new DeviceBooleans(allocate(PrimitiveType.BOOLEAN, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceBooleans booleans(int planes, int rows, int columns) {
    return new DeviceBooleans(
        allocate(PrimitiveType.BOOLEAN, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceBooleans copyOf(boolean[] values) {
    return new DeviceBooleans(upload(PrimitiveType.BOOLEAN, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceBooleans copyOf(boolean[][] values) {
    return new DeviceBooleans(upload(PrimitiveType.BOOLEAN, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceBooleans copyOf(boolean[][][] values) {
    return new DeviceBooleans(upload(PrimitiveType.BOOLEAN, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceBytes bytes(long length) {
    return new DeviceBytes(allocate(PrimitiveType.BYTE, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceBytes bytes(int rows, int columns) {
    return new DeviceBytes(allocate(PrimitiveType.BYTE, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceBytes bytes(int planes, int rows, int columns) {
    return new DeviceBytes(allocate(PrimitiveType.BYTE, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceBytes copyOf(byte[] values) {
    return new DeviceBytes(upload(PrimitiveType.BYTE, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceBytes copyOf(byte[][] values) {
    return new DeviceBytes(upload(PrimitiveType.BYTE, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceBytes copyOf(byte[][][] values) {
    return new DeviceBytes(upload(PrimitiveType.BYTE, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceChars chars(long length) {
    return new DeviceChars(allocate(PrimitiveType.CHAR, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceChars chars(int rows, int columns) {
    return new DeviceChars(allocate(PrimitiveType.CHAR, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceChars chars(int planes, int rows, int columns) {
    return new DeviceChars(allocate(PrimitiveType.CHAR, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceChars copyOf(char[] values) {
    return new DeviceChars(upload(PrimitiveType.CHAR, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceChars copyOf(char[][] values) {
    return new DeviceChars(upload(PrimitiveType.CHAR, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceChars copyOf(char[][][] values) {
    return new DeviceChars(upload(PrimitiveType.CHAR, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceShorts shorts(long length) {
    return new DeviceShorts(allocate(PrimitiveType.SHORT, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceShorts shorts(int rows, int columns) {
    return new DeviceShorts(allocate(PrimitiveType.SHORT, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceShorts shorts(int planes, int rows, int columns) {
    return new DeviceShorts(allocate(PrimitiveType.SHORT, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceShorts copyOf(short[] values) {
    return new DeviceShorts(upload(PrimitiveType.SHORT, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceShorts copyOf(short[][] values) {
    return new DeviceShorts(upload(PrimitiveType.SHORT, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceShorts copyOf(short[][][] values) {
    return new DeviceShorts(upload(PrimitiveType.SHORT, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceInts ints(long length) {
    return new DeviceInts(allocate(PrimitiveType.INT, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceInts ints(int rows, int columns) {
    return new DeviceInts(allocate(PrimitiveType.INT, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceInts ints(int planes, int rows, int columns) {
    return new DeviceInts(allocate(PrimitiveType.INT, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceInts copyOf(int[] values) {
    return new DeviceInts(upload(PrimitiveType.INT, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceInts copyOf(int[][] values) {
    return new DeviceInts(upload(PrimitiveType.INT, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceInts copyOf(int[][][] values) {
    return new DeviceInts(upload(PrimitiveType.INT, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceLongs longs(long length) {
    return new DeviceLongs(allocate(PrimitiveType.LONG, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceLongs longs(int rows, int columns) {
    return new DeviceLongs(allocate(PrimitiveType.LONG, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceLongs longs(int planes, int rows, int columns) {
    return new DeviceLongs(allocate(PrimitiveType.LONG, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceLongs copyOf(long[] values) {
    return new DeviceLongs(upload(PrimitiveType.LONG, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceLongs copyOf(long[][] values) {
    return new DeviceLongs(upload(PrimitiveType.LONG, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceLongs copyOf(long[][][] values) {
    return new DeviceLongs(upload(PrimitiveType.LONG, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceFloats floats(long length) {
    return new DeviceFloats(allocate(PrimitiveType.FLOAT, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceFloats floats(int rows, int columns) {
    return new DeviceFloats(allocate(PrimitiveType.FLOAT, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceFloats floats(int planes, int rows, int columns) {
    return new DeviceFloats(allocate(PrimitiveType.FLOAT, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceFloats copyOf(float[] values) {
    return new DeviceFloats(upload(PrimitiveType.FLOAT, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceFloats copyOf(float[][] values) {
    return new DeviceFloats(upload(PrimitiveType.FLOAT, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceFloats copyOf(float[][][] values) {
    return new DeviceFloats(upload(PrimitiveType.FLOAT, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public DeviceDoubles doubles(long length) {
    return new DeviceDoubles(allocate(PrimitiveType.DOUBLE, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public DeviceDoubles doubles(int rows, int columns) {
    return new DeviceDoubles(allocate(PrimitiveType.DOUBLE, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public DeviceDoubles doubles(int planes, int rows, int columns) {
    return new DeviceDoubles(allocate(PrimitiveType.DOUBLE, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public DeviceDoubles copyOf(double[] values) {
    return new DeviceDoubles(upload(PrimitiveType.DOUBLE, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceDoubles copyOf(double[][] values) {
    return new DeviceDoubles(upload(PrimitiveType.DOUBLE, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public DeviceDoubles copyOf(double[][][] values) {
    return new DeviceDoubles(upload(PrimitiveType.DOUBLE, Rows.of(values, 3)));
  }

  /** A new array of zeros. */
  public <R> DeviceRecords<R> records(RecordCodec<R> codec, long length) {
    return new DeviceRecords<>(allocate(codec.type, Shape.of(length), true));
  }

  /** A new two-dimensional array of zeros. */
  public <R> DeviceRecords<R> records(RecordCodec<R> codec, int rows, int columns) {
    return new DeviceRecords<>(allocate(codec.type, Shape.of(rows, columns), true));
  }

  /** A new three-dimensional array of zeros. */
  public <R> DeviceRecords<R> records(RecordCodec<R> codec, int planes, int rows, int columns) {
    return new DeviceRecords<>(allocate(codec.type, Shape.of(planes, rows, columns), true));
  }

  /** A copy of {@code values}. */
  public <R> DeviceRecords<R> copyOf(RecordCodec<R> codec, R[] values) {
    return new DeviceRecords<>(upload(codec.type, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public <R> DeviceRecords<R> copyOf(RecordCodec<R> codec, R[][] values) {
    return new DeviceRecords<>(upload(codec.type, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public <R> DeviceRecords<R> copyOf(RecordCodec<R> codec, R[][][] values) {
    return new DeviceRecords<>(upload(codec.type, Rows.of(values, 3)));
  }
}
