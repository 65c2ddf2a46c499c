package dev.warpbean.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import dev.warpbean.benchmarks.Results.Label;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script reads what the benchmarks write. Times that stand here are made up. */
class ChartTest {
  @TempDir Path folder;
  private final Results results = new Results();

  private void add(Group group, String name, String shape, String rival, double ratio) {
    results.add(group, new Label(name, shape), 1, rival, ratio, "ms");
  }

  private ProcessBuilder chart() throws IOException {
    Tools.require("python3");
    Path json = Files.writeString(folder.resolve("run.json"), results.json("A <card>", List.of()));
    return new ProcessBuilder("python3", "src/scripts/chart", json.toString());
  }

  @Test
  void eachBarIsAsLongAsItsRatio() throws Exception {
    add(Group.TUNING_CHECKS_ON, "one", "", "CUDA C++", 0.5);
    add(Group.HELD_OUT_CHECKS_ON, "another", "", "CUDA C++", 2);
    add(Group.LIBRARIES, "reduce", "", "CUB", 0.2);
    add(Group.ALGORITHMS, "sort ints", "2^27, sorted", "CUB", 9);
    add(Group.ALGORITHMS, "sort ints", "2^27, random", "CUB", 0.4);
    add(Group.LIBRARIES, "best SGEMM", "", "cuBLAS FP32", 0.6);
    add(Group.TILES, "bf16 product", "4096^3", "cuBLAS", 0.8);
    add(Group.TILES, "causal attention", "", "PyTorch's flash", 1);
    add(Group.TILES, "causal attention", "", "cuDNN", 0.2);

    String svg = Tools.run(chart());
    assertThat(svg).contains("A &lt;card&gt;", "2 kernels");
    assertThat(Pattern.compile("<rect x=.* width=\"(\\d+)\"").matcher(svg).results())
        .map(bar -> Integer.valueOf(bar.group(1)))
        .containsExactly(365, 182, 73, 146, 219, 292, 365, 73);
  }

  @Test
  void theReadmesChartIsThatOfTheKeptRun() throws Exception {
    Tools.require("python3");
    assertThat(Files.readString(Path.of("../docs/benchmarks.svg")))
        .isEqualToNormalizingNewlines(
            Tools.run(
                new ProcessBuilder("python3", "src/scripts/chart", "../docs/benchmarks.json")));
  }

  @Test
  void aRunThatLacksACaseIsRefused() throws Exception {
    Process script = chart().start();
    assertThat(script.errorReader(UTF_8).readLine()).contains("0 results for Both sets, checks on");
    assertThat(script.waitFor()).isEqualTo(1);
  }
}
