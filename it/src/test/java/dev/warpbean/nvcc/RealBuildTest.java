package dev.warpbean.nvcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.Tools;
import dev.warpbean.maven.internal.Architectures;
import dev.warpbean.maven.internal.BuildSummary;
import dev.warpbean.maven.internal.FatbinBuild;
import dev.warpbean.maven.internal.HandWrittenFiles;
import dev.warpbean.maven.internal.KernelFile;
import dev.warpbean.maven.internal.Nvcc;
import dev.warpbean.maven.internal.Settings;
import dev.warpbean.maven.internal.Spelling;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the goal assumes of nvcc's output and messages, with the real one. */
class RealBuildTest {
  private static final String HELPER =
      "static __device__ __noinline__ int square(int a) { return a * a; }\n";
  private static final String SHORT_NAME =
      "extern \"C\" __global__ void k(int* x) { x[0] = square(x[1]); }";

  @TempDir Path root;

  private Map<String, String> defines = Map.of();
  private final List<String> warnings = new ArrayList<>();

  private final List<String> infos = new ArrayList<>();

  /** Here, since inside assertThatThrownBy the skip would count as what was thrown. */
  @BeforeEach
  void requireNvcc() throws Exception {
    Tools.nvcc();
  }

  private byte[] fatbin(String source, String architecture, String... options) throws Exception {
    Path project = Files.createTempDirectory(root, "project");
    Path sources = Files.createDirectory(project.resolve("cuda"));
    Files.writeString(sources.resolve("own.cu"), source);
    build(HandWrittenFiles.findIn(sources, project, List.of()), project, architecture, options);
    return Files.readAllBytes(project.resolve("META-INF/warpbean/cuda/own.fatbin"));
  }

  private void build(List<KernelFile> files, Path project, String architecture, String... options)
      throws Exception {
    Nvcc nvcc = Nvcc.at(Tools.nvcc(), List.of(), Duration.ofMinutes(5), Spelling.MAVEN);
    Architectures architectures =
        Architectures.parse(architecture, nvcc.knownArchitectures(), Spelling.MAVEN);
    Settings settings = new Settings(architectures, List.of(), defines, List.of(options), null);
    new BuildSummary(nvcc, project.resolve("summary"), Set.of(), info -> {}, warnings::add)
        .write(
            new FatbinBuild(
                    nvcc,
                    settings.checked(Spelling.MAVEN),
                    project.resolve("cache"),
                    1,
                    List.of(),
                    infos::add)
                .run(files));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SHORT_NAME,
        "template <class T> __global__ void k(T* x) { x[0] = square(x[1]); }\n"
            + "template __global__ void k(int*);"
      })
  void twoBuildsGiveTheSameFatbin(String kernel) throws Exception {
    assertThat(fatbin(HELPER + kernel, "sm_90,compute_90"))
        .isEqualTo(fatbin(HELPER + kernel, "sm_90,compute_90"));
  }

  @Test
  void debugInformationSurvives() throws Exception {
    assertThat(fatbin(HELPER + SHORT_NAME, "sm_90", "-G")).isNotEmpty();
  }

  @Test
  void aRegisterLimitBringsNoWarning() throws Exception {
    fatbin(HELPER + SHORT_NAME, "sm_90", "-maxrregcount=24");
    assertThat(warnings).isEmpty();
  }

  /** Linked code has the frames of its calls only in the linker's figure. */
  @ParameterizedTest
  @CsvSource({"sm_90, -O3", "sm_90, -rdc=true", "sm_90, -G", "compute_90, -O3"})
  void aStackCountsTheFramesOfCalls(String architecture, String option) throws Exception {
    String source =
        """
        __device__ __noinline__ int deep(int n) { volatile int a[%d]; a[n] = n; return a[n / 2]; }
        extern "C" __global__ void k(int* x) { volatile int a[16384]; a[x[1]] = deep(x[2]); x[0] = a[x[3]]; }
        """;
    fatbin(source.formatted(49152), architecture, option);
    assertThat(warnings)
        .filteredOn(warning -> warning.startsWith("k needs 262,"))
        .singleElement()
        .asString()
        .contains("70.9 GB on an H100");
    assertThatThrownBy(() -> fatbin(source.formatted(114688), architecture, option))
        .hasMessageContainingAll("k needs 524,", "CUDA launches no kernel");
  }

  private static final String RECURSIVE =
      """
      static __device__ int walk(int n, int* x) {
        volatile int a[64];
        a[x[n]] = n;
        return n < 2 ? n : walk(n - 1, x) * a[x[0]] + walk(n - 2, x);
      }
      #ifdef __CUDACC_RDC__
      static __global__ void child(int* x) { x[0] = walk(x[1], x); }
      extern "C" __global__ void A_f(int* x) { child<<<1, 1>>>(x); }
      #else
      extern "C" __global__ void A_f(int* x) { x[0] = walk(x[1], x); }
      #endif
      extern "C" __global__ void A_plain(int* x) { x[0] = 1; }
      """;

  /** The stamp. */
  private Properties buildRecursive(int callDepth, boolean links, String targets, String option)
      throws Exception {
    Path folder = Files.createDirectories(root.resolve("META-INF/warpbean"));
    Files.writeString(root.resolve("AKernels.class"), "");
    Files.writeString(folder.resolve("A.cu"), RECURSIVE);
    Files.writeString(
        folder.resolve("A.manifest"),
        """
        format=2
        launcher=AKernels
        deviceLink=%s
        kernel.count=1
        kernel.0.name=A.f
        kernel.0.role=KERNEL
        kernel.0.symbol=A_f
        kernel.0.callDepth=%d
        """
            .formatted(links, callDepth));
    warnings.clear();
    build(KernelFile.findIn(root, root, Spelling.MAVEN), root, targets, option);
    Properties stamp = new Properties();
    stamp.load(new StringReader(Files.readString(folder.resolve("A.stamp"))));
    return stamp;
  }

  /** A frame has 256 bytes of array, and a few saved registers. */
  @ParameterizedTest
  @CsvSource({
    "false, 'sm_80,compute_90', -O3",
    "false, compute_75, -O3",
    "false, sm_90, -G",
    "true, sm_90, -O3"
  })
  void aStackCountsEachCallOfRecursion(boolean links, String targets, String option)
      throws Exception {
    Properties stamp = buildRecursive(100, links, targets, option);
    int bytes = Integer.parseInt(stamp.getProperty("stack.A_f"));
    assertThat(bytes).isBetween(101 * 264, 101 * 400);
    assertThat(Integer.parseInt(stamp.getProperty("stackFromPtx.A_f"))).isGreaterThan(2 * bytes);
    assertThat(stamp).doesNotContainKey("stack.A_plain");
    assertThat(buildRecursive(100, links, targets, option)).as("from the cache").isEqualTo(stamp);
    assertThat(warnings)
        .filteredOn(warning -> !warning.contains("--device-debug"))
        .singleElement()
        .asString()
        .contains(String.format(Locale.ROOT, "A_f needs %,d bytes", bytes), "Lower its callDepth");
    assertThatThrownBy(() -> buildRecursive(2000, links, targets, option))
        .hasMessageContainingAll("CUDA launches no kernel", "2,000 calls", "Lower its callDepth");
  }

  /** Were the goal not to know them as counted, it would add up both frames for each call. */
  @Test
  void generatedMethodsOnOneCycleShareTheirCalls() throws Exception {
    Tools.javac(
        Files.writeString(
            root.resolve("Demo.java"),
            """
            class Demo {
              static int even(int n, int[] x) {
                int[] a = new int[256];
                a[x[n] & 255] = n;
                return n < 2 ? n : odd(n - 1, x) * a[x[0] & 255] + odd(n - 2, x);
              }
              static int odd(int n, int[] x) {
                int[] a = new int[256];
                a[x[n] & 255] = -n;
                return n < 2 ? 1 : even(n - 1, x) / a[x[1] & 255] - even(n - 3, x);
              }
              @dev.warpbean.GpuKernel(callDepth = 100)
              static void walk(int[] x) { x[0] = even(x[2], x) + odd(x[3], x); }
            }
            """));
    build(KernelFile.findIn(root, root, Spelling.MAVEN), root, "sm_90", "-G");
    Properties stamp = new Properties();
    stamp.load(new StringReader(Files.readString(root.resolve("META-INF/warpbean/Demo.stamp"))));
    assertThat(Integer.parseInt(stamp.getProperty("stack.Demo_walk")))
        .isBetween(101 * 1024, 101 * 2048);
  }

  /** ptxas warns of any number that is still too high. */
  @Test
  void residentBlocksAreFittedToEachArchitecture() throws Exception {
    Tools.javac(
        Files.writeString(
            root.resolve("Demo.java"),
            """
            import dev.warpbean.GpuKernel;
            class Demo {
              @GpuKernel(block = 32, blocksPerMultiprocessor = 32) static void many(int[] a) { a[0] = 1; }
              @GpuKernel(block = {32, 8}, blocksPerMultiprocessor = 8) static void wide(int[] a) { a[0] = 1; }
              @GpuKernel(block = 65, blocksPerMultiprocessor = 31) static void odd(int[] a) { a[0] = 1; }
              @GpuKernel(block = 64, blocksPerMultiprocessor = 2) static void shares(int[] a) {
                int[] tile = dev.warpbean.device.Shared.ints(10_000);
                tile[a[0]] = 1;
                a[1] = tile[a[2]];
              }
            }
            """));
    List<String> known =
        Nvcc.at(Tools.nvcc(), List.of(), Duration.ofMinutes(1), Spelling.MAVEN)
            .knownArchitectures();
    build(
        KernelFile.findIn(root, root, Spelling.MAVEN),
        root,
        String.join(
            ",", known.stream().filter(name -> name.matches("sm_([7-9]|1\\d)\\d")).toList()));
    assertThat(warnings)
        .singleElement()
        .asString()
        .startsWith("Demo_odd asks for 31")
        .contains("10 on sm_75", "21 on sm_90", "Ask for fewer");
    assertThat(String.join("\n", infos))
        .containsPattern("Demo_many asks for 32 .*16 on sm_75, 16 on sm_86.*24 on sm_89")
        .containsPattern("Demo_wide asks for 8 .*4 on sm_75, 6 on sm_86")
        .contains(
            "Demo_shares asks for 2 blocksPerMultiprocessor, and is built for as many as fit: 1 on"
                + " sm_75.");
  }

  @Test
  void theDefaultArchitecturesBringNoWarning() throws Exception {
    fatbin(HELPER + SHORT_NAME, Architectures.ALL_MAJOR);
    assertThat(warnings).isEmpty();
  }

  @Test
  void aNewerFeatureNamesItsFirstArchitecture() {
    assertThatThrownBy(() -> fatbin("__global__ void __cluster_dims__(2, 1, 1) k() {}", "sm_89"))
        .hasMessageContainingAll("compiles from sm_90 on", "<architectures>sm_90<");
  }

  @Test
  void anInstructionOfOneArchitectureNamesItAndItsLine() {
    assertThatThrownBy(
            () ->
                fatbin(
                    "__global__ void k() {\n asm volatile(\"wgmma.fence.sync.aligned;\"); }",
                    "sm_90"))
        .hasMessageContainingAll("own.cu:[2,1] ", "<architectures>sm_90a<");
  }

  @Test
  void anOrdinaryErrorGetsNoAdvice() {
    assertThatThrownBy(() -> fatbin("__global__ void k() { missing(); }", "sm_90"))
        .hasMessageContaining("own.cu:[1,1] ")
        .hasMessageNotContainingAny("<architectures>", "<defines>", "<options>");
  }

  @Test
  void aChildLaunchAsksForRelocatableCode() {
    assertThatThrownBy(
            () -> fatbin("__global__ void c() {} __global__ void k() { c<<<1, 1>>>(); }", "sm_90"))
        .hasMessageContaining("<option>-rdc=true</option>");
  }

  @Test
  void aDefineThatBreaksOurHeadersIsNamed() throws Exception {
    Tools.javac(
        Files.writeString(
            root.resolve("Demo.java"),
            "class Demo { @dev.warpbean.GpuKernel static void k(int[] a) { a[0] = 1; } }"));
    defines = Map.of("T", "unsigned int");
    assertThatThrownBy(() -> build(KernelFile.findIn(root, root, Spelling.MAVEN), root, "sm_90"))
        .hasMessageContaining("use the name T too. Rename it in <defines>.");
  }
}
