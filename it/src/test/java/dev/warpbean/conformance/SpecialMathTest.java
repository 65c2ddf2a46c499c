package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.warpbean.device.SpecialMath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** The JVM's own bodies, which {@link TranscendentalTest} compares a GPU with. */
class SpecialMathTest {
  @Test
  void theyAreWithinFourUlpOfTheTruth() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/dev/warpbean/special-math.txt")) {
      List<String> lines =
          new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().skip(1).toList();
      assertThat(lines).isNotEmpty();
      for (String line : lines) {
        double[] row = Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
        assertNear(SpecialMath.erf(row[0]), row[1]);
        assertNear(SpecialMath.erfc(row[0]), row[2]);
        assertNear(SpecialMath.normalCdf(-row[0]), row[3]);
        assertNear(SpecialMath.normalQuantile(row[4]), row[5]);
      }
    }
  }

  private static void assertNear(double found, double exact) {
    assertThat(found).isCloseTo(exact, within(4 * Math.ulp(exact)));
  }

  @Test
  void theEndsAreExact() {
    assertThat(
            List.of(
                SpecialMath.erf(-0.0),
                SpecialMath.erf(-1 / 0.0),
                SpecialMath.erfc(-1e300),
                SpecialMath.normalCdf(-1 / 0.0),
                SpecialMath.erfc(Double.NaN)))
        .containsExactly(-0.0, -1.0, 2.0, 0.0, Double.NaN);
    assertThat(DoubleStream.of(0, 0.5, 1, 1.5).map(SpecialMath::normalQuantile).boxed())
        .containsExactly(-1 / 0.0, 0.0, 1 / 0.0, Double.NaN);
  }
}
