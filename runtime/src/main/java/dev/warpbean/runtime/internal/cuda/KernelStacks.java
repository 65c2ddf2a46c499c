package dev.warpbean.runtime.internal.cuda;

import static dev.warpbean.runtime.internal.cuda.MemoryPool.withRoom;
import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.OutOfDeviceMemoryException;
import java.util.Optional;
import java.util.function.Supplier;

/** Gets a kernel the {@link LocalMemory} that it needs, or says why it cannot have it. */
final class KernelStacks {
  private KernelStacks() {}

  static void reserve(CudaFunction kernel) {
    Driver driver = kernel.driver();
    int bytes = kernel.resources().localBytes();
    if (bytes >= LocalMemory.THREAD_LIMIT) {
      throw new IllegalArgumentException(
          "Cannot launch: "
              + need(kernel)
              + ", and CUDA allows a thread less than "
              + LocalMemory.THREAD_LIMIT
              + ". "
              + remedy(kernel)
              + ".");
    }
    try {
      long granted = withRoom(driver, () -> driver.localMemory().reserve(driver, bytes));
      if (kernel.recurses() && granted < bytes) {
        throw new DeviceException(
            "Cannot launch: "
                + need(kernel)
                + ", and the driver gives a thread a stack of "
                + granted
                + " bytes. "
                + remedy(kernel)
                + ".");
      }
    } catch (OutOfDeviceMemoryException full) {
      DeviceInfo gpu = driver.info();
      throw new OutOfDeviceMemoryException(
          gpu.name(),
          LocalMemory.bytesFor(bytes, gpu),
          full.usage(),
          need(kernel)
              + ", which the driver reserves for each of the "
              + LocalMemory.bytesFor(1, gpu)
              + " threads that the card can hold. "
              + remedy(kernel)
              + ", or close arrays sooner.");
    }
  }

  /** Makes a driver call that relies on the stacks of a kernel with recursion. */
  static <T> T getWith(CudaFunction kernel, Supplier<T> call) {
    Driver driver = kernel.driver();
    int bytes = kernel.resources().localBytes();
    return withRoom(
        driver,
        () -> {
          while (true) {
            Optional<T> result = driver.localMemory().ifReserved(driver, bytes, call);
            if (result.isPresent()) {
              return result.get();
            }
            // Making room gives the stacks back, as a trim on another thread may.
            reserve(kernel);
          }
        });
  }

  static void runWith(CudaFunction kernel, Runnable call) {
    getWith(
        kernel,
        () -> {
          call.run();
          return true;
        });
  }

  private static String need(CudaFunction kernel) {
    return kernel.spec().name()
        + " has "
        + kernel.resources().localBytes()
        + " bytes of local memory"
        + (kernel.recurses() ? " for a callDepth of " + kernel.spec().limits().callDepth() : "");
  }

  private static String remedy(CudaFunction kernel) {
    if (!kernel.recurses()) {
      return "Make its local arrays smaller";
    }
    return kernel.fromPtx()
        ? "That includes a margin for code that the driver compiles. Add "
            + kernel.driver().info().architecture()
            + " to "
            + requireNonNull(kernel.descriptor()).manifest().output().tool().architectures
            + ", or lower its callDepth"
        : "Lower its callDepth";
  }
}
