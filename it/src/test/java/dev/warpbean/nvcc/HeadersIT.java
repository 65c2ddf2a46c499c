package dev.warpbean.nvcc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;
import dev.warpbean.Tools;
import dev.warpbean.maven.internal.Architectures;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles all that the support headers have, for every architecture of the default build. That
 * takes kernels which use it, since C++ checks little of an unused template.
 */
class HeadersIT {
  private static final Path HEADERS =
      Path.of("../processor/src/main/resources/dev/warpbean/processor/internal/emit");
  private static final List<Path> KERNELS =
      List.of("target/classes", "target/test-classes", "../algorithms/target/classes").stream()
          .map(classes -> Path.of(classes, "META-INF/warpbean"))
          .toList();
  private static final Pattern FEATURE =
      Pattern.compile("wb::[\\w:]+|thread\\.\\w+|\\b__[a-z]\\w+\\(|asm[ \\w]*\\(\"[\\w.]+");

  /** Their features take other paths for each type and shape, which a name does not show. */
  private static final String BY_TYPE_AND_SHAPE =
      ".*\\.(Tile|TileProduct|TileLoop|Half|Vector|Atomics)Test\\.cu";

  private static final Pattern FUNCTION =
      Pattern.compile("(?:__device__|WB_\\w+) [^;{}()=#]*?\\b(?!operator)(\\w+)\\(");

  /**
   * Never launched. It calls what no other kernel does: mostly what stands for later JDKs' methods.
   */
  @GpuKernel
  static void onlyCompiled(int[] ints, long[] longs) {
    ints[0] = (int) rarelyUsed(ints[1], ints[2]);
    longs[0] = rarelyUsed(longs[1], longs[2]);
  }

  private static final String RARELY_USED =
      """
      wb::compress($0, $1) + wb::ceil_mod($0, $1) + wb::unsigned_multiply_exact($0, $1)
          + wb::divide_exact($0, $1) + wb::floor_div_exact($0, $1) + wb::ceil_div_exact($0, $1)
          + wb::quotient_fits($0, $1) + wb::unsigned_pow_exact($0, (int) $1)
          + wb::pow_exact_fits($0, (int) $1) + wb::unsigned_pow_exact_fits($0, (int) $1)
          + wb::float_to_float16(3 * wb::float16_to_float((short) $0)) + wb::arrays_are_apart($thread)\
      """;

  @CudaCode(
      value = RARELY_USED,
      include = {"warpbean/bits.cuh", "warpbean/bounds.cuh", "warpbean/math.cuh"})
  static long rarelyUsed(int a, int b) {
    throw new UnsupportedOperationException();
  }

  @CudaCode(
      value = RARELY_USED,
      include = {"warpbean/bits.cuh", "warpbean/bounds.cuh", "warpbean/math.cuh"})
  static long rarelyUsed(long a, long b) {
    throw new UnsupportedOperationException();
  }

  @Test
  void kernelsThatUseItAllCompileForEveryArchitecture(@TempDir Path classes) throws Exception {
    Path folder =
        Files.createDirectories(classes.resolve("META-INF/warpbean/warpbean")).getParent();
    for (Path header : files(HEADERS, ".cuh")) {
      Files.copy(header, folder.resolve("warpbean").resolve(header.getFileName()));
    }
    Set<Path> sources = fewThatUseItAll();
    for (Path source : sources) {
      Path manifest = Path.of(source.toString().replaceFirst("\\.cu$", ".manifest"));
      Files.copy(source, folder.resolve(source.getFileName()));
      Files.copy(manifest, folder.resolve(manifest.getFileName()));
      Properties entries = new Properties();
      entries.load(new StringReader(Files.readString(manifest)));
      Path launcher = classes.resolve(entries.getProperty("launcher").replace('.', '/') + ".class");
      Files.createFile(
          Files.createDirectories(launcher.getParent()).resolve(launcher.getFileName()));
    }

    Tools.buildFatbins(
        classes,
        Architectures.ALL_MAJOR,
        "--includeDirectories=src/test/cuda",
        "--includeDirectories=src/releases/r1/library/resources");
    assertThat(files(folder, ".stamp"))
        .hasSameSizeAs(sources)
        .allSatisfy(
            stamp ->
                assertThat(stamp)
                    .content()
                    .containsPattern("architectures=sm_7[05], sm_80, sm_90"));
  }

  /** All the kernels would take five times as long. */
  private static Set<Path> fewThatUseItAll() throws IOException {
    Map<Path, Set<String>> unused = new TreeMap<>();
    Set<Path> chosen = new TreeSet<>();
    for (Path folder : KERNELS) {
      for (Path source : files(folder, ".cu")) {
        unused.put(
            source,
            FEATURE
                .matcher(Files.readString(source))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet()));
        if (source.getFileName().toString().matches(BY_TYPE_AND_SHAPE)) {
          chosen.add(source);
        }
      }
    }
    while (true) {
      Set<String> used =
          chosen.stream()
              .flatMap(source -> unused.get(source).stream())
              .collect(Collectors.toSet());
      unused.values().forEach(features -> features.removeAll(used));
      Path best =
          Collections.max(
              unused.keySet(),
              Comparator.comparingDouble(
                  source -> (double) unused.get(source).size() / source.toFile().length()));
      if (unused.get(best).isEmpty()) {
        return chosen;
      }
      chosen.add(best);
    }
  }

  @Test
  void someKernelIncludesEachHeader() throws IOException {
    Set<Path> included = new HashSet<>();
    for (Path folder : KERNELS) {
      files(folder.resolve("warpbean"), ".cuh")
          .forEach(header -> included.add(header.getFileName()));
    }
    assertThat(files(HEADERS, ".cuh")).map(Path::getFileName).isNotEmpty().isSubsetOf(included);
  }

  @Test
  void someKernelOrHeaderUsesEachFunction() throws IOException {
    String headers = text(files(HEADERS, ".cuh"));
    List<String> defined =
        FUNCTION.matcher(headers).results().map(found -> found.group(1)).toList();
    Map<String, Integer> mentions = new HashMap<>();
    StringBuilder all = new StringBuilder(headers);
    for (Path folder : KERNELS) {
      all.append(text(files(folder, ".cu")));
    }
    Pattern.compile("\\w+")
        .matcher(all)
        .results()
        .forEach(word -> mentions.merge(word.group(), 1, Integer::sum));

    assertThat(defined).hasSizeGreaterThan(300);
    assertThat(Set.copyOf(defined))
        .filteredOn(name -> mentions.get(name) <= Collections.frequency(defined, name))
        .as("functions that only their definitions name")
        .isEmpty();
  }

  private static String text(List<Path> files) throws IOException {
    StringBuilder text = new StringBuilder();
    for (Path file : files) {
      text.append(Files.readString(file).replaceAll("//.*", ""));
    }
    return text.toString();
  }

  private static List<Path> files(Path folder, String ending) throws IOException {
    try (java.util.stream.Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
