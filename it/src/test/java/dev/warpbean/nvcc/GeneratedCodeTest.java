package dev.warpbean.nvcc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpbean.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What nvcc makes of generated code. */
class GeneratedCodeTest {
  @TempDir Path folder;

  private String ptx(String members) throws Exception {
    compile("-ptx", members);
    return Files.readString(folder.resolve("META-INF/warpbean/Demo.ptx"));
  }

  private void compile(String action, String members) throws Exception {
    Path nvcc = Tools.nvcc();
    Tools.javac(
        Files.writeString(
            folder.resolve("Demo.java"),
            "import dev.warpbean.*; import dev.warpbean.device.*; class Demo {\n" + members + "}"));
    assertThat(
            Tools.run(
                new ProcessBuilder(
                        nvcc.toString(),
                        "-std=c++17",
                        "-arch=sm_90",
                        "-lineinfo",
                        action,
                        "Demo.cu")
                    .directory(folder.resolve("META-INF/warpbean").toFile())))
        .isEmpty();
  }

  @Test
  void atomicsAreSingleInstructionsWhereTheHardwareHasThem() throws Exception {
    assertThat(
            ptx(
                """
                @GpuKernel static void k(double[] d, float[] f, long[] l, int[] i) {
                  d[1] = Atomics.add(d, 0, 1.5) + Atomics.subtract(f, 0, 2f) + Atomics.max(l, 0, 3L) + Atomics.minUnsigned(l, 1, 3L) + Atomics.increment(i, 0, 9) + Atomics.xor(i, 1, 1);
                }
                """))
        .contains(
            "atom.global.add.f64",
            "atom.global.add.f32",
            "atom.global.max.s64",
            "atom.global.min.u64",
            "atom.global.inc.u32",
            "atom.global.xor.b32")
        .doesNotContain(".cas.");
  }

  /** nvcc 12.9 and 13.0 lose such a store in plain C++. */
  @Test
  void aStoreThatMayGoToThreeLocalArraysIsKept() throws Exception {
    String[] kernels =
        ptx("""
        static long[] either(boolean first, long[] one, long[] other) { return first ? one : other; }
        @GpuKernel static void direct(long v, long[] o) {
          long[] a = new long[6], b = new long[5], c = new long[4];
          (o[1] == 0 ? (v % 7 == 0 ? c : a) : b)[(int) v & 1] = 424242;
          o[2] = a[0] * 7 + a[1];
        }
        @GpuKernel static void withNull(long v, long[] o) {
          long[] a = new long[6], b = new long[5];
          (o[1] == 0 ? (v % 7 == 0 ? null : a) : b)[(int) v & 1] = 424242;
          o[2] = a[0] * 7 + a[1];
        }
        @GpuKernel static void inHelpers(long v, long[] o) {
          long[] a = new long[6];
          either(o[1] == 0, either(v % 7 == 0, o, a), new long[5])[(int) v & 1] = 424242;
          o[2] = a[0] * 7 + a[1];
        }
        """)
            .split("\\.entry ", -1);
    assertThat(List.of(kernels).subList(1, kernels.length))
        .hasSizeGreaterThan(2)
        .allMatch(kernel -> kernel.contains("424242"));
  }

  @Test
  void patternsUseSixteenByteAccessesAndNoLocalMemory() throws Exception {
    String[] kernels =
        ptx("""
        record Triple(int a, int b, int c) {}
        @GpuMap static Triple spread(int a, double b) { return new Triple(a, (int) b, 0); }
        @GpuReduce static float add(float a, float b) { return a + b; }
        """)
            .split("\\.entry ", -1);
    assertThat(kernels)
        .filteredOn(kernel -> kernel.matches("(?s)Demo_(spread|add|add_scan)\\(.*"))
        .hasSize(3)
        .allSatisfy(
            kernel ->
                assertThat(kernel).containsPattern("ld\\.global\\.v4").doesNotContain(".local"));
    assertThat(kernels)
        .filteredOn(kernel -> kernel.matches("(?s)Demo_(spread|add_scan)\\(.*"))
        .allSatisfy(kernel -> assertThat(kernel).containsPattern("st\\.global(\\.wb)?\\.v4"));
  }

  @Test
  void vectorsCopiesAndReadOnlyLoadsAreTheHardwaresOwn() throws Exception {
    assertThat(
            ptx(
                """
                @GpuKernel(block = 64, blocksPerMultiprocessor = 4) static void k(float[] a, int[] b, double[] c) {
                  float[] tile = Shared.floats(256);
                  Pipeline.copy4(a, 4 * GlobalIdx.x(), tile, 4 * ThreadIdx.x());
                  Pipeline.commit();
                  Pipeline.waitPrior(0);
                  new Double2(Int4.load(b, GlobalIdx.x()).w(), tile[0]).store(c, GlobalIdx.x());
                }
                """))
        .contains(
            "cp.async.cg.shared.global",
            "cp.async.wait_group 0",
            "ld.global.nc.v4",
            ".minnctapersm 4")
        .containsPattern("st\\.global\\.(v4\\..32|v2\\..64)")
        .doesNotContain(".local");
  }

  @Test
  void productsOfTilesRunOnEachCardsTensorCores() throws Exception {
    ptx(
        """
        @GpuTiles static void k(Half[][] a, byte[][] b, float[][] c, int[][] d, int n) {
          var sum = Tile.floats(128, 32);
          for (int k = 0; k < n; k += 16) {
            sum = Tile.load(a, 0, k, 128, 16).matmul(Tile.load(a, k, 0, 16, 32), sum);
          }
          sum = sum.toBFloat16s().matmul(Tile.load(c, 0, 0, 32, 32).toBFloat16s(), sum);
          sum.matmulTf32(Tile.load(c, 0, 0, 32, 32), sum).store(c, 0, 0);
          Tile.load(b, 0, 0, 64, 32).matmul(Tile.load(b, 0, 0, 32, 16), Tile.ints(64, 16)).store(d, 0, 0);
        }
        """);
    Tools.buildFatbins(folder, "sm_80,sm_90");
    assertThat(builtPtx("80"))
        .contains(
            "cp.async",
            "mma.sync.aligned.m16n8k16.row.col.f32.f16",
            "f32.bf16",
            "f32.tf32",
            "s32.s8")
        .doesNotContain("wgmma");
    assertThat(builtPtx("90a"))
        .contains(
            "cp.async",
            "m64n32k16.f32.f16",
            "m64n32k16.f32.bf16",
            "m64n32k8.f32.tf32",
            "m64n16k32.s32.s8")
        .doesNotContain("mma.sync", ".local", "cp.async.bulk");
  }

  @Test
  void hoppersCopyEngineLoadsTheLargeFactorsOfALoop() throws Exception {
    ptx(
        """
        @GpuTiles static void k(Half[][] a, Half[][] b, float[][] c) {
          var sum = Tile.floats(128, 256);
          for (int k = 0; k < b.length; k += 64) {
            sum = Tile.load(a, 0, k, 128, 64).matmul(Tile.load(b, k, 0, 64, 256), sum);
          }
          sum.store(c, 0, 0);
        }
        """);
    Tools.buildFatbins(folder, "sm_90");
    assertThat(builtPtx("90a")).contains("cp.async.bulk.tensor.2d").doesNotContain(".local");
  }

  private String builtPtx(String architecture) throws Exception {
    try (var files = Files.walk(folder.resolve("warpbean-cache"))) {
      return Files.readString(
          files
              .filter(file -> file.toString().endsWith(architecture + ".ptx"))
              .findAny()
              .orElseThrow());
    }
  }

  /** Outside the loop it would also run for an index that the test keeps from it. */
  @Test
  void aLoadStaysBehindTheTestThatGuardsIt() throws Exception {
    String ptx =
        ptx(
            """
            @GpuKernel static void k(int[] values, int index, int[] out) {
              for (@Unroll(1) int i = 0; i < out.length; i++) {
                out[i] = out[i] == 77 ? Int4.load(values, index).x() : 0;
              }
            }
            """);
    for (String entry : ptx.substring(ptx.indexOf(".entry") + 1).split("\\.entry", -1)) {
      assertThat(entry).contains("ld.global.nc");
      assertThat(entry.substring(0, entry.indexOf("ld.global.nc"))).contains(", 77;");
    }
  }

  @Test
  void narrowNumbersUseTheHardwaresInstructions() throws Exception {
    assertThat(
            ptx(
                """
                @GpuKernel static void k(Half[] h, BFloat16[] b, byte[] q, float[] f, int[] i) {
                  Half[] near = Shared.halves(8);
                  Pipeline.copy8(h, 0, near, 0);
                  Half8 eight = Half8.load(h, 8 * GlobalIdx.x());
                  for (@Unroll int k = 0; k < 8; k++) f[k] = eight.get(k).toFloat();
                  Atomics.add(h, 0, Half.of(f[8]).multiply(near[1]));
                  Atomics.add(b, 0, BFloat16.of(f[9]).fma(b[1], b[2]));
                  i[0] = PackedBytes.dot(Int4.load(q, 0).x(), i[1], i[2]);
                }
                """))
        .contains(
            "cp.async.cg.shared.global",
            "cvt.f32.f16",
            "cvt.rn.f16.f32",
            "cvt.rn.bf16.f32",
            "mul.rn.f16",
            "fma.rn.bf16",
            "atom.add.noftz.f16",
            "atom.add.noftz.bf16",
            "dp4a.s32.s32")
        .containsPattern("ld\\.global\\.v4\\..32")
        .doesNotContain(".local");
  }

  @Test
  void theLargestValuesFitAndEveryHeaderCanBeDeviceLinked() throws Exception {
    compile(
        "-dc",
        """
        record Eight<T>(T a, T b, T c, T d, T e, T f, T g, T h) {}
        record Odd(byte a, byte b, byte c) {}
        @GpuReduce static Eight<Eight<Long>> last(Eight<Eight<Long>> a, Eight<Eight<Long>> b) { return b; }
        @GpuReduce static Odd last(Odd a, Odd b) { return b; }
        @GpuMap static boolean odd(int x) { return x % 2 != 0; }
        @GpuKernel static void team(Team team) { team.oncePerTeam(() -> System.out.println(1)); }
        @GpuKernel static void parent(int[] a) { ChildLaunch.grid(1).run(() -> a[0] = Block.reduce(1, Integer::sum)); }
        """);
    assertThat(folder.resolve("META-INF/warpbean/Demo.o")).isNotEmptyFile();
  }

  @Test
  void kernelsHaveReadableNamesAndJavaLines() throws Exception {
    assertThat(
            ptx(
                """
                @GpuKernel static void k(int[] a) {
                  a[0] = a[1] / 3;
                }
                """))
        .contains(".entry Demo_k(")
        .containsPattern("(?s)\\.loc\\s+1 3 .*\\.file\\s+1 \"[^\"]*Demo.java\"");
  }

  @Test
  void hintsTakeEffectAndFaultsNeverTrap() throws Exception {
    String ptx =
        ptx(
            """
            @NoInline static float apart(float x) { return x * x; }
            @GpuKernel static void k(float[] a) {
              float[] sums = new float[40];
              if (a.length < 40) throw new IllegalArgumentException("short");
              for (@Unroll int i = 0; i < 40; i++) sums[i] = FloatMath.rsqrt(a[i]);
              for (@Unroll int i = 0; i < 40; i++) a[i] = apart(sums[39 - i]);
            }
            """);
    assertThat(ptx)
        .containsPattern("\\.func .*apart")
        .contains("exit;")
        .doesNotContain(".local", "trap;");
    assertThat(ptx.split("rsqrt.approx", -1)).as("40 in each version").hasSize(81);
  }

  @Test
  void noMacroOfTheHeadersBreaksAUsersName() throws Exception {
    Path empty = Files.writeString(folder.resolve("empty.cu"), "");
    List<String> names =
        Tools.run(
                new ProcessBuilder(
                    Tools.nvcc().toString(), "-E", "-Xcompiler", "-dM", empty.toString()))
            .lines()
            .map(line -> line.replaceFirst("#define (\\w+).*", "$1"))
            .filter(javax.lang.model.SourceVersion::isName)
            .distinct()
            .toList();
    assertThat(names).hasSizeGreaterThan(500).contains("NULL", "stdin");
    String helpers =
        names.stream()
            .map(name -> "static int " + name + "(int " + name + ") { return " + name + "; }\n")
            .collect(Collectors.joining());
    assertThat(
            ptx(
                helpers
                    + "@GpuKernel static void k(int[] a) {\n"
                    + names.stream().map(name -> name + "(1);\n").collect(Collectors.joining())
                    + "}"))
        .contains(".entry Demo_k");
  }

  @Test
  void theDeepestCodeThatIsAcceptedCompiles() throws Exception {
    assertThat(
            ptx(
                "@GpuKernel static void k(int n, int[] a) { a[0] = n"
                    + " * n".repeat(195)
                    + "; "
                    + "if (n > 0) ".repeat(195)
                    + "a[1] = 1; }"))
        .contains(".entry Demo_k");
  }
}
