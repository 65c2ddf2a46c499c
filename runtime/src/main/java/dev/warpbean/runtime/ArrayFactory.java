package dev.warpbean.runtime;

import dev.warpbean.device.BFloat16;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.NarrowFloats;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.Rows;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.streams.ArrayCore;

/**
 * Makes device arrays: a {@link Device}, one of its streams, {@link Temporaries}, {@link Device#at}
 * or {@link DeviceArray#reinterpret}. A shape has up to six sizes, outermost first. A copy is
 * complete when its method returns.
 */
public abstract sealed class ArrayFactory
    permits Device, Stream, Temporaries, ForeignMemory, OtherElements {
  ArrayFactory() {}

  abstract ArrayCore allocate(ElementType type, Shape shape, boolean zeroed);

  abstract Device owner();

  private AbstractArray.Parts zeros(ElementType type, long[] shape) {
    return new AbstractArray.Parts(owner(), allocate(type, Shape.of(shape), true));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Callers match T to the type.
  private <T extends DeviceArray<?>> T upload(ElementType type, Rows rows) {
    return (T) DeviceArray.of(owner(), holding(type, rows).core());
  }

  private AbstractArray.Parts holding(ElementType type, Rows rows) {
    return new AbstractArray.Parts(
        owner(), allocate(type, rows.shape(), false).initialisedWith(rows));
  }

  /** A new array of zeros, of the same class and element type as {@code model}. */
  @SuppressWarnings("unchecked") // The element type decides the class.
  public final <T extends DeviceArray<?>> T like(T model, long... shape) {
    return (T) DeviceArray.of(owner(), zeros(model.core.view.type(), shape).core());
  }

  /** A new array of zeros. */
  public final DeviceBooleans booleans(long... shape) {
    return new DeviceBooleans(zeros(PrimitiveType.BOOLEAN, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceBooleans copyOf(boolean[] values) {
    return upload(PrimitiveType.BOOLEAN, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceBooleans copyOf(boolean[][] values) {
    return upload(PrimitiveType.BOOLEAN, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceBooleans copyOf(boolean[][][] values) {
    return upload(PrimitiveType.BOOLEAN, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceBytes bytes(long... shape) {
    return new DeviceBytes(zeros(PrimitiveType.BYTE, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceBytes copyOf(byte[] values) {
    return upload(PrimitiveType.BYTE, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceBytes copyOf(byte[][] values) {
    return upload(PrimitiveType.BYTE, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceBytes copyOf(byte[][][] values) {
    return upload(PrimitiveType.BYTE, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceChars chars(long... shape) {
    return new DeviceChars(zeros(PrimitiveType.CHAR, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceChars copyOf(char[] values) {
    return upload(PrimitiveType.CHAR, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceChars copyOf(char[][] values) {
    return upload(PrimitiveType.CHAR, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceChars copyOf(char[][][] values) {
    return upload(PrimitiveType.CHAR, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceShorts shorts(long... shape) {
    return new DeviceShorts(zeros(PrimitiveType.SHORT, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceShorts copyOf(short[] values) {
    return upload(PrimitiveType.SHORT, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceShorts copyOf(short[][] values) {
    return upload(PrimitiveType.SHORT, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceShorts copyOf(short[][][] values) {
    return upload(PrimitiveType.SHORT, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceInts ints(long... shape) {
    return new DeviceInts(zeros(PrimitiveType.INT, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceInts copyOf(int[] values) {
    return upload(PrimitiveType.INT, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceInts copyOf(int[][] values) {
    return upload(PrimitiveType.INT, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceInts copyOf(int[][][] values) {
    return upload(PrimitiveType.INT, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceLongs longs(long... shape) {
    return new DeviceLongs(zeros(PrimitiveType.LONG, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceLongs copyOf(long[] values) {
    return upload(PrimitiveType.LONG, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceLongs copyOf(long[][] values) {
    return upload(PrimitiveType.LONG, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceLongs copyOf(long[][][] values) {
    return upload(PrimitiveType.LONG, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceFloats floats(long... shape) {
    return new DeviceFloats(zeros(PrimitiveType.FLOAT, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceFloats copyOf(float[] values) {
    return upload(PrimitiveType.FLOAT, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceFloats copyOf(float[][] values) {
    return upload(PrimitiveType.FLOAT, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceFloats copyOf(float[][][] values) {
    return upload(PrimitiveType.FLOAT, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceDoubles doubles(long... shape) {
    return new DeviceDoubles(zeros(PrimitiveType.DOUBLE, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceDoubles copyOf(double[] values) {
    return upload(PrimitiveType.DOUBLE, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceDoubles copyOf(double[][] values) {
    return upload(PrimitiveType.DOUBLE, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceDoubles copyOf(double[][][] values) {
    return upload(PrimitiveType.DOUBLE, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceHalves halves(long... shape) {
    return new DeviceHalves(zeros(NarrowFloats.HALF.type, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceHalves copyOf(Half[] values) {
    return upload(NarrowFloats.HALF.type, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceHalves copyOf(Half[][] values) {
    return upload(NarrowFloats.HALF.type, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceHalves copyOf(Half[][][] values) {
    return upload(NarrowFloats.HALF.type, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final DeviceBFloat16s bfloat16s(long... shape) {
    return new DeviceBFloat16s(zeros(NarrowFloats.BFLOAT16.type, shape));
  }

  /** A copy of {@code values}. */
  public final DeviceBFloat16s copyOf(BFloat16[] values) {
    return upload(NarrowFloats.BFLOAT16.type, Rows.of(values, 1));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceBFloat16s copyOf(BFloat16[][] values) {
    return upload(NarrowFloats.BFLOAT16.type, Rows.of(values, 2));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final DeviceBFloat16s copyOf(BFloat16[][][] values) {
    return upload(NarrowFloats.BFLOAT16.type, Rows.of(values, 3));
  }

  /** A new array of zeros. */
  public final <R> DeviceRecords<R> records(RecordCodec<R> codec, long... shape) {
    return new DeviceRecords<>(zeros(codec.type, shape));
  }

  /** A copy of {@code values}. */
  public final <R> DeviceRecords<R> copyOf(RecordCodec<R> codec, R[] values) {
    return new DeviceRecords<>(holding(codec.type, Rows.of(values, 1)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final <R> DeviceRecords<R> copyOf(RecordCodec<R> codec, R[][] values) {
    return new DeviceRecords<>(holding(codec.type, Rows.of(values, 2)));
  }

  /** A copy of {@code values}, which must be rectangular. */
  public final <R> DeviceRecords<R> copyOf(RecordCodec<R> codec, R[][][] values) {
    return new DeviceRecords<>(holding(codec.type, Rows.of(values, 3)));
  }
}
