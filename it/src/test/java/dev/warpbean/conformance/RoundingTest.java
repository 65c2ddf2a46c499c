package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.BFloat16;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.Half;
import dev.warpbean.runtime.Launch;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code Half} and {@code BFloat16} against IEEE 754's definitions, in exact arithmetic. */
class RoundingTest extends OnDevice {
  private static final int HALF = 10;
  private static final int BFLOAT16 = 7;
  private static final int VALUES = 1 << 16;
  private static final int SIGN = 0x8000;
  private static final short NAN = 0x7fff;

  private final RoundingTestKernels kernels = RoundingTestKernels.on(DEVICE);

  @GpuKernel
  static void widen(boolean half, float[] values) {
    short bits = (short) GlobalIdx.x();
    if (GlobalIdx.x() < values.length) {
      values[GlobalIdx.x()] = half ? Half.ofBits(bits).toFloat() : BFloat16.ofBits(bits).toFloat();
    }
  }

  @GpuKernel
  static void round(boolean half, double[] values, short[][] bits) {
    int i = GlobalIdx.x();
    if (i < values.length) {
      float single = (float) values[i];
      bits[i][0] = half ? Half.of(values[i]).bits() : BFloat16.of(values[i]).bits();
      bits[i][1] = half ? Half.of(single).bits() : BFloat16.of(single).bits();
    }
  }

  /** Each row has three operands, and gets five results. */
  @GpuKernel
  static void compute(boolean half, short[][] rows) {
    if (GlobalIdx.x() >= rows.length) {
      return;
    }
    short[] row = rows[GlobalIdx.x()];
    if (half) {
      Half a = Half.ofBits(row[0]);
      Half b = Half.ofBits(row[1]);
      row[3] = a.add(b).bits();
      row[4] = a.subtract(b).bits();
      row[5] = a.multiply(b).bits();
      row[6] = a.divide(b).bits();
      row[7] = a.fma(b, Half.ofBits(row[2])).bits();
    } else {
      BFloat16 a = BFloat16.ofBits(row[0]);
      BFloat16 b = BFloat16.ofBits(row[1]);
      row[3] = a.add(b).bits();
      row[4] = a.subtract(b).bits();
      row[5] = a.multiply(b).bits();
      row[6] = a.divide(b).bits();
      row[7] = a.fma(b, BFloat16.ofBits(row[2])).bits();
    }
  }

  /** A format as the list of its numbers, which shares no code with the product. */
  private static final class Format {
    final int infinity;

    /** By their bits. The last is where the next number would be, if the range did not end. */
    final double[] magnitudes;

    Format(int fractionBits) {
      int one = 1 << fractionBits;
      int leastExponent = fractionBits == HALF ? -24 : -133;
      infinity = SIGN - one;
      magnitudes =
          IntStream.rangeClosed(0, infinity)
              .mapToDouble(
                  bits ->
                      bits < one
                          ? Math.scalb((double) bits, leastExponent)
                          : Math.scalb((double) (one + bits % one), leastExponent + bits / one - 1))
              .toArray();
    }

    double value(int bits) {
      int rest = bits & (SIGN - 1);
      double magnitude =
          rest < infinity
              ? magnitudes[rest]
              : rest == infinity ? Double.POSITIVE_INFINITY : Double.NaN;
      return (bits & SIGN) == 0 ? magnitude : -magnitude;
    }

    double middleAbove(int bits) {
      return (magnitudes[bits] + magnitudes[bits + 1]) / 2;
    }

    /** {@code close} has the sign, and {@code exact} is asked for only at a tie. */
    short nearest(double close, Supplier<BigDecimal> exact) {
      if (Double.isNaN(close)) {
        return NAN;
      }
      int found = Arrays.binarySearch(magnitudes, Math.abs(close));
      int bits = found >= 0 ? found : -found - 2;
      if (bits < infinity) {
        int side = Double.compare(Math.abs(close), middleAbove(bits));
        side = side != 0 ? side : exact.get().abs().compareTo(new BigDecimal(middleAbove(bits)));
        bits += side > 0 || (side == 0 && bits % 2 == 1) ? 1 : 0;
      }
      return (short) (bits | (Math.copySign(1, close) < 0 ? SIGN : 0));
    }

    short nearest(double value) {
      return nearest(value, () -> new BigDecimal(value));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {HALF, BFLOAT16})
  void everyValueWidensExactly(int fractionBits) {
    Format format = new Format(fractionBits);
    float[] values = new float[VALUES];
    float[] expected = new float[VALUES];
    kernels.widen(Launch.over(VALUES), fractionBits == HALF, values);
    for (int bits = 0; bits < VALUES; bits++) {
      expected[bits] = (float) format.value(bits);
    }
    assertThat(values).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {HALF, BFLOAT16})
  void everyValueAndBothSidesOfEveryTieRoundToTheNearest(int fractionBits) {
    Format format = new Format(fractionBits);
    double[] values =
        DoubleStream.concat(
                DoubleStream.of(
                    Double.NaN, Double.POSITIVE_INFINITY, Double.MAX_VALUE, Double.MIN_VALUE, 1e5),
                IntStream.range(0, format.infinity)
                    .boxed()
                    .flatMapToDouble(
                        bits -> {
                          double tie = format.middleAbove(bits);
                          return DoubleStream.of(
                              format.value(bits),
                              tie,
                              Math.nextUp(tie),
                              Math.nextDown(tie),
                              Math.nextUp((float) tie),
                              Math.nextDown((float) tie));
                        }))
            .flatMap(value -> DoubleStream.of(value, -value))
            .toArray();
    short[][] bits = new short[values.length][2];
    kernels.round(Launch.over(values.length), fractionBits == HALF, values, bits);
    for (int i = 0; i < values.length; i++) {
      short[] expected = {format.nearest(values[i]), format.nearest((float) values[i])};
      if (!Arrays.equals(bits[i], expected)) {
        assertThat(bits[i]).as("of %a", values[i]).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {HALF, BFLOAT16})
  void arithmeticRoundsOnce(int fractionBits) {
    Format format = new Format(fractionBits);
    int[] special = {0, SIGN, 1, SIGN + 1, format.infinity, format.infinity - 1, -1};
    SplittableRandom random = new SplittableRandom(fractionBits);
    short[][] rows = new short[4 * VALUES][8];
    for (int i = 0; i < rows.length; i++) {
      rows[i][0] = (short) i;
      // Few bits in the factor make ties, which a tiny addend then decides.
      int factor = random.nextInt() & -(1 << random.nextInt(fractionBits));
      rows[i][1] = (short) (random.nextInt(8) == 0 ? special[random.nextInt(7)] : factor);
      rows[i][2] = (short) (random.nextBoolean() ? special[random.nextInt(7)] : random.nextInt());
    }
    kernels.compute(Launch.over(rows.length), fractionBits == HALF, rows);
    for (short[] row : rows) {
      double a = format.value(row[0]);
      double b = format.value(row[1]);
      double c = format.value(row[2]);
      short[] expected = {
        row[0],
        row[1],
        row[2],
        format.nearest(a + b, () -> exact(a).add(exact(b))),
        format.nearest(a - b, () -> exact(a).subtract(exact(b))),
        format.nearest(a * b),
        format.nearest(a / b, () -> exact(a).divide(exact(b), new MathContext(200))),
        format.nearest(a * b + c, () -> exact(a * b).add(exact(c)))
      };
      if (!Arrays.equals(row, expected)) {
        assertThat(row).isEqualTo(expected);
      }
    }
  }

  private static BigDecimal exact(double value) {
    return new BigDecimal(value);
  }
}
