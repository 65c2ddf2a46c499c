package dev.warpbean.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The benchmark times this. Here it shows that range analysis loses nothing through bytecode. */
class FromJarTest {
  static List<Class<?>> owners() {
    return FromJar.owners();
  }

  private static long count(String cuda, String text) {
    return Pattern.compile(text).matcher(cuda).results().count();
  }

  @ParameterizedTest
  @MethodSource("owners")
  void aKernelKeepsNoMoreChecksThanFromItsSource(Class<?> owner, @TempDir Path folder)
      throws IOException {
    FromJar.compile(owner, Path.of("src/main/java"), folder);
    String path = "META-INF/warpbean/" + owner.getName();
    String fromJar = Files.readString(folder.resolve(path + Kernel.FROM_JAR + ".cu"));
    try (InputStream in = owner.getResourceAsStream("/" + path + ".cu")) {
      String fromSource = new String(in.readAllBytes(), UTF_8);
      for (String cost : List.of("thread\\.at", "thread\\.watch")) {
        assertThat(count(fromJar, cost)).as(cost).isLessThanOrEqualTo(count(fromSource, cost));
      }
      for (String gain : List.of("#pragma unroll\n", "_usual\\(")) {
        assertThat(count(fromJar, gain)).as(gain).isEqualTo(count(fromSource, gain));
      }
    }
  }
}
