package dev.warpbean.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import dev.warpbean.guards.StandInDriver;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random tile kernels give the JVM's bits. Without a GPU the stand-in driver runs the plain path;
 * on a Hopper card all three paths run. Every other class of them comes from class files.
 */
class TilesDifferentialTest {
  private static final boolean ON_GPU =
      System.getProperty("warpbean.device", "").startsWith("cuda");
  private static final int IN_A_CLASS = 3;
  private static final int CLASSES = Math.max(2, Comparison.KERNELS / (ON_GPU ? 6 : 100));

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void randomTileKernelsGiveTheJvmsBits() throws Exception {
    List<String> arguments = new ArrayList<>(List.of(TileRun.class.getName()));
    for (int i = 0; i < CLASSES; i++) {
      arguments.add(compile(i) + "Kernels");
    }
    if (!ON_GPU) {
      StandInDriver driver = new StandInDriver(folder);
      driver.buildFor(folder, source -> true);
      assertAllAgree(driver.runJava(arguments));
      return;
    }
    arguments.addAll(
        0, List.of("-cp", folder + File.pathSeparator + System.getProperty("java.class.path")));
    for (String target :
        System.getProperty("differential.targets", "sm_90 compute_80 compute_75").split(" ", -1)) {
      Tools.buildFatbins(folder, target);
      assertAllAgree(Tools.runJava(arguments.toArray(String[]::new)));
    }
  }

  private void assertAllAgree(String printed) {
    assertThat(printed.lines().filter(line -> line.startsWith("Tiles")))
        .as("the kernels in %s", folder)
        .hasSize(CLASSES * IN_A_CLASS)
        .allMatch(line -> line.endsWith(" agrees"));
  }

  private String compile(int number) throws IOException {
    String name = "Tiles" + number;
    List<String> kernels =
        IntStream.range(0, IN_A_CLASS)
            .mapToObj(
                i -> RandomTiles.kernel(Comparison.FIRST_SEED + number * IN_A_CLASS + i, ON_GPU))
            .toList();
    if (number % 2 == 0) {
      Tools.javac(write(name, RandomTiles.HELPERS + String.join("", kernels)));
      return name;
    }
    Path bodies =
        write(
            "Bodies" + number,
            RandomTiles.HELPERS + String.join("", kernels).replace("@GpuTiles ", ""));
    Tools.javac(bodies, "-proc:none");
    Files.move(bodies, bodies.resolveSibling("Bodies" + number + ".txt"));
    Tools.javac(
        write(
            name,
            kernels.stream()
                .map(
                    kernel ->
                        kernel.replaceFirst(
                            "(?s)(tiles[0-9]+)(.*?\\{).*",
                            "$1$2 Bodies" + number + ".$1(h, g, b, f, o, n); }\n"))
                .collect(Collectors.joining())));
    return name;
  }

  private Path write(String name, String members) throws IOException {
    return Files.writeString(
        folder.resolve(name + ".java"),
        "import dev.warpbean.*; import dev.warpbean.device.*;\npublic class "
            + name
            + " {\n"
            + members
            + "}\n");
  }
}
