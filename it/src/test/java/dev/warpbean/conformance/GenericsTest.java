package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.GpuKernel;
import dev.warpbean.device.Block;
import dev.warpbean.device.Shared;
import dev.warpbean.device.ThreadIdx;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Generic methods, boxes, lambdas and method references. */
class GenericsTest extends OnDevice {
  private static final int BLOCK = 64;
  private static final BinaryOperator<Long> LARGER = (a, b) -> a > b ? a : b;

  private final GenericsTestKernels kernels = GenericsTestKernels.on(DEVICE);

  interface Step {
    int apply(int x);

    default Step then(Step next) {
      return x -> next.apply(apply(x));
    }

    static Step adding(int amount) {
      return x -> x + amount;
    }
  }

  record Times(int factor) implements Step, IntUnaryOperator {
    @Override
    public int apply(int x) {
      return x * factor;
    }

    @Override
    public int applyAsInt(int x) {
      return -apply(x);
    }
  }

  record Twice(Step step) implements UnaryOperator<Integer> {
    @Override
    public Integer apply(Integer x) {
      return step.apply(step.apply(x));
    }
  }

  static <T> T mapReduce(IntFunction<T> f, BinaryOperator<T> op, T identity, int n) {
    T[] partial = Shared.records(BLOCK);
    int t = ThreadIdx.x();
    T own = identity;
    for (int i = t; i < n; i += BLOCK) {
      own = op.apply(own, f.apply(i));
    }
    partial[t] = own;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
      Block.sync();
      if (t < half) {
        partial[t] = op.apply(partial[t], partial[t + half]);
      }
    }
    Block.sync();
    T result = partial[0];
    Block.sync();
    return result;
  }

  @GpuKernel(block = BLOCK)
  static void reduceThreeWays(
      float[] x, float scale, Complex[] z, float[] sum, long[] largest, Complex[] total) {
    float a = mapReduce(i -> x[i] * scale, Float::sum, 0f, x.length);
    long b = mapReduce(i -> (long) x[i] << 32, LARGER, Long.MIN_VALUE, x.length);
    Complex c = mapReduce(i -> z[i].times(z[i]), Complex::plus, new Complex(0, 0), z.length);
    if (ThreadIdx.x() == BLOCK - 1) {
      sum[0] = a;
      largest[0] = b;
      total[0] = c;
    }
  }

  @Test
  void oneMapReduceServesFloatsLongsAndRecords() {
    float[] x = new float[1000];
    Complex[] z = new Complex[100];
    IntStream.range(0, x.length).forEach(i -> x[i] = i * 7 % 1000);
    Arrays.setAll(z, i -> new Complex(i, 1));
    float[] sum = new float[1];
    long[] largest = new long[1];
    Complex[] total = {new Complex(0, 0)};
    kernels.reduceThreeWays(Launch.grid(1), x, 2, z, sum, largest, total);
    assertThat(sum).containsExactly(999_000);
    assertThat(largest).containsExactly(999L << 32);
    assertThat(total).containsExactly(new Complex(328_350 - 100, 9900));
  }

  static <T extends Comparable<T>> T least(T a, T b) {
    return a.compareTo(b) <= 0 ? a : b;
  }

  static <T extends Number> double half(T value) {
    return value.doubleValue() / 2;
  }

  static void repeat(int times, IntConsumer body) {
    for (int i = 0; i < times; i++) {
      body.accept(i);
    }
  }

  static <A, B> B with(A value, java.util.function.Function<? super A, ? extends B> function) {
    B result;
    result = function.apply(value);
    return result;
  }

  @SafeVarargs
  static <T> T last(T... values) {
    return values[values.length - 1];
  }

  @GpuKernel
  static void functions(int n, double[] out) {
    Times triple = new Times(3);
    out[0] = Step.adding(n).then(triple).then(Math::abs).apply(-10);
    out[1] = with(n, new Twice(triple.then(x -> x - n)));
    IntUnaryOperator bound = triple::apply;
    IntUnaryOperator direct = triple;
    out[2] = bound.applyAsInt(n) * 1000 + direct.applyAsInt(n);
    out[3] = least(n, 2) + least(0f, -0f * n) + half(n) + half((byte) n);
    Integer boxed = n;
    boxed++;
    boxed += boxed;
    long widened = boxed;
    out[4] = widened + Integer.valueOf(n).compareTo(boxed) + (boxed.equals(2 * n + 2) ? 0.5 : 0);
    repeat(n, i -> repeat(i, j -> out[5] += i * j));
    BiFunction<Float, Float, Complex> make = Complex::new;
    out[6] = with(make.apply(1f, (float) n), Complex::im) + with(n, x -> with(2L, y -> x * y));
    IntFunction<Step> curried = a -> b -> a * 100 + b * 10 + n;
    DoubleUnaryOperator root = Math::sqrt;
    out[7] =
        curried.apply(1).apply(2)
            + root.applyAsDouble(n)
            + last(1, n)
            + last(make.apply(5f, 6f)).re();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7})
  void functionsMatchPlainJava(int n) {
    double[] expected = new double[8];
    double[] out = new double[8];
    functions(n, expected);
    kernels.functions(ONE, n, out);
    assertThat(out).containsExactly(expected);
  }
}
