package dev.warpbean.loading;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import dev.warpbean.runtime.Device;
import dev.warpbean.runtime.LauncherSupport;
import java.lang.invoke.MethodHandles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real JCuda above a driver that does what a test machine's own does not. */
class OddDriverTest {
  private static final String INSTANCE = "MIG-a65afc88-50b5-5ccf-b0a8-f93b3247ae9e";
  private static final String OTHER = "MIG-00000000-50b5-5ccf-b0a8-f93b3247ae9e";

  @TempDir static Path folder;

  @BeforeAll
  static void buildDriver() throws Exception {
    Tools.require("g++");
    Tools.copyResources(folder, "loading/odd-driver.cpp");
    Tools.buildStandInDriver(folder, List.of("odd-driver.cpp"));
  }

  private static String run(Class<?> main, Map<String, String> environment) throws Exception {
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx64m",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    java.environment().put("LD_LIBRARY_PATH", folder.toString());
    java.environment().putAll(environment);
    return Tools.run(java.directory(folder.toFile()));
  }

  static final class Naming {
    public static void main(String[] args) {
      System.out.println("uuid [" + Device.list().get(0).uuid() + "]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        INSTANCE + "|" + OTHER + "|" + INSTANCE,
        "0|" + INSTANCE + "|" + INSTANCE,
        "0|" + INSTANCE + "," + OTHER + "|''",
        "0|all|''"
      })
  void aMigInstanceHasItsOwnUuidOrNoneButNeverItsCards(String cuda, String container, String uuid)
      throws Exception {
    assertThat(
            run(
                Naming.class,
                Map.of("CUDA_VISIBLE_DEVICES", cuda, "NVIDIA_VISIBLE_DEVICES", container)))
        .contains("uuid [" + uuid + "]");
  }

  /** Ends the load only after it has made several heaps' worth of garbage. */
  static final class Loading {
    static volatile byte[] garbage;

    public static void main(String[] args) throws Exception {
      try (Device device = Device.cuda(0)) {
        LauncherSupport.Kernels any =
            LauncherSupport.kernels(
                MethodHandles.lookup(),
                Loading.class,
                "dev/warpbean/runtime/warm-up",
                "",
                (kernel, arguments, threads) -> {});
        CompletableFuture<?> load =
            CompletableFuture.runAsync(() -> any.on(device.defaultStream()));
        while (!load.isDone() && !Files.exists(Path.of("loading"))) {
          Thread.sleep(10);
        }
        for (int i = 0; i < 100_000; i++) {
          garbage = new byte[4096];
        }
        Files.createFile(Path.of("loaded"));
        load.join();
        System.out.println("loaded");
      }
    }
  }

  @Test
  void garbageIsCollectedDuringALoad() throws Exception {
    assertThat(run(Loading.class, Map.of())).contains("loaded");
  }
}
