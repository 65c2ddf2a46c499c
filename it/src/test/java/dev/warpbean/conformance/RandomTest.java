package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.warpbean.GpuKernel;
import dev.warpbean.MathMode;
import dev.warpbean.algorithms.Algorithms;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.device.GpuRandom;
import dev.warpbean.device.SpecialMath;
import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.DeviceFloats;
import dev.warpbean.runtime.DeviceInts;
import dev.warpbean.runtime.DeviceLongs;
import dev.warpbean.runtime.Launch;
import dev.warpbean.runtime.Temporaries;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomTest extends OnDevice {
  private static final int DRAWS = 16;

  private final Algorithms gpu = Algorithms.on(DEVICE);
  private final Temporaries room = DEVICE.defaultStream().temporaries();

  @AfterEach
  void closeArrays() {
    room.close();
  }

  /** From Random123's kat_vectors, with the words of counter and key joined into longs. */
  @ParameterizedTest
  @CsvSource({
    "0,0,0,6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffffffffffff,ffffffffffffffff,ffffffffffffffff,408f276d 41c83b0e a20bc7c6 6d5451fd",
    "299f31d0a4093822,0370734413198a2e,85a308d3243f6a88,d16cfe09 94fdcceb 5001e420 24126ea1"
  })
  void itIsPhilox(String key, String upper, String lower, String expected) {
    int[] words = new int[4];
    RandomTestKernels.on(DEVICE)
        .words(
            ONE,
            Long.parseUnsignedLong(key, 16),
            Long.parseUnsignedLong(upper, 16),
            Long.parseUnsignedLong(lower, 16),
            words);
    assertThat(Arrays.stream(words).mapToObj("%08x"::formatted).collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @GpuKernel
  static void words(long seed, long stream, long counter, int[] out) {
    GpuRandom random = new GpuRandom(seed, stream, counter);
    for (int i = 0; i < out.length; i++) {
      out[i] = random.nextInt();
    }
  }

  @GpuKernel(math = MathMode.FAST)
  static void draws(double[][] out) {
    draw(new GpuRandom(42, GlobalIdx.x()), out[GlobalIdx.x()]);
  }

  private static void draw(java.util.random.RandomGenerator random, double[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] =
          switch (i % 8) {
            case 0 -> random.nextGaussian();
            case 1 -> random.nextExponential();
            case 2 -> random.nextFloat(-3, 7);
            case 3 -> random.nextDouble(-Double.MAX_VALUE, Double.MAX_VALUE);
            case 4 -> random.nextInt(-5, Integer.MAX_VALUE);
            case 5 -> random.nextLong(1_000_003);
            case 6 -> random.nextBoolean() ? 1 : 0;
            default -> random.nextGaussian(3, 0.1);
          };
    }
  }

  @Test
  void drawsHaveTheJvmsBitsEvenWithFastMath() {
    double[][] found = new double[4096][DRAWS];
    RandomTestKernels.on(DEVICE).draws(Launch.grid(16).block(256), found);
    for (int stream = 0; stream < found.length; stream++) {
      double[] expected = new double[DRAWS];
      draw(new GpuRandom(42, stream), expected);
      assertThat(found[stream]).isEqualTo(expected);
    }
  }

  @Test
  void drawsFollowTheirDistributions() {
    GpuRandom random = new GpuRandom(1, 2);
    assertUniform(() -> SpecialMath.normalCdf(random.nextGaussian()));
    assertUniform(() -> Math.exp(-random.nextExponential()));
    assertUniform(() -> (random.nextFloat(-3, 7) + 3) / 10.0);
    assertUniform(() -> random.nextInt(Integer.MIN_VALUE, 1 << 30) / (3.0 * (1 << 30)) + 2.0 / 3);
    assertUniform(
        () -> (double) random.nextLong(Long.MIN_VALUE, 1L << 62) / (3.0 * 0x1p62) + 2.0 / 3);
    GpuRandom twin = new GpuRandom(5, 5);
    GpuRandom bits = new GpuRandom(5, 5);
    for (int i = 0; i < 10_000; i++) {
      double exact =
          Math.sqrt(-2 * Math.log(bits.nextDouble() + 0x1p-53))
              * Math.sin((double) (bits.nextLong() >> 11) * 0x1p-53 * Math.PI);
      assertThat(twin.nextGaussian()).isCloseTo(exact, within(8 * Math.ulp(exact)));
    }
    assertThatThrownBy(() -> random.nextInt(0)).isInstanceOf(IllegalArgumentException.class);
  }

  /** Kolmogorov's test, at a level of 0.001. */
  private static void assertUniform(java.util.function.DoubleSupplier draw) {
    double[] sorted = DoubleStream.generate(draw).limit(100_000).sorted().toArray();
    double gap =
        IntStream.range(0, sorted.length)
            .mapToDouble(i -> Math.abs(sorted[i] - (i + 0.5) / sorted.length))
            .max()
            .orElseThrow();
    assertThat(gap * Math.sqrt(sorted.length)).isLessThan(1.95);
  }

  @Test
  void aFillIsALoopOverOneGenerator() {
    DeviceFloats floats = room.floats(5004).slice(1, 5004);
    DeviceDoubles doubles = room.doubles(7, 43);
    DeviceInts ints = room.ints(301);
    DeviceLongs longs = room.longs(301);
    assertFills(floats, () -> gpu.fillUniform(floats, 3, 4), GpuRandom::nextFloat);
    assertFills(
        floats, () -> gpu.fillNormal(floats, 3, 4), random -> (float) random.nextGaussian());
    assertFills(
        floats,
        () -> gpu.fillExponential(floats, 3, 4),
        random -> (float) random.nextExponential());
    assertFills(doubles, () -> gpu.fillUniform(doubles, 3, 4), GpuRandom::nextDouble);
    assertFills(doubles, () -> gpu.fillNormal(doubles, 3, 4), GpuRandom::nextGaussian);
    assertFills(doubles, () -> gpu.fillExponential(doubles, 3, 4), GpuRandom::nextExponential);
    assertFills(ints, () -> gpu.fillUniform(ints, -9, 9, 3, 4), random -> random.nextInt(-9, 9));
    assertFills(
        longs,
        () -> gpu.fillUniform(longs, -9, 1L << 50, 3, 4),
        random -> random.nextLong(-9, 1L << 50));
  }

  private static void assertFills(
      DeviceArray<?> array, Runnable fill, Function<GpuRandom, Object> draw) {
    fill.run();
    GpuRandom random = new GpuRandom(3, 4);
    assertThat(Numbers.listOf(array))
        .isEqualTo(LongStream.range(0, array.length()).mapToObj(i -> draw.apply(random)).toList());
  }
}
