package dev.warpbean.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A bundle's {@code run ptx} would prove nothing if the machine code were found first. */
@EnabledIfSystemProperty(named = "conformance.ptx", matches = "true")
class OldestPtxTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "conformance.HalfTest",
        "conformance.TileProductTest",
        "examples.Attention",
        "algorithms.Sweep"
      })
  void theFatbinsThatAreFoundHoldOnlyPtxForCardsBeforeAmpere(String kernels) throws IOException {
    Properties stamp = new Properties();
    try (InputStream in =
        getClass().getResourceAsStream("/META-INF/warpbean/dev.warpbean." + kernels + ".stamp")) {
      stamp.load(in);
    }
    assertThat(stamp.getProperty("architectures")).matches("compute_7[05]");
  }
}
