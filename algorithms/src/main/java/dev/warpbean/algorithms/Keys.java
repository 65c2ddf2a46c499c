package dev.warpbean.algorithms;

import static java.util.Objects.requireNonNull;

import dev.warpbean.GpuMap;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceBFloat16s;
import dev.warpbean.runtime.DeviceBytes;
import dev.warpbean.runtime.DeviceChars;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceHalves;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.DeviceShorts;

/**
 * Numbers of any type as the kernels take them: a row of ints or of longs. A narrower number is
 * copied to the top of an int, where its sign and its exponent are in the usual places.
 */
record Keys(DeviceArray<?> words, Ranking ranking, DeviceArray<?> source) {
  private static final long INT_SIGN = 1L << 31;

  @GpuMap
  static int fromShort(short bits) {
    return bits << 16;
  }

  @GpuMap
  static int fromByte(byte bits) {
    return bits << 24;
  }

  @GpuMap
  static short toShort(int word) {
    return (short) (word >> 16);
  }

  @GpuMap
  static byte toByte(int word) {
    return (byte) (word >> 24);
  }

  static Keys of(DeviceArray<?> numbers, Order order, Job job) {
    Ranking ranking = rankingOf(numbers, order);
    DeviceArray<?> bits = Job.asWords(numbers);
    if (numbers.elementBytes() >= Integer.BYTES) {
      return new Keys(bits, ranking, bits);
    }
    DeviceInts wide = job.room().ints(bits.length());
    if (bits instanceof DeviceShorts shorts) {
      KeysKernels.on(job.stream()).fromShortInto(wide, shorts);
    } else {
      KeysKernels.on(job.stream()).fromByteInto(wide, (DeviceBytes) bits);
    }
    return new Keys(wide, ranking, bits);
  }

  /** Ints from 0 up. */
  static Keys ofCounts(DeviceInts counts) {
    return new Keys(counts, Ranking.unsigned(), counts);
  }

  /** Refuses anything but numbers. */
  static Ranking rankingOf(DeviceArray<?> numbers, Order order) {
    return ascending(numbers).in(requireNonNull(order, "The order is null."));
  }

  private static Ranking ascending(DeviceArray<?> numbers) {
    if (numbers instanceof DeviceInts
        || numbers instanceof DeviceShorts
        || numbers instanceof DeviceBytes) {
      return Ranking.ofIntegers(INT_SIGN);
    } else if (numbers instanceof DeviceChars) {
      return Ranking.unsigned();
    } else if (numbers instanceof DeviceLongs) {
      return Ranking.ofIntegers(Long.MIN_VALUE);
    } else if (numbers instanceof DeviceFloats || numbers instanceof DeviceBFloat16s) {
      return Ranking.ofFloats(INT_SIGN, Float.floatToRawIntBits(Float.POSITIVE_INFINITY));
    } else if (numbers instanceof DeviceHalves) {
      return Ranking.ofFloats(INT_SIGN, Half.of(Float.POSITIVE_INFINITY).bits() << 16);
    } else if (numbers instanceof DeviceDoubles) {
      return Ranking.ofFloats(Long.MIN_VALUE, Double.doubleToRawLongBits(Double.POSITIVE_INFINITY));
    }
    throw new IllegalArgumentException(
        numbers + " has no order. Keys are numbers or chars: make them with a @GpuMap.");
  }

  int bits() {
    return words.elementBytes() * Byte.SIZE;
  }

  /** The bits below it are padding. */
  int lowestBit() {
    return bits() - source.elementBytes() * Byte.SIZE;
  }

  /** Keys that can be sorted with no change to the source. */
  Keys detached(Job job) {
    return lowestBit() > 0 ? this : new Keys(job.copyOf(words), ranking, source);
  }

  /** Makes a change to the words one to the source. */
  void storeBack(Job job) {
    if (source instanceof DeviceShorts shorts) {
      KeysKernels.on(job.stream()).toShortInto(shorts, (DeviceInts) words);
    } else if (source instanceof DeviceBytes bytes) {
      KeysKernels.on(job.stream()).toByteInto(bytes, (DeviceInts) words);
    }
  }
}
