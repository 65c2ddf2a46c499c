package dev.warpbean.nvcc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.CudaCode;
import dev.warpbean.GpuKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * CI compiles this module's kernels for every architecture of the default build. That covers the
 * support headers only as far as kernels use them, since C++ checks little of an unused template.
 */
class HeadersTest {
  private static final Path HEADERS =
      Path.of("../processor/src/main/resources/dev/warpbean/processor/internal/emit");
  private static final List<Path> KERNELS =
      List.of("target/classes", "target/test-classes", "../algorithms/target/classes").stream()
          .map(classes -> Path.of(classes, "META-INF/warpbean"))
          .toList();
  private static final Pattern FUNCTION =
      Pattern.compile("(?:__device__|WB_\\w+) [^;{}()=]*?\\b(?!operator)(\\w+)\\(");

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
