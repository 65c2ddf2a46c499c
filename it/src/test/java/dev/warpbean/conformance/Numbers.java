package dev.warpbean.conformance;

import dev.warpbean.algorithms.Order;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.ArrayFactory;
import dev.warpbean.runtime.DeviceArray;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Keys of every type for the algorithms' tests, and their order in plain Java. */
enum Numbers {
  BYTES,
  SHORTS,
  CHARS,
  INTS,
  LONGS,
  FLOATS,
  DOUBLES,
  HALVES,
  BFLOAT16S;

  private static final double[] SPECIAL = {
    Double.NaN,
    Double.longBitsToDouble(-1),
    -0.0,
    0.0,
    Double.NEGATIVE_INFINITY,
    Double.POSITIVE_INFINITY,
    1,
    -1
  };

  /** Random bits, among which are the extremes and many equal keys. */
  DeviceArray<?> random(ArrayFactory device, int length) {
    SplittableRandom random = new SplittableRandom(length);
    DeviceArray<?> array = make(device, length);
    Object values = array.toArray();
    for (int i = 0; i < length; i++) {
      Array.set(
          values,
          i,
          random.nextInt(4) == 0
              ? of(SPECIAL[random.nextInt(SPECIAL.length)])
              : ofBits(random.nextLong()));
    }
    fill(array, values);
    return array;
  }

  @SuppressWarnings("unchecked") // It came from toArray.
  private static <A> void fill(DeviceArray<A> array, Object values) {
    array.copyFrom((A) values);
  }

  private DeviceArray<?> make(ArrayFactory device, int length) {
    return switch (this) {
      case BYTES -> device.bytes(length);
      case SHORTS -> device.shorts(length);
      case CHARS -> device.chars(length);
      case INTS -> device.ints(length);
      case LONGS -> device.longs(length);
      case FLOATS -> device.floats(length);
      case DOUBLES -> device.doubles(length);
      case HALVES -> device.halves(length);
      case BFLOAT16S -> device.bfloat16s(length);
    };
  }

  private Object of(double value) {
    return switch (this) {
      case BYTES, SHORTS, CHARS, LONGS -> ofBits((long) value);
      case INTS -> (Object) (int) value;
      case FLOATS -> (Object) (float) value;
      case DOUBLES -> (Object) value;
      case HALVES -> Half.of(value);
      case BFLOAT16S -> BFloat16.of(value);
    };
  }

  private Object ofBits(long bits) {
    return switch (this) {
      case BYTES -> (Object) (byte) bits;
      case SHORTS -> (Object) (short) bits;
      case CHARS -> (Object) (char) bits;
      case INTS -> (Object) (int) bits;
      case LONGS -> (Object) bits;
      case FLOATS -> (Object) Float.intBitsToFloat((int) bits);
      case DOUBLES -> (Object) Double.longBitsToDouble(bits);
      case HALVES -> new Half((short) bits);
      case BFLOAT16S -> new BFloat16((short) bits);
    };
  }

  /** The elements as boxes, with 16-bit numbers as floats. */
  static List<Object> listOf(DeviceArray<?> array) {
    Object values = array.toArray();
    return IntStream.range(0, Array.getLength(values))
        .mapToObj(i -> Array.get(values, i))
        .map(
            each ->
                each instanceof Half half
                    ? (Object) half.toFloat()
                    : each instanceof BFloat16 other ? (Object) other.toFloat() : each)
        .toList();
  }

  @SuppressWarnings("unchecked") // Boxes of one class.
  static int compare(Object a, Object b) {
    return ((Comparable<Object>) a).compareTo(b);
  }

  /** The indices of a stable sort. */
  static int[] order(List<Object> keys, Order order) {
    Comparator<Integer> ascending = (i, j) -> compare(keys.get(i), keys.get(j));
    return IntStream.range(0, keys.size())
        .boxed()
        .sorted(order == Order.ASCENDING ? ascending : ascending.reversed())
        .mapToInt(i -> i)
        .toArray();
  }

  static List<Object> at(List<Object> values, int[] indices) {
    return Arrays.stream(indices).mapToObj(values::get).toList();
  }
}
