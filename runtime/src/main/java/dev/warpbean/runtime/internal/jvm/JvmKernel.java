package dev.warpbean.runtime.internal.jvm;

import static dev.warpbean.runtime.internal.data.Sizes.threadSlots;

import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.jvm.races.RaceCheck;
import dev.warpbean.runtime.internal.jvm.rewrite.KernelCopy;
import dev.warpbean.runtime.internal.manifest.JavaMethods;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.LauncherDescriptor;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A kernel's Java method, reached through its launcher, which a hand-written kernel lacks. */
record JvmKernel(
    JavaMethods methods, int index, KernelSpec spec, @Nullable LauncherDescriptor launcher)
    implements LoadedKernel {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 32;

  @Override
  public Resources resources() {
    Dim3 block = spec.block();
    return new Resources(
        "jvm",
        0,
        spec.sharedBytes(),
        0,
        0,
        block == null ? 1024 : block.x() * block.y() * block.z());
  }

  @Override
  public int blocksPerMultiprocessor(int blockSize, int launchSharedBytes) {
    int byThreads = JvmBackend.THREADS_PER_MULTIPROCESSOR / threadSlots(blockSize);
    int byMemory =
        JvmBackend.SHARED_BYTES_PER_BLOCK / Math.max(1, spec.sharedBytes() + launchSharedBytes);
    return Math.min(BLOCKS_PER_MULTIPROCESSOR, Math.min(byThreads, byMemory));
  }

  Optional<GridRun.Failure> run(Geometry shape, Arguments arguments, JvmSettings settings) {
    OptionalLong seed = settings.seed();
    try (Reinterpretation views = new Reinterpretation();
        JavaArguments java = new JavaArguments(this, views.of(spec, arguments))) {
      Object[] values = java.values();
      GridRun grid =
          switch (spec.role()) {
            case KERNEL, TEAM, TILES, HAND_WRITTEN -> grid(shape, java, values, settings);
            case MAP -> JvmPatterns.map(limited(settings), values).asGrid(carriers(), seed);
            case REDUCE, REDUCE_STRIDED, REDUCE_COLUMNS, REDUCE_ROWS ->
                JvmPatterns.reduce(limited(settings), values).asGrid(carriers(), seed);
            case SCAN -> JvmPatterns.scan(limited(settings), values).asGrid(carriers(), seed);
            case GROUP_TABLES ->
                new JvmGroups(limited(settings), values).tables().asGrid(carriers(), seed);
            case GROUP_TOTALS ->
                new JvmGroups(limited(settings), values).totals().asGrid(carriers(), seed);
            case GROUP_SORT -> new JvmGroupSort(this, values).step().asGrid(carriers(), seed);
          };
      Optional<GridRun.Failure> failure = grid.runWithDescendants();
      if (failure.isEmpty()) {
        java.settleStores();
      }
      return failure;
    }
  }

  private Carriers carriers() {
    return Carriers.forCallDepth(spec.limits().callDepth());
  }

  /** This pattern, with loops that keep to its limits. */
  private JvmKernel limited(JvmSettings settings) {
    return launcher == null || spec.limits().isEmpty() || !settings.runsCopies()
        ? this
        : new JvmKernel(PatternCode.of(launcher, index), index, spec, launcher);
  }

  private GridRun grid(Geometry shape, JavaArguments java, Object[] values, JvmSettings settings) {
    Function<String, RuntimeException> race = settings.raceException();
    KernelCode code =
        launcher != null && settings.runsCopies()
            ? KernelCode.of(launcher, index, race != null)
            : null;
    KernelCopy copy = code == null ? null : code.copy();
    if (code == null || copy == null) {
      return new GridRun(
          shape,
          Body.original(methods.kernel(index, values), code),
          carriers(),
          settings.seed(),
          null);
    }
    RaceCheck.Subject checked =
        race == null
            ? null
            : new RaceCheck.Subject(
                java.written(), spec.role() == KernelSpec.Role.TEAM, copy.lines(), race);
    return new GridRun(
        shape, Body.copied(copy, values, code), carriers(), settings.seed(), checked);
  }
}
