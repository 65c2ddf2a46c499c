package dev.warpbean.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.warpbean.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each example checks its own result against plain Java, and throws if they differ. */
class ExamplesTest {
  @TempDir Path folder;

  @Test
  void edgesOfAUsersImageAreFound() throws IOException {
    float[][] halves = new float[19][37];
    Arrays.stream(halves).forEach(row -> Arrays.fill(row, 20, 37, 1));
    Path in = folder.resolve("my picture.png");
    Path out = folder.resolve("edges.png");
    Pictures.writePng(halves, in);
    EdgeDetect.run("--in=" + in, "--out=" + out);
    float[] row = Pictures.read(out)[9];
    assertThat(ImageIO.read(out.toFile()).getHeight()).isEqualTo(19);
    assertThat(new float[] {row[5], row[20], row[30]})
        .containsExactly(new float[] {0, 1, 0}, within(0.01f));
  }

  @Test
  void badInputIsNamedAndNothingIsOverwritten() throws IOException {
    Path text = Files.writeString(folder.resolve("notes.png"), "not a picture");
    assertThatThrownBy(() -> EdgeDetect.run("--in=" + text))
        .hasMessageContaining("not a PNG, JPEG");
    assertThatThrownBy(() -> EdgeDetect.run("--in=" + folder.resolve("absent")))
        .hasMessageContaining("no such file");
    assertThatThrownBy(() -> EdgeDetect.run("--in=" + text, "--out=" + text))
        .hasMessageContaining("would overwrite it");
    assertThatThrownBy(() -> EdgeDetect.run("picture.png")).hasMessageContaining("Usage");
    assertThat(text).hasContent("not a picture");
  }

  @Test
  void theSolverConverges() throws Exception {
    assertThat(Tools.runJava(HeatSolver.class.getName()))
        .containsPattern("converged in [0-9]{3,} sweeps");
  }

  @ParameterizedTest
  @CsvSource({
    "NBody, bit for bit",
    "OptionPrice, price the option at 10",
    "Histogram, bytes are 128",
    "Risk, value at risk",
    "Batches, 20 batches",
    "Tutorial, byTiles   gives",
    "Layer, within their bound",
    "Attention, agrees with plain Java"
  })
  void anExampleRuns(String name, String printed) throws Exception {
    assertThat(Tools.runJava("dev.warpbean.examples." + name))
        .contains(printed)
        .doesNotContain("never closed");
  }

  @Test
  void theQueriesAgreeWithPlainJava() throws Exception {
    assertThat(Tools.runJava("--add-opens=java.base/java.nio=ALL-UNNAMED", Queries.class.getName()))
        .contains("both queries agree");
  }

  @Test
  void theMandelbrotSetIsDarkInsideAndLightAtItsEdge() throws IOException {
    Path file = folder.resolve("set.png");
    Mandelbrot.main(new String[] {"--out=" + file});
    float[] middle = Pictures.read(file)[256];
    assertThat(middle[375]).isZero();
    assertThat(middle[420]).isGreaterThan(0.5f);
  }

  @Test
  void theRedSphereIsRed() throws IOException {
    Path file = folder.resolve("rays.png");
    Rays.main(new String[] {"--out=" + file});
    int colour = ImageIO.read(file.toFile()).getRGB(126, 225);
    assertThat(colour >> 16 & 255).isGreaterThan(3 * (colour & 255) / 2);
  }

  @Test
  void theJvmBackendLoadsNothingOfJcuda() throws Exception {
    assertThat(
            Tools.runJava("-Dwarpbean.device=jvm", "-verbose:class", HeatSolver.class.getName())
                .lines())
        .anyMatch(line -> line.contains("JvmBackend"))
        .noneMatch(line -> line.contains("] jcuda."));
  }
}
