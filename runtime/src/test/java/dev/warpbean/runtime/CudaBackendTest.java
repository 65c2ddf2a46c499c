package dev.warpbean.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpbean.runtime.internal.cuda.CudaBackend;
import dev.warpbean.runtime.internal.cuda.DriverError;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The CUDA backend above a fake driver, with build outputs that are written by hand. */
class CudaBackendTest {
  private static final String MANIFEST =
      """
      format=1
      signature=abc
      source=123
      kernel.count=1
      kernel.0.name=Blas.scale
      kernel.0.symbol=Blas_scale
      kernel.0.sharedBytes=0
      kernel.0.dynamicElementBytes=0
      kernel.0.parameter.count=2
      kernel.0.parameter.0.name=a
      kernel.0.parameter.0.kind=PRIMITIVE
      kernel.0.parameter.0.layout=float
      kernel.0.parameter.0.rank=0
      kernel.0.parameter.1.name=x
      kernel.0.parameter.1.kind=ARRAY
      kernel.0.parameter.1.layout=float
      kernel.0.parameter.1.rank=1
      """;

  /** The checksum is the standard check value of CRC-32C. */
  private static final String FATBIN = "123456789";

  private static final String STAMP =
      "source=123\nbytes=9\ncrc32c=e3069283\narchitectures=sm_90\nnvcc=13.0.88\n";

  private final FakeDriver driver = new FakeDriver();
  private final Device device = new Device(new CudaBackend(driver));
  private Path folder;

  @BeforeEach
  void makeFolderOnTheClassPath() throws Exception {
    folder = Files.createTempDirectory(Path.of(getClass().getResource("/").toURI()), "kernels");
  }

  @AfterEach
  void closingFreesEverythingOnce() {
    device.close();
    assertThat(driver.live).isEmpty();
    assertThat(driver.closed).isTrue();
  }

  @Test
  void theWarmUpGoesThroughAWholeLaunch() {
    assertThat(WarmUp.launch()).as("what came back through the staging buffer").containsExactly(1);
  }

  /** A null stands for a missing file. */
  private LauncherSupport load(String manifest, String fatbin, String stamp) throws IOException {
    for (String[] file :
        new String[][] {{"manifest", manifest}, {"fatbin", fatbin}, {"stamp", stamp}}) {
      Files.deleteIfExists(folder.resolve("Blas." + file[0]));
      if (file[1] != null) {
        Files.writeString(folder.resolve("Blas." + file[0]), file[1]);
      }
    }
    return LauncherSupport.kernels(
            MethodHandles.lookup(),
            getClass(),
            folder.getFileName() + "/Blas",
            "abc",
            (kernel, arguments, threads) -> {
              throw new AssertionError("fell back to the JVM");
            })
        .on(device.defaultStream());
  }

  private void assertUnusable(String manifest, String fatbin, String stamp, String... message) {
    assertThatThrownBy(() -> load(manifest, fatbin, stamp))
        .isInstanceOf(DeviceException.class)
        .hasMessageContainingAll(message);
  }

  @Test
  void badBuildOutputsNameTheCauseAndTheRemedy() {
    assertUnusable(
        MANIFEST,
        null,
        null,
        "Blas.fatbin is missing",
        "<goal>compile</goal>",
        "-Dwarpbean.device=jvm");
    assertUnusable(MANIFEST, FATBIN, null, "Blas.stamp is missing");
    assertUnusable(MANIFEST, "12345678", STAMP, "Blas.fatbin is damaged", "mvn clean package");
    assertUnusable(MANIFEST, "123456780", STAMP, "Blas.fatbin is damaged");
    assertUnusable(
        MANIFEST.replace("source=123", "source=124"),
        FATBIN,
        STAMP,
        "the fatbin is stale",
        "<goal>compile</goal>");
    assertUnusable(null, FATBIN, STAMP, "Blas.manifest is missing", "processor");
    assertUnusable(MANIFEST.replace("=abc", "=abd"), FATBIN, STAMP, "the manifest is stale");
    assertUnusable(
        MANIFEST.replace("format=1", "format=99"),
        FATBIN,
        STAMP,
        "newer Warpbean",
        "Upgrade warpbean-runtime");
    assertUnusable(MANIFEST.substring(0, 150), FATBIN, STAMP, "Blas.manifest is damaged");
    assertUnusable(MANIFEST.replace("ARRAY", "LIST"), FATBIN, STAMP, "Blas.manifest is damaged");
  }

  @ParameterizedTest
  @CsvSource({
    "GRADLE, `gradle assemble`, `gradle clean assemble`",
    "OTHER, java -jar, a clean build",
    "A_LATER_TOOL, java -jar, a clean build"
  })
  void adviceSpeaksOfTheToolThatBuiltTheKernels(String tool, String build, String cleanBuild) {
    String manifest = MANIFEST + "buildTool=" + tool + "\n";
    assertThatThrownBy(() -> load(manifest, null, null))
        .hasMessageContaining(build)
        .hasMessageNotContainingAny("pom", "mvn");
    assertUnusable(manifest, "12345678", STAMP, "Rebuild with " + cleanBuild);
  }

  @Test
  void aPatternWhoseParametersAreInAnotherOrderIsRefused() throws IOException {
    String map = MANIFEST + "kernel.0.role=MAP\n";
    assertUnusable(map.replace("name=x", "name=result"), FATBIN, STAMP, "Blas.manifest is damaged");
    assertThat(load(map.replace("name=a", "name=result"), FATBIN, STAMP).info(0).name())
        .isEqualTo("Blas.scale");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # error | card | driver | nvcc | advice
          209 | sm_86  | 13000 | 13.0.88 | built for sm_90, but Fake GPU is sm_86. Add sm_86 to cuda.architectures and rebuild.
          209 | sm_86  | 12040 | 13.0.88 | rebuild, and update the driver, which supports only CUDA 12.4.
          209 | sm_60  | 12040 | 12.4.99 | needs a card of sm_70 or newer. Use another, or the JVM with -Dwarpbean.device=jvm.
          200 | sm_61  | 12040 | 13.0.88 | needs a card of sm_70 or newer. Use another, or the JVM with -Dwarpbean.device=jvm.
          209 | sm_70  | 13000 | 13.0.88 | Build with nvcc 12, and add sm_70 to cuda.architectures.
          222 | sm_70  | 12040 | 13.0.88 | Build with nvcc 12, and add sm_70 to cuda.architectures.
          209 | sm_70  | 13000 | 12.9.86 | Add sm_70 to cuda.architectures and rebuild.
          209 | sm_120 | 13000 | 12.4.99 | nvcc 12.8 or later, and add sm_120 to cuda.architectures; or with this nvcc, add compute_90.
          209 | sm_120 | 13000 | 12.8.61 | Add sm_120 to cuda.architectures and rebuild.
          209 | sm_130 | 14000 | 13.0.88 | an nvcc that knows this card, and add sm_130 to cuda.architectures; or with this nvcc, add compute_90.
          222 | sm_86  | 12040 | 13.0.88 | supports CUDA 12.4, cannot read this fatbin from nvcc 13.0.88. Update the driver, or build with nvcc 12.4.
          222 | sm_86  | 12040 | 12.9.86 | machine code in place of PTX. Add sm_86 to cuda.architectures and rebuild.
          200 | sm_86  | 11080 | 12.9.86 | Update the driver.
          200 | sm_86  | 13000 | 13.0.88 | finds the fatbin invalid. Rebuild with `mvn clean package`.
          218 | sm_86  | 13000 | 13.0.88 | failed to compile or link its PTX. Add sm_86 to cuda.architectures and rebuild.
          300 | sm_86  | 13000 | 13.0.88 | failed to compile or link its PTX. Add sm_86 to cuda.architectures and rebuild.
          221 | sm_86  | 13000 | 13.0.88 | and rebuild; or install the driver's libnvidia-ptxjitcompiler.
          223 | sm_86  | 13000 | 13.0.88 | and rebuild; or unset CUDA_DISABLE_PTX_JIT and CUDA_DISABLE_JIT.
          """)
  void aRefusedFatbinGetsAdviceThatThisCardAndNvccCanFollow(
      int error, String card, int version, String nvcc, String advice) {
    driver.architecture = card;
    driver.version = version;
    for (String call : List.of("cuModuleGetFunction", "cuModuleLoadDataEx")) {
      driver.errors.put(call, error);
      assertThatThrownBy(() -> load(MANIFEST, FATBIN, STAMP.replace("13.0.88", nvcc)))
          .isExactlyInstanceOf(DeviceException.class)
          .hasMessageEndingWith(advice)
          .cause()
          .isExactlyInstanceOf(DeviceException.class)
          .hasMessage(call + " failed with SOME_ERROR (" + error + ").");
    }
  }

  @Test
  void ptxIsNotAdvisedWhereTheDeviceLinkerWouldDropIt() {
    driver.architecture = "sm_120";
    driver.errors.put("cuModuleLoadDataEx", 209);
    assertThatThrownBy(
            () -> load(MANIFEST + "deviceLink=true", FATBIN, STAMP.replace("13.0.88", "12.4.99")))
        .hasMessageEndingWith("nvcc 12.8 or later, and add sm_120 to cuda.architectures.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cuModuleLoadDataEx",
        "cuModuleGetFunction",
        "cuLaunchKernel",
        "cuEventCreate",
        "cuEventRecord",
        "cuMemsetAsync",
        "cuStreamCreate",
        "cuMemHostAlloc",
        "cuMemHostRegister",
        "cuGraphInstantiate",
        "cuGraphLaunch"
      })
  void anyCallThatFindsTheCardFullThrowsThePublicException(String call) throws Throwable {
    Executable work =
        () -> {
          LauncherSupport kernels = load(MANIFEST, FATBIN, STAMP);
          DeviceFloats x = device.floats(3);
          PinnedArray.like(x).close();
          kernels.call(0, Launch.over(3)).add(1f).add(x).enqueue();
          device.newStream().capture(() -> {}).replay();
        };
    driver.errors.put(call, DriverError.OUT_OF_MEMORY);
    assertThatThrownBy(work::execute)
        .isInstanceOf(OutOfDeviceMemoryException.class)
        .hasMessageContainingAll("on Fake GPU: the driver needed more, with", call + " failed");
    driver.errors.clear();
    work.execute();
  }

  private static String withUsualVersion(String condition) {
    return MANIFEST
        + "kernel.0.usual.symbol=Blas_scale_usual\n"
        + "kernel.0.usual.unaliased=1\n"
        + "kernel.0.usual.condition="
        + condition;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
# steps | block | length | version
block 0,grid 0,* 0 1,int 1 8,<= 2 3 | 64 | 128 | Blas_scale_usual
block 0,grid 0,* 0 1,int 1 8,<= 2 3 | 64 | 127 | Blas_scale
const 0,<= 0 0                      | 512 | 1  | Blas_scale
const 4611686018427387904,+ 0 0     | 64 | 1   | Blas_scale
const 4294967296,* 0 0              | 64 | 1   | Blas_scale
const -9223372036854775808,block 0,- 0 1 | 64 | 1 | Blas_scale
const 0,block 0,/ 1 0               | 64 | 1   | Blas_scale
const 2,block 0,/ 1 0,<< 0 0,max 2 3,min 1 4,<= 5 2 | 64 | 1 | Blas_scale_usual
""")
  void theUsualVersionRunsOnlyIfItsTestPassesAndItTakesTheBlock(
      String steps, int block, int length, String version) throws IOException {
    load(withUsualVersion(steps), FATBIN, STAMP)
        .call(0, Launch.grid(2).block(block))
        .add(1f)
        .add(device.floats(length))
        .enqueue();
    assertThat(driver.lastLaunched).isEqualTo(version);
  }

  @ParameterizedTest
  @ValueSource(strings = {"root 0", "const x", "const 1,+ 0 1", "const 1,<= 0 -1"})
  void aDamagedTestIsRefused(String steps) {
    assertUnusable(withUsualVersion(steps), FATBIN, STAMP, "Blas.manifest is damaged");
  }

  private Runnable launchWithFrame(int bytes) throws IOException {
    driver.frameBytes = bytes;
    LauncherSupport kernels = load(MANIFEST, FATBIN, STAMP);
    DeviceFloats x = device.floats(3);
    return () -> kernels.call(0, Launch.over(3)).add(1f).add(x).enqueue();
  }

  @Test
  void localMemoryIsCountedAndGivenBack() throws IOException {
    Runnable launch = launchWithFrame(FakeDriver.FIRST_STACK_BYTES + 200);
    assertThat(device.memory().cachedBytes()).isZero();
    Graph graph = device.defaultStream().capture(launch);
    for (Runnable again : List.of(launch, graph::replay)) {
      again.run();
      assertThat(device.memory().cachedBytes()).isEqualTo(200 * FakeDriver.RESIDENT_THREADS);
      assertThatThrownBy(() -> device.bytes(3 * FakeDriver.CAPACITY))
          .hasMessageContaining(
              "512 held by arrays, 614400 cached or reserved for kernels' local memory and");
      device.trim();
      assertThat(device.memory().cachedBytes()).isZero();
      assertThat(driver.stackBytes).isEqualTo(FakeDriver.FIRST_STACK_BYTES);
    }
  }

  @Test
  void localMemoryAndTheCacheGiveWayToEachOtherButNotToALiveArray() throws IOException {
    Runnable launch = launchWithFrame(200);
    launch.run();
    DeviceBytes large = device.bytes(FakeDriver.CAPACITY * 3 / 4);
    assertThatThrownBy(launch::run)
        .isInstanceOf(OutOfDeviceMemoryException.class)
        .hasMessageContainingAll(
            "asked for 614400 bytes",
            "Blas.scale has 200 bytes of local memory",
            "the 3072 threads");
    large.close();
    launch.run();
    assertThat(device.memory().cachedBytes())
        .as("only local memory is left")
        .isEqualTo((200L - FakeDriver.FIRST_STACK_BYTES) * FakeDriver.RESIDENT_THREADS);
  }

  @Test
  void reservingLocalMemoryHoldsNoStreamsLock() throws IOException {
    Runnable launch = launchWithFrame(200);
    Graph graph = device.defaultStream().capture(launch);
    for (Runnable again : List.of(launch, graph::replay)) {
      device.trim();
      CompletableFuture<Event> other = new CompletableFuture<>();
      driver.whileWaiting =
          () ->
              assertThat(other.completeAsync(device.defaultStream()::record))
                  .succeedsWithin(Duration.ofSeconds(30));
      again.run();
      driver.whileWaiting = () -> {};
      assertThat(other).isCompleted();
    }
  }

  @Test
  void aFrameThatNoCardAllowsIsRefusedByName() throws IOException {
    assertThatThrownBy(launchWithFrame(3 << 18)::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(
            "Blas.scale has 786432 bytes of local memory, and CUDA allows a thread less than"
                + " 524288");
  }

  @Test
  void aStackSizeThatAnotherLibrarySetIsKept() throws IOException {
    Runnable launch = launchWithFrame(200);
    for (int theirs : new int[] {100, 50}) {
      driver.stackBytes = theirs;
      launch.run();
      device.trim();
      assertThat(driver.stackBytes).isEqualTo(theirs);
    }
    launch.run();
    driver.stackBytes = 300;
    device.trim();
    assertThat(driver.stackBytes).isEqualTo(300);
  }

  @Test
  void aLoadThatWaitsForTheGpuHoldsUpNoOtherLoadOrWait() throws IOException {
    Runnable launch = launchWithFrame(0);
    CompletableFuture<Void> others = new CompletableFuture<>();
    driver.whileLoading =
        () -> {
          driver.whileLoading = () -> {};
          others.completeAsync(
              () -> {
                launch.run();
                WarmUp.kernels().on(device.newStream());
                device.synchronize();
                return null;
              },
              task -> new Thread(task).start());
          assertThat(others).succeedsWithin(Duration.ofSeconds(30));
        };
    load(MANIFEST, FATBIN, STAMP);
    assertThat(others).isCompleted();
  }

  @Test
  void aManifestThatDoesNotSayWhatIsReadStillRefusesNulls() throws IOException {
    String records = MANIFEST.replace("1.layout=float", "1.layout=Name(long id)");
    RecordCodec<String> codec =
        LauncherSupport.codec(
            String.class, "Name(long id)", 8, (buffer, at, name) -> {}, (buffer, at) -> "");
    LauncherSupport old = load(records, FATBIN, STAMP);
    assertThatThrownBy(
            () -> old.call(0, Launch.over(1)).add(1f).addJavaArray(codec, new String[1]).run())
        .hasMessageContaining("element 0 is null");
    load(records + "kernel.0.parameter.1.read=false", FATBIN, STAMP)
        .call(0, Launch.over(1))
        .add(1f)
        .addJavaArray(codec, new String[1])
        .run();
  }

  @Test
  void closingWaitsForAThreadThatIsStillInTheDriver() throws Exception {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> mayLeave = new CompletableFuture<>();
    driver.whileWaiting =
        () -> {
          if (entered.complete(null)) {
            mayLeave.join();
          }
        };
    CompletableFuture<Void> waiter =
        CompletableFuture.runAsync(
            device.defaultStream()::synchronize, task -> new Thread(task).start());
    entered.join();
    Thread closer = new Thread(device::close);
    closer.start();
    while (closer.isAlive() && closer.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    boolean closedTooEarly = driver.closed;
    mayLeave.complete(null);
    waiter.join();
    closer.join();
    assertThat(closedTooEarly).isFalse();
  }

  @Test
  void blocksFollowTheKernelsOwnLimits() throws IOException {
    LauncherSupport kernels = load(MANIFEST.replace("\n", "\r\n"), FATBIN, STAMP);
    assertThat(kernels.info(0).bestBlockSize(0)).isEqualTo(128);
    assertThat(kernels.info(0).occupancy(128, 0)).isEqualTo(0.25);
    assertThatThrownBy(() -> kernels.call(0, Launch.grid(1).block(1024)))
        .hasMessageContaining("limit of 512 threads that the kernel's 128 registers allow");
  }

  @Test
  void launchesReuseOneBlockAndMakeNoGarbage() throws IOException {
    LauncherSupport kernels = load(MANIFEST, FATBIN, STAMP);
    DeviceFloats x = device.copyOf(new float[] {1, 2, 3});
    device.newStream().record();
    Launch launch = Launch.over(3);
    IntStream.range(0, 2).forEach(warmUp -> kernels.call(0, launch).add(1f).add(x).enqueue());
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    int launches = 10_000;
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < launches; i++) {
      kernels.call(0, launch).add(2.5f).add(x).enqueue();
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(launches);
    assertThat(driver.launches).hasSize(1);
    ByteBuffer block = driver.launches.get(0).bytes();
    assertThat(block.getFloat((int) block.getLong(8))).isEqualTo(2.5f);
    assertThat(block.getInt((int) block.getLong(16) + 8)).isEqualTo(3);
    assertThat(x.toArray()).containsExactly(1, 2, 3);
  }
}
