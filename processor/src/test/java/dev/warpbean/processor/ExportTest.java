package dev.warpbean.processor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Device code in other jars. */
class ExportTest {
  private static final Path FORMAT_1 = Path.of("src/test/resources/exports-1");

  /** Uses every kind of node that the front end makes. */
  private static final String LIBRARY =
      "package lib; "
          + Sources.IMPORTS
          + """
          public class Lib {
            private Lib() {}
            @GpuFunction public record Vec(float x, float y) implements Supplier<Float> {
              public static final Vec ZERO = new Vec(0, 0);
              public Vec { assert x == x; }
              public Vec plus(Vec other) { return new Vec(x + other.x, y + other.y); }
              @Override public Float get() { return -x; }
            }
            public enum Sign { MINUS(-1), PLUS(1); private final int factor; Sign(int factor) { this.factor = factor; } public int of(int x) { return factor * x; } }
            private static final int[] TABLE = {3, 5};
            private static int secret(int i) { return TABLE[i & 1]; }
            public static int notExported() { return 1; }
            @GpuFunction public static <T> T fold(int n, T first, IntFunction<T> f, BinaryOperator<T> op) {
              T[] all = Shared.records(2);
              all[0] = first;
              for (@Unroll int i = 0; i < n; i++) { if (i == 3) continue; all[0] = op.apply(all[0], f.apply(i)); }
              return Warp.reduce(all[0], op);
            }
            @GpuFunction public static IntUnaryOperator adder(int n, Sign sign, Span<Long> log) {
              int[] local = {n++, Shared.dynamicInts().length};
              switch (sign) { case MINUS -> System.out.println(n > 0 ? "a" : "b" ); default -> log.set(0, 1L); }
              ChildLaunch.grid(1).run(() -> log.set(1, 2L));
              int amount = local[0];
              return x -> Math.addExact(secret(x), amount);
            }
          }
          """;

  private static final JavaFileObject USER =
      Sources.demo(
          """
          @GpuKernel static void k(int n, Span<Long> log, lib.Lib.Vec[] out) {
            out[0] = lib.Lib.fold(n, lib.Lib.Vec.ZERO, i -> new lib.Lib.Vec(i, out[1].y()), lib.Lib.Vec::plus);
            Supplier<Float> first = out[0];
            System.out.println(out[0] + " " + first.get() + out[0].equals(out[1]) + lib.Lib.adder(n, lib.Lib.Sign.PLUS, log).applyAsInt(lib.Lib.Sign.MINUS.of(n)));
          }
          """);

  @TempDir Path folder;

  private List<File> library(String source) throws IOException {
    return Sources.asLibrary(
        Sources.compileCleanly(Sources.compiler(), Sources.file("lib.Lib", source)), folder);
  }

  private static String translatedWith(List<File> classPath) throws IOException {
    return Sources.resource(
        Sources.compileCleanly(Sources.compiler().withClasspath(classPath), USER), "demo.Demo.cu");
  }

  @Test
  void exportedCodeGivesTheSameCudaAsItsSource() throws IOException {
    Compilation together =
        Sources.compileCleanly(Sources.compiler(), USER, Sources.file("lib.Lib", LIBRARY));
    // Only a library's faults need to be told which of the user's calls has led to them.
    assertThat(
            translatedWith(library(LIBRARY))
                .replaceAll(
                    "\\n"
                        + "constexpr int wb_sites.*\\n"
                        + "|, (int wb_call|wb_call(?=[,)])|[0-9]+ \\* wb_sites)|wb_call \\+ ",
                    ""))
        .isEqualTo(Sources.resource(together, "demo.Demo.cu"))
        .contains("3, 5}");
    assertThat(translatedWith(library(LIBRARY.replace("{3, 5}", "{3, 7}")))).contains("3, 7}");
  }

  /** The module {@code it} runs what the release exported. */
  @Test
  void format1GetsTodaysCodeAndEachOfItsChecksOnce() throws IOException {
    List<File> classPath = library(LIBRARY);
    for (String name : List.of("Lib.gpu", "Lib$Vec.gpu", "Lib$Sign.gpu")) {
      byte[] stored;
      try (InputStream in = new GZIPInputStream(Files.newInputStream(FORMAT_1.resolve(name)))) {
        stored = in.readAllBytes();
      }
      // As if the headers' names had changed since.
      try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(export(name)))) {
        out.write(new String(stored, ISO_8859_1).replace("wb::", "xx::").getBytes(ISO_8859_1));
      }
    }
    assertThat(translatedWith(classPath))
        .doesNotContain("xx::")
        .contains("wb::warp_reduce(", "wb::ChildLaunch")
        .containsOnlyOnce("wb::add_exact_fits(")
        .containsOnlyOnce(".is_valid()");
  }

  @Test
  void newerAndDamagedExportsAreToldApartFromNone() throws IOException {
    List<File> classPath = library(LIBRARY);
    Supplier<List<String>> errors =
        () ->
            Sources.messages(
                Sources.compiler()
                    .withClasspath(classPath)
                    .compile(
                        Sources.demo("@GpuKernel static void k() { lib.Lib.notExported(); }")));
    assertThat(errors.get()).isEmpty();

    byte[] bytes = Files.readAllBytes(export("Lib.gpu"));
    bytes[bytes.length / 2] ^= 1;
    Files.write(export("Lib.gpu"), bytes);
    assertThat(errors.get())
        .singleElement()
        .asString()
        .contains("[WB0402] The exported device code of lib.Lib is damaged");

    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(export("Lib.gpu")))) {
      out.write(new byte[] {0, 0, 0, 99});
    }
    assertThat(errors.get()).singleElement().asString().contains("[WB0402]", "has format 99");
  }

  @Test
  void exportsAreFoundInsideAJar(@TempDir Path elsewhere) throws IOException {
    List<File> classPath = library(LIBRARY);
    String fromFolder = translatedWith(classPath);
    File jar = elsewhere.resolve("my library.jar").toFile();
    assertThat(
            java.util.spi.ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jar.toString(), "-C", folder.toString(), "."))
        .isZero();
    classPath.set(0, jar);
    assertThat(translatedWith(classPath)).isEqualTo(fromFolder);
  }

  @Test
  void aProblemInsideALibraryIsShownAtTheCallThatLeadsThere() throws IOException {
    Compilation compilation =
        Sources.compiler()
            .withClasspath(library(LIBRARY))
            .compile(
                Sources.demo(
                    """
                    @GpuKernel static void k(int[] a) {
                      lib.Lib.fold(1, a, i -> a, (x, y) -> x);
                    }
                    """));
    assertThat(compilation.errors()).isNotEmpty().allMatch(error -> error.getLineNumber() == 3);
    assertThat(Sources.messages(compilation).get(0))
        .contains("through Lib.fold (Demo.java:3), at Lib.java:14");
  }

  private Path export(String name) {
    return folder.resolve("lib").resolve(name);
  }
}
