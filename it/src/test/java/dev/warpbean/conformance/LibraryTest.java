package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.math.IntMath;
import dev.warpbean.GpuKernel;
import dev.warpbean.GpuMap;
import dev.warpbean.MathMode;
import dev.warpbean.device.GlobalIdx;
import dev.warpbean.runtime.DeviceDoubles;
import dev.warpbean.runtime.Launch;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.commons.math3.special.Gamma;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Ordinary jars and the JDK, with device arrays and many threads. The differential test has more.
 */
class LibraryTest extends OnDevice {
  private static final int[] TAPS = {1, 4, 6, 40, 100};

  private final LibraryTestKernels kernels = LibraryTestKernels.on(DEVICE);

  record Bid(int price, int arrival) {}

  @GpuMap
  static double logGamma(double x) {
    return Gamma.logGamma(x);
  }

  @GpuMap(math = MathMode.FAST)
  static double strictExp(double x) {
    return StrictMath.exp(x);
  }

  @GpuMap
  static long everyday(int seed) {
    int[] window = new int[4];
    Arrays.fill(window, seed);
    System.arraycopy(TAPS, seed % 3, window, 1, 2);
    Arrays.sort(window);
    IntUnaryOperator next = v -> v + 1;
    return window[1]
        + Arrays.binarySearch(TAPS, seed)
        + next.andThen(v -> v * seed).applyAsInt(Objects.checkIndex(seed, 600))
        + (Character.isLetter((char) (seed * 101)) ? 1000 : 0)
        + new SplittableRandom(seed).nextLong();
  }

  @GpuKernel
  static void sortRows(float[][] rows, Bid[][] bids) {
    int row = GlobalIdx.x();
    if (row < rows.length) {
      Arrays.sort(rows[row]);
      Arrays.sort(bids[row], Comparator.comparingInt(Bid::price).reversed());
    }
  }

  @GpuKernel
  static void divisors(int[] values) {
    values[0] = IntMath.gcd(values[0], 12);
    values[1] = IntMath.gcd(values[1], 12);
  }

  @GpuKernel
  static void hash(byte[] bytes, int length, int[] out) {
    out[0] = MurmurHash3.hash32x86(bytes, 0, length, 0);
  }

  @GpuKernel
  static void ordered(double[] values) {
    MathArrays.checkOrder(values);
  }

  @GpuKernel
  static void formatted(int[] values) {
    System.out.println(String.format("%03d", values[0]) + " " + Integer.toHexString(values[1]));
    if (values[0] < 0) {
      throw new IllegalStateException(Arrays.toString(values), new ArithmeticException("cause"));
    }
  }

  @TestFactory
  List<DynamicTest> theJdksEverydayMethods() {
    return AsJava.eachMap(LibraryTest.class, kernels);
  }

  @Test
  void answersAreTheJvmsBitForBit() {
    double[] given = new SplittableRandom(1).doubles(10_000, -3, 300).toArray();
    try (DeviceDoubles x = DEVICE.copyOf(given);
        DeviceDoubles logs = kernels.logGamma(x);
        DeviceDoubles powers = kernels.strictExp(x)) {
      assertThat(logs.toArray()).isEqualTo(Arrays.stream(given).map(Gamma::logGamma).toArray());
      assertThat(powers.toArray()).isEqualTo(Arrays.stream(given).map(StrictMath::exp).toArray());
    }
  }

  @Test
  void eachThreadSortsItsRowAsJavaDoes() {
    SplittableRandom random = new SplittableRandom(2);
    float[] odd = {Float.NaN, -0f, 0f, Float.NEGATIVE_INFINITY};
    float[][] rows = new float[70][100];
    Bid[][] bids = new Bid[70][];
    for (int row = 0; row < rows.length; row++) {
      for (int i = 0; i < rows[row].length; i++) {
        rows[row][i] = i % 9 == 0 ? odd[random.nextInt(4)] : random.nextInt(50) - 25;
      }
      bids[row] =
          IntStream.range(0, 40).mapToObj(i -> new Bid(random.nextInt(9), i)).toArray(Bid[]::new);
    }
    float[][] sorted = Arrays.stream(rows).map(float[]::clone).toArray(float[][]::new);
    Arrays.stream(sorted).forEach(Arrays::sort);
    Bid[][] ranked =
        Arrays.stream(bids)
            .map(
                row ->
                    Arrays.stream(row)
                        .sorted(Comparator.comparingInt(bid -> -bid.price))
                        .toArray(Bid[]::new))
            .toArray(Bid[][]::new);
    kernels.sortRows(Launch.over(rows.length), rows, bids);
    assertThat(Arrays.deepToString(rows)).isEqualTo(Arrays.deepToString(sorted));
    assertThat(bids).isDeepEqualTo(ranked);
  }

  @Test
  void aFaultNamesTheLibrarysLineAndTheUsersCall() {
    assertSameFault(
        () -> kernels.divisors(ONE, new int[] {-1, 8}), () -> divisors(new int[] {-1, 8}));
    assertSameFault(
        () -> kernels.divisors(ONE, new int[] {8, -2}), () -> divisors(new int[] {8, -2}));
    assertSameFault(
        () -> kernels.hash(ONE, new byte[6], 9, new int[1]),
        () -> hash(new byte[6], 9, new int[1]));
    assertSameFault(
        () -> kernels.ordered(ONE, new double[] {1, 2.5, 2}),
        () -> ordered(new double[] {1, 2.5, 2}));
  }

  @Test
  void theHostFormatsTextAndMakesExceptions() {
    assertThat(printedBy(() -> kernels.formatted(ONE, new int[] {7, 255})))
        .isEqualToIgnoringNewLines(String.format(Locale.getDefault(), "%03d ff", 7));
    printedBy(
        () -> {
          assertThat(faultOf(() -> kernels.formatted(ONE, new int[] {-1, 2})).getCause())
              .hasMessage("[-1, 2]")
              .hasRootCauseMessage("cause")
              .hasNoSuppressedExceptions();
          Throwable ofLongArray =
              faultOf(() -> kernels.formatted(ONE, IntStream.range(-1, 99).toArray())).getCause();
          assertThat(ofLongArray)
              .isExactlyInstanceOf(IllegalStateException.class)
              .hasMessageStartingWith("[-1, 0, 1, 2, 3, 4, 5, 6");
          assertThat(ofLongArray.getSuppressed()).hasSize(DEVICE.isGpu() ? 1 : 0);
        });
  }

  private static void assertSameFault(Runnable launch, Runnable plainJava) {
    Throwable expected = catchThrowable(plainJava::run);
    Throwable cause = faultOf(launch).getCause();
    assertThat(cause).isExactlyInstanceOf(expected.getClass()).hasMessage(expected.getMessage());
    assertThat(ends(cause)).isEqualTo(ends(expected));
  }

  /** Where it was thrown, and the line here that led there. */
  private static List<String> ends(Throwable thrown) {
    StackTraceElement call =
        Arrays.stream(thrown.getStackTrace())
            .filter(frame -> frame.getClassName().equals(LibraryTest.class.getName()))
            .findFirst()
            .orElseThrow();
    return List.of(thrown.getStackTrace()[0], call).stream()
        .map(
            frame ->
                frame.getClassName() + "." + frame.getMethodName() + ":" + frame.getLineNumber())
        .toList();
  }
}
