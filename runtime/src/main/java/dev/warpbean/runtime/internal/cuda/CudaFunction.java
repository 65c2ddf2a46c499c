package dev.warpbean.runtime.internal.cuda;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.LauncherDescriptor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A kernel in a loaded module.
 *
 * @param descriptor null for a hand-written kernel, which reports nothing
 * @param resources with the stack of its recursion among its local bytes
 * @param fromPtx whether it has recursion, and the driver has compiled it
 * @param usual null if it has only one version
 * @param statics null if it reads no static field
 */
record CudaFunction(
    Driver driver,
    Driver.Handle function,
    @Nullable LauncherDescriptor descriptor,
    KernelSpec spec,
    int id,
    boolean asserts,
    Resources resources,
    boolean fromPtx,
    AtomicInteger allowedSharedBytes,
    @Nullable Usual usual,
    StaticFields.@Nullable OfKernel statics)
    implements LoadedKernel {
  /** A faster version, for launches that pass a test. */
  record Usual(UsualLaunch test, CudaFunction version) {
    /** A cooperative grid is sized for the general version. */
    boolean takes(Geometry shape) {
      return !shape.cooperative && shape.blockSize() <= version.resources.maxBlockSize();
    }
  }

  private static final int DEFAULT_SHARED_BYTES = 48 << 10;

  static CudaFunction load(
      Driver driver,
      Fatbin fatbin,
      Driver.Handle function,
      @Nullable LauncherDescriptor descriptor,
      KernelSpec spec,
      int id,
      @Nullable Usual usual,
      StaticFields.@Nullable OfKernel statics) {
    String architecture =
        "sm_" + driver.attribute(function, Driver.FunctionAttribute.BINARY_VERSION);
    boolean recurses = spec.limits().callDepth() > 0;
    boolean fromPtx = recurses && !fatbin.isMachineCode(architecture);
    int ownBytes =
        Math.max(
            driver.attribute(function, Driver.FunctionAttribute.LOCAL_BYTES),
            recurses ? fatbin.stackBytes(spec, fromPtx) : 0);
    int sharedBytes = driver.attribute(function, Driver.FunctionAttribute.SHARED_BYTES);
    Resources resources =
        new Resources(
            architecture,
            driver.attribute(function, Driver.FunctionAttribute.REGISTERS),
            sharedBytes,
            Math.max(ownBytes, usual == null ? 0 : usual.version.resources.localBytes()),
            driver.attribute(function, Driver.FunctionAttribute.CONSTANT_BYTES),
            spec.tiles() != null
                ? spec.tiles().threads()
                : driver.attribute(function, Driver.FunctionAttribute.MAX_BLOCK_SIZE));
    return new CudaFunction(
        driver,
        function,
        descriptor,
        spec,
        id,
        descriptor != null && descriptor.owner().desiredAssertionStatus(),
        resources,
        fromPtx,
        new AtomicInteger(DEFAULT_SHARED_BYTES - sharedBytes),
        usual,
        statics);
  }

  /**
   * The shared memory to ask for: at least one element, where a failed bounds check can go. Past 48
   * KiB the driver must allow it first.
   */
  int prepareSharedBytes(int launchSharedBytes) {
    int bytes = Math.max(launchSharedBytes, spec.dynamicElementBytes());
    if (bytes > allowedSharedBytes.get()) {
      allow(bytes);
    }
    return bytes;
  }

  private synchronized void allow(int bytes) {
    if (bytes > allowedSharedBytes.get()) {
      driver.allowSharedBytes(function, bytes);
      allowedSharedBytes.set(bytes);
    }
  }

  @Override
  public int blocksPerMultiprocessor(int blockSize, int launchSharedBytes) {
    return driver.blocksPerMultiprocessor(
        function, blockSize, prepareSharedBytes(launchSharedBytes));
  }

  @Override
  public boolean needsPreparing() {
    return (statics != null && !statics.isComplete()) || mayLackLocalMemory();
  }

  boolean recurses() {
    return spec.limits().callDepth() > 0;
  }

  boolean mayLackLocalMemory() {
    return driver.localMemory().mayLack(resources.localBytes());
  }

  Site site(int number) {
    return new Site(requireNonNull(descriptor).launcher(), descriptor.manifest().entries(), number);
  }
}
