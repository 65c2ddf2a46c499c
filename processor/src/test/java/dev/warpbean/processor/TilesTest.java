package dev.warpbean.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the build refuses of tile kernels, and what it chooses for them. */
class TilesTest {
  private static final String HELPERS =
      """
      static final float[][] RAGGED = {{1}, {2, 3}};
      static int depth(int n) { return n < 1 ? 0 : depth(n - 1) + 1; }
      static class Holder { Tile<Float> tile = Tile.floats(1, 1); }
      static void bump(int[] counts) { counts[0]++; }
      """;

  private static String kernel(String body) {
    return "@GpuTiles static void k(Half[][] a, byte[][] b, float[][] c, int n) {\n"
        + body
        + "\n}\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Tile.floats(n, 16).map(v -> v).store(c, 0, 0); | WB0312 | cannot tell this tile's shape
          var t = Tile.floats(8, 8); if (n > 0) t = Tile.floats(8, 16); t.store(c, 0, 0); | WB0312 | tiles of one shape
          Tile.load(c, 0, 0, 96, 16).store(c, 0, 0); | WB0312 | this one is 96 x 16
          Tile.floats(-4, 16).store(c, 0, 0); | WB0312 | powers of two
          Tile.floats(4, 8).map(Tile.floats(8, 1), Float::sum); | WB0312 | 4 x 8 and 8 x 1 cannot be mapped
          Tile.floats(4, 8).store(c[0], 0); | WB0312 | an array of one dimension
          Tile.load(a, 0, 0, 64, 32).matmul(Tile.load(a, 0, 0, 64, 32), Tile.floats(64, 64)); | WB0312 | transpose()
          Tile.load(a, 0, 0, 64, 32).matmul(Tile.load(a, 0, 0, 32, 16), Tile.floats(64, 64)); | WB0312 | Make the sum 64 x 16
          Tile.load(a, 0, 0, 8, 32).matmul(Tile.load(a, 0, 0, 32, 16), Tile.floats(8, 16)); | WB0312 | at least 16 rows
          Tile.load(b, 0, 0, 16, 16).matmul(Tile.load(b, 0, 0, 16, 16), Tile.ints(16, 16)); | WB0312 | an inner size of 32
          Tile.load(a, 0, 0, 16, 16).matmul(Tile.load(a, 0, 0, 16, 512), Tile.floats(16, 512)); | WB0312 | at most 256 columns
          Tile.load(b, 0, 0, 32, 32).matmul(Tile.load(b, 0, 0, 32, 32), Tile.floats(32, 32)); | WB0313 | factors of byte and byte and a sum of float
          Tile.load(a, 0, 0, 32, 32).matmulTf32(Tile.floats(32, 32), Tile.floats(32, 32)); | WB0313 | needs floats
          Tile.floats(8, 8).map(v -> v > 0).store(c, 0, 0); | WB0313 | needs numbers, but has a tile of boolean
          Tile.floats(8, 8).map(v -> c[0]); | WB0313 | but has float[]
          Tile.<Float>floats(8, 8).<Object>map(v -> v > 0 ? (Object) 1 : (Object) 2f); | WB0313 | one primitive type
          Tile.load(new float[8], 0, 8).store(c, 0, 0); | WB0314 | a thread's stack
          Tile.load(RAGGED, 0, 0, 2, 2).store(c, 0, 0); | WB0314 | differ in length
          Tile.floats(256, 256).store(c, 0, 0); | WB0315 | would take 64 registers in each of 1024 threads
          Tile.floats(32768, 32768).transpose().store(c, 0, 0); | WB0315 | Use smaller tiles
          Tile.load(a, 0, 0, 256, 16).matmul(Tile.load(a, 0, 0, 16, 256), Tile.floats(256, 256)); | WB0315 | would take 256 registers
          Tile.load(a, 0, 0, 128, 512).matmul(Tile.load(a, 0, 0, 512, 128), Tile.floats(128, 128)); | WB0315 | need 263168 bytes of shared memory
          c[0][ThreadIdx.x()] = 1; | WB0311 | ThreadIdx.x cannot be used in a tile kernel
          Shared.floats(4)[0] = 1; | WB0311 | A shared array
          Block.sync(); | WB0311 | Block.sync
          Atomics.add(c[0], 0, 1f); | WB0311 | Atomics.add
          new Float4(1, 2, 3, 4).store(c[0], 0); | WB0311 | may write to the kernel's arrays
          c[0][0] = depth(n); | WB0311 | Recursion
          Tile.floats(8, 8).map(v -> c[0][0] = v); | WB0311 | A change to an array or an object
          int[] counts = {0}; Tile.floats(8, 8).map(v -> { bump(counts); return v; }); | WB0311 | may run in any order
          Tile.floats(8, 8).map(v -> { System.out.println(v); return v; }); | WB0311 | A print
          Tile.floats(8, 8).map(v -> Tile.floats(2, 2).rows()); | WB0311 | Another operation on tiles
          Holder h = new Holder(); h.tile = Tile.floats(1, 1); h.tile.store(c, 0, 0); | WB0310 | Keep tiles in variables and records
          Tile<?>[] tiles = {Tile.floats(1, 1)}; tiles[n].store(c, 0, 0); | WB0310 | Keep tiles in variables and records
          """)
  void aRefusalNamesTheCauseAndTheRemedy(String body, String id, String words) {
    assertThat(Sources.messages(Sources.compiler().compile(Sources.demo(HELPERS + kernel(body)))))
        .isNotEmpty()
        .allSatisfy(message -> assertThat(message).contains(id, words));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @GpuKernel static void k(float[] a) { Tile.floats(1, 8).store(a, 0); } | Mark the kernel @GpuTiles
          @GpuMap static int k(int a) { return Tile.floats(1, 8).rows(); } | Mark the kernel @GpuTiles
          @GpuKernel @GpuTiles static void k() {} | Keep one of the two
          @GpuTiles static void k(Tile<Float> tile) {} | WB0105
          @GpuTiles static void k(Team team) {} | WB0105
          @GpuTiles static int k() { return 1; } | WB0102
          """)
  void tilesBelongInTileKernels(String members, String words) {
    assertThat(Sources.messages(Sources.compiler().compile(Sources.demo(members))))
        .singleElement()
        .asString()
        .contains(words);
  }

  @Test
  void aProductsLoadsAreMadeAheadInAsManyStagesAsFit() throws IOException {
    Compilation compilation =
        Sources.compileCleanly(
            Sources.compiler(),
            Sources.demo(
                kernel(
                    """
                    var sum = Tile.floats(128, 256);
                    for (int k = 0; k < n; k += 128) {
                      sum = Tile.load(a, 0, k, 128, 128).matmul(Tile.load(a, 0, k, 256, 128).transpose(), sum);
                    }
                    sum.map(Tile.load(c[0], 0, 256), Float::sum).store(c, 0, 0);
                    """)));
    assertThat(Sources.resource(compilation, "demo.Demo.manifest"))
        .contains(
            "tiles.threads=384",
            "tiles.leastSharedBytes=" + (1 + 96) * 1024,
            "tiles.sharedBytes=" + (1 + 2 * 96) * 1024);
    assertThat(Sources.resource(compilation, "demo.Demo.cu"))
        .contains("::fill(", "::take(")
        .doesNotContain("wb::arranged", "wb::shared<");
  }

  @Test
  void aTileThatOutlivesItsIterationKeepsNoSlot() throws IOException {
    Compilation compilation =
        Sources.compileCleanly(
            Sources.compiler(),
            Sources.demo(
                kernel(
                    """
                    var sum = Tile.floats(16, 16);
                    var last = Tile.floats(16, 16).toHalves();
                    for (int k = 0; k < n; k++) {
                      var next = Tile.load(a, k, 0, 16, 16);
                      sum = last.matmul(next, sum);
                      last = next;
                    }
                    sum.store(c, 0, 0);
                    """)));
    assertThat(Sources.resource(compilation, "demo.Demo.cu"))
        .contains("wb::shared<")
        .doesNotContain("::take(");
  }

  @Test
  void helpersOfTilesAreExported(@TempDir Path folder) throws IOException {
    Compilation library =
        Sources.compileCleanly(
            Sources.compiler(),
            Sources.file(
                "lib.Lib",
                "package lib; "
                    + Sources.IMPORTS
                    + """
                    public class Lib { private Lib() {}
                      @GpuFunction public static <T> Tile<Float> squared(Tile<T> t) { return t.matmul(t, Tile.floats(t.rows(), t.rows())).map(v -> v + 77); }
                    }
                    """));
    Compilation user =
        Sources.compileCleanly(
            Sources.compiler().withClasspath(Sources.asLibrary(library, folder)),
            Sources.demo(kernel("lib.Lib.squared(Tile.load(a, 0, 0, 32, 32)).store(c, 0, 0);")));
    assertThat(Sources.resource(user, "demo.Demo.cu"))
        .contains("::take(", "wb::product<wb::HalfFactors>", "77");
  }
}
