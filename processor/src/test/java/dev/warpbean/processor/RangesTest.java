package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which checks stay in the code. The differential test shows that none goes that should stay. */
class RangesTest {
  private static final String PARAMETERS =
      "(float[] a, float[] b, int[] places, float[][] m, int n)";
  private static final String HELPERS =
      """
      record Cell(int row, int column) { int at(int width) { return row * width + column; } }
      static void each(int n, IntConsumer body) { for (int i = 0; i < n; i++) body.accept(i); }
      """;

  private static Compilation compile(String options, String body) {
    return Sources.compiler()
        .compile(
            Sources.demo(
                HELPERS
                    + "@GpuKernel("
                    + options
                    + ") static void k"
                    + PARAMETERS
                    + " {\n"
                    + body
                    + "\n}"));
  }

  private static String cuda(String options, String body) throws IOException {
    return Sources.resource(compile(options, body), "demo.Demo.cu")
        .replaceAll("#line .*\n", "")
        .replaceAll("\\s+", " ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int i = GlobalIdx.x(); if (i < a.length) a[i] = 1;",
        "int i = GlobalIdx.x(); if (i < 1 || i >= a.length - 1) return; a[i] = a[i - 1] + a[i +"
            + " 1];",
        "for (int i = 0; i < Math.min(a.length, b.length); i++) a[i] = a[i] * 2;",
        "for (int i = a.length - 1; i > 0; i--) a[i] = a[i - 1];",
        "for (float[] row : m) for (int j = 0; j < row.length; j++) row[j] = 0;",
        "if (n <= a.length) each(n, i -> a[i] = i);",
        "Shared.floats(8, 33)[ThreadIdx.x() / 32][ThreadIdx.x() % 32 + 1] = 1;",
        "float[] s = Shared.floats(256); int t = ThreadIdx.x(); for (int d = 128; d > 0; d >>= 1)"
            + " if (t < d) s[t] += s[t + d];",
        "for (int place : places) Shared.ints(16)[place & 15] = n / BlockDim.x();"
      })
  void whatIsKnownAtBuildTimeNeedsNoCheckAndNoWrapping(String body) throws IOException {
    assertThat(cuda("block = 256", body))
        .doesNotContain("thread.at", "wb::add", "wb::sub", "wb::div", "wb::within");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (int i = GlobalIdx.x(); i < n; i += GridDim.x() * BlockDim.x()) a[i] = 1;",
        "for (int i = 0; i < n; i++) for (int j = 0; j <= i; j++) m[i][j] = a[new Cell(i,"
            + " j).at(n)];",
        "for (int j = places[n]; j < places[n + 1]; j++) a[j] = 1;",
        "for (int i = 0, at = n; i < n; i++, at += n) a[at] = 1;",
        "for (int i = 0; i < n; i++) if (i > 0) a[i - 1] = 1;",
        "for (int i = 0; i < 999; i++) a[i / n] = 1;",
        "for (int t = 0; t < n; t += 32) { a[t + ThreadIdx.x()] = 1; Block.sync(); }",
      })
  void aCountedLoopGetsAVersionWithNoChecks(String body) throws IOException {
    String cuda = cuda("", body);
    assertThat(cuda.substring(cuda.indexOf("if (fast)"), cuda.indexOf("} else {")))
        .doesNotContain("thread.at", "thread.watch", "wb::div");
    assertThat(cuda.substring(cuda.indexOf("} else {"))).contains("thread.at");
  }

  /** From the usual version's own head on. */
  private static String usual(String body) throws IOException {
    String cuda = cuda("", body);
    assertThat(cuda).contains("Demo_k_usual(");
    return cuda.substring(cuda.indexOf("Demo_k_usual("));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int i = GlobalIdx.x(); if (i < n) for (int k = 0; k < 9; k++) a[i] += b[k * n + i];",
        "int i = GlobalIdx.x(); if (i < n * n) a[i] = m[i / n][i % n] + m[i % n][i / n];",
        "int low = 0; int high = b.length - 1; while (low <= high) { int mid = (low + high) >>> 1;"
            + " if (b[mid] < n) low = mid + 1; else high = mid - 1; } a[0] = low;",
        "float[] s = Shared.floats(256); for (int d = 1; d < 9; d++) { s[ThreadIdx.x()] += d;"
            + " Block.sync(); }",
        "float[] p = new float[9]; float[] q = new float[9]; for (int i = 0; i < n; i++) { q[8] ="
            + " p[8] + 1; float[] r = p; p = q; q = r; }",
        "float[] p = new float[9]; for (int i = 0; i < n; i++) p[switch (i % 3) { case 0 -> 8; case"
            + " 1 -> 2; default -> 0; }]++;"
      })
  void whatTheHostCanTestNeedsNoCheckInTheUsualVersion(String body) throws IOException {
    assertThat(usual(body))
        .contains("__restrict__")
        .doesNotContain("thread.at", "wb::div(", "wb::rem(", "wb::within");
  }

  @Test
  void aLoadedIndexKeepsItsCheckWhichBranchesOnlyWhereLoadsCannotOverlap() throws IOException {
    assertThat(usual("for (int i = 0; i < n; i++) a[0] += b[places[i]];"))
        .contains("thread.at(b, places[i]");
    assertThat(usual("while (n > 0) n = places[n];")).contains("thread.at_or_stop(places, n");
  }

  @Test
  void theUsualVersionLetsASeedWrap() throws IOException {
    assertThat(usual("for (int i = 0; i < 9; i++) places[i] = n + 0x61C88647;"))
        .contains("wb::add(n, ");
  }

  @Test
  void aBoundIsLoadedOnceOnlyIfNoStoreCanReachIt() throws IOException {
    String loop = "for (float x = 0; x < b[n]; x++) a[0] = x;";
    assertThat(usual(loop)).contains("float bound");
    assertThat(cuda("", loop).split("Demo_k_usual", -1)[0]).doesNotContain("bound");
    assertThat(usual(loop.replace("a[0]", "b[0]"))).doesNotContain("float bound");
  }

  @Test
  void aLoopIsUnrolledWhereThatKeepsALocalArrayInRegisters() throws IOException {
    String loop =
        "float[] w = new float[64]; for (int i = 1; i < 64; i++) w[i] = w[i - 1] * b[i]; a[0] ="
            + " w[63];";
    assertThat(usual(loop)).contains("#pragma unroll for");
    assertThat(usual(loop.replace("i < 64", "i < n"))).contains("#pragma unroll 8 for");
    assertThat(usual(loop.replace("64", "6400"))).doesNotContain("#pragma");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a[n] = b[n];", "Fence.device(); for (int i = 0; i < n; i++) a[i] = b[i];"})
  void aKernelThatWouldGainLittleOrMustSeeOthersStoresHasOneVersion(String body)
      throws IOException {
    assertThat(cuda("", body)).doesNotContain("_usual");
  }

  @Test
  void theTestBeforeALoopWithABarrierIsTheSameInAllThreads() throws IOException {
    String cuda =
        cuda(
            "",
            "int i = GlobalIdx.x(); for (int t = 0; t < n; t++) { a[i + t] = 1; Block.sync(); }");
    assertThat(cuda.substring(cuda.indexOf("wb::Bounds"), cuda.indexOf("if (fast)")))
        .contains("blockIdx.x")
        .doesNotContain("threadIdx", "(i)");
  }

  @Test
  void loadsAreReadOnlyWhereNoWriteCanReachThem() throws IOException {
    String copy =
        "for (int i = 0; i < n; i++) a[i] = Float4.load(b, 4 * i).x() + Int4.load(places, 4 *"
            + " i).x();";
    assertThat(cuda("", copy))
        .contains(
            "wb::arrays_are_apart",
            "wb::read_only(wb::run(b, t))",
            "wb::read_only(wb::run(places, t2, thread")
        .doesNotContain("wb::read_only(wb::run(b, wb::mul(4, i), thread");
    assertThat(cuda("", "Fence.device();" + copy)).doesNotContain("read_only");
  }

  @Test
  void aRunIsAlignedIfItsArrayAndIndexAre() throws IOException {
    assertThat(cuda("block = 64", "a[0] = Float4.load(Shared.floats(256), 4 * ThreadIdx.x()).x();"))
        .contains("wb::aligned(");
    assertThat(cuda("block = 64", "a[0] = Float4.load(Shared.floats(256), 2 * ThreadIdx.x()).x();"))
        .doesNotContain("wb::aligned(");
    assertThat(cuda("", "for (int i = 0; i < n; i += 4) Float4.load(b, i).store(m[0], i);"))
        .contains("wb::is_aligned(b)", "wb::is_aligned(m)", "wb::aligned(");
  }

  @Test
  void aKernelThatNeedsABlockIsToldSo() {
    String loop =
        "float[] s = Shared.floats(1024); while (n > 0) for (int k = 0; k < 2; k++) n -= s[k"
            + " * 32 + ThreadIdx.x()];";
    assertThat(compile("", loop).diagnostics()).as("the usual version does as well").isEmpty();
    String body = "Fence.device();" + loop;
    assertThat(compile("", body).notes())
        .singleElement()
        .asString()
        .contains("[WB0406] Demo.k would be much faster", "block = ");
    assertThat(compile("block = 32", body).diagnostics()).isEmpty();
    assertThat(compile("", body.replace("k < 2", "k < 30")).diagnostics())
        .as("a test before the loop does as well")
        .isEmpty();
    assertThat(
            compile("", "float[] sums = new float[64];" + body.replace("k < 2", "k < 30")).notes())
        .as("unless registers are short")
        .hasSize(1);
  }

  @Test
  @Timeout(60)
  void callsAndTermsThatDoubleAtEachLevelTakeLittleTime() throws IOException {
    String helpers =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    "static int f%d(int[] a, int i) { return f%d(a, i + i) + f%2$d(a, i + 1); }\n"
                        .formatted(i, i + 1))
            .collect(Collectors.joining());
    Compilation compilation =
        Sources.compiler()
            .compile(
                Sources.demo(
                    helpers
                        + "static int f40(int[] a, int i) { return a[i]; }\n"
                        + "@GpuKernel static void k(int[] a, int n) { for (int i = 0; i < n; i++) {"
                        + " int x = i;"
                        + " x = x * x + x;".repeat(100)
                        + " a[x] = f0(a, i); } }"));
    assertThat(Sources.resource(compilation, "demo.Demo.cu")).hasSizeLessThan(200_000);
  }
}
