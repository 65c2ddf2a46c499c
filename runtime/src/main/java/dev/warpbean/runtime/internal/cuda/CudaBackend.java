package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.Backend;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.KernelClass;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.Limits;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Memory;
import dev.warpbean.runtime.internal.NoGpuException;
import dev.warpbean.runtime.internal.Queue;
import dev.warpbean.runtime.internal.Shape;
import java.util.ArrayList;
import java.util.List;

/** One GPU. */
public final class CudaBackend implements Backend {
  /** No element is larger; the processor sees to that. */
  private static final int MAX_ELEMENT_BYTES = 4096;

  final Driver driver;
  final Staging staging;
  private final String name;
  private final Limits limits;
  private final List<Driver.Handle> modules = new ArrayList<>();

  /** Kernels report faults and prints under their index here. */
  private final List<CudaKernel> kernels = new ArrayList<>();

  /** A failed bounds check goes on with element 0, so an empty array needs one too. */
  private final Driver.DeviceBlock emptyArray;

  public CudaBackend(Driver driver) {
    this.driver = driver;
    this.staging = new Staging(driver);
    try {
      this.name = driver.deviceName();
      this.limits =
          new Limits(
              driver.attribute(Driver.DeviceAttribute.MULTIPROCESSORS),
              driver.attribute(Driver.DeviceAttribute.THREADS_PER_MULTIPROCESSOR),
              driver.attribute(Driver.DeviceAttribute.SHARED_BYTES_PER_BLOCK));
      this.emptyArray = driver.allocate(MAX_ELEMENT_BYTES);
    } catch (RuntimeException e) {
      driver.close();
      throw e;
    }
  }

  public static CudaBackend open(int index) {
    String system = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    if (!system.matches("(Linux|Windows.*) on (amd64|x86_64)")) {
      throw new NoGpuException(
          "JCuda runs on Linux and Windows on x86-64, but this is " + system + ".");
    }
    Driver driver;
    try {
      driver = new NativeDriver(index);
    } catch (LinkageError e) {
      throw new NoGpuException(
          "JCuda's native library did not load, most likely because no NVIDIA driver is installed.",
          e);
    }
    return new CudaBackend(driver);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Limits limits() {
    return limits;
  }

  @Override
  public Memory allocate(ElementType type, Shape shape, boolean zeroed) {
    if (shape.length() == 0) {
      return new CudaMemory(this, type, emptyArray, 0);
    }
    if (shape.length() > Long.MAX_VALUE / type.bytes()) {
      throw new DeviceException(
          "Out of device memory: shape " + shape + " needs more than 2^63 bytes.");
    }
    long bytes = shape.length() * type.bytes();
    Driver.DeviceBlock block = allocateBytes(bytes);
    if (zeroed) {
      staging.zero(block, bytes);
    }
    return new CudaMemory(this, type, block, shape.length());
  }

  Driver.DeviceBlock allocateBytes(long bytes) {
    try {
      return driver.allocate(bytes);
    } catch (DriverException e) {
      if (e.code() == DriverException.OUT_OF_MEMORY) {
        throw new DeviceException(
            "Out of device memory: asked for "
                + bytes
                + " bytes, and "
                + name
                + " has "
                + driver.freeBytes()
                + " free.",
            e);
      }
      throw e;
    }
  }

  @Override
  public Queue newQueue() {
    return new CudaQueue(this);
  }

  @Override
  public synchronized List<LoadedKernel> load(KernelClass kernelClass) {
    Driver.Handle module = Fatbin.of(kernelClass.manifest()).load(driver);
    modules.add(module);
    List<LoadedKernel> loaded = new ArrayList<>();
    for (KernelSpec spec : kernelClass.manifest().kernels()) {
      CudaKernel kernel = CudaKernel.load(this, module, kernelClass, spec, kernels.size());
      kernels.add(kernel);
      loaded.add(kernel);
    }
    return loaded;
  }

  synchronized CudaKernel kernel(int id) {
    return kernels.get(id);
  }

  @Override
  public synchronized void close() {
    try {
      staging.close();
      modules.forEach(driver::unloadModule);
      driver.free(emptyArray);
    } finally {
      driver.close();
    }
  }
}
