package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.KernelClass;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.LoadedKernel;

/** A kernel in a loaded module. */
record CudaKernel(
    Driver driver,
    Driver.Handle function,
    KernelClass kernelClass,
    KernelSpec spec,
    int id,
    boolean asserts,
    Resources resources)
    implements LoadedKernel {
  static CudaKernel load(
      CudaBackend backend, Driver.Handle module, KernelClass kernelClass, KernelSpec spec, int id) {
    Driver driver = backend.driver;
    Driver.Handle function = driver.function(module, spec.symbol());
    int sharedBytes = driver.attribute(function, Driver.FunctionAttribute.SHARED_BYTES);
    // Past 48 KiB the driver wants to be asked first.
    driver.allowSharedBytes(function, backend.limits().sharedBytesPerBlock() - sharedBytes);
    Resources resources =
        new Resources(
            "sm_" + driver.attribute(function, Driver.FunctionAttribute.BINARY_VERSION),
            driver.attribute(function, Driver.FunctionAttribute.REGISTERS),
            sharedBytes,
            driver.attribute(function, Driver.FunctionAttribute.LOCAL_BYTES),
            driver.attribute(function, Driver.FunctionAttribute.CONSTANT_BYTES),
            driver.attribute(function, Driver.FunctionAttribute.MAX_BLOCK_SIZE));
    return new CudaKernel(
        driver,
        function,
        kernelClass,
        spec,
        id,
        kernelClass.owner().desiredAssertionStatus(),
        resources);
  }

  /** At least one element, where a failed bounds check can go. */
  int allocatedSharedBytes(int launchSharedBytes) {
    return Math.max(launchSharedBytes, spec.dynamicElementBytes());
  }

  @Override
  public int blocksPerMultiprocessor(int blockSize, int launchSharedBytes) {
    return driver.blocksPerMultiprocessor(
        function, blockSize, allocatedSharedBytes(launchSharedBytes));
  }

  Site site(int number) {
    return new Site(kernelClass, kernelClass.manifest().site(number));
  }
}
