package dev.warpbean.runtime.internal.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetCount;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventQuery;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuEventSynchronize;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuFuncSetAttribute;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchCooperativeKernel;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;

import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.NoGpuException;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** The only class that touches JCuda, so that nothing else loads its natives. */
final class NativeDriver implements Driver {
  private final CUdevice device = new CUdevice();
  private final CUcontext context = new CUcontext();
  private volatile boolean closed;

  private record Module(CUmodule module) implements Handle {}

  private record Kernel(CUfunction function) implements Handle {}

  private record Stream(CUstream stream) implements Handle {}

  private record Event(CUevent event) implements Handle {}

  private record DeviceMemory(CUdeviceptr pointer, long address) implements DeviceBlock {}

  /**
   * JCuda passes {@code bare} on as it is, but inspects the buffer of {@code pointer} each time.
   */
  private record HostMemory(Pointer pointer, Pointer bare, long address, ByteBuffer bytes)
      implements HostBlock {}

  /** JCuda shows addresses to subclasses only. */
  private static final class Address extends Pointer {
    Address(Pointer other) {
      super(other);
    }

    Address(long address) {
      super(address);
    }

    long value() {
      return getNativePointer();
    }
  }

  NativeDriver(int index) {
    int[] count = new int[1];
    try {
      call("cuInit", () -> cuInit(0));
      call("cuDeviceGetCount", () -> cuDeviceGetCount(count));
    } catch (DriverException e) {
      throw new NoGpuException("The NVIDIA driver offers no GPU: " + e.getMessage(), e);
    }
    if (index < 0 || index >= count[0]) {
      throw new NoGpuException(
          "There is no GPU " + index + ": the driver has " + count[0] + ", counted from 0.");
    }
    call("cuDeviceGet", () -> cuDeviceGet(device, index));
    call("cuDevicePrimaryCtxRetain", () -> cuDevicePrimaryCtxRetain(context, device));
  }

  @Override
  public String deviceName() {
    byte[] name = new byte[256];
    call("cuDeviceGetName", () -> cuDeviceGetName(name, name.length, device));
    String padded = new String(name, UTF_8);
    return padded.substring(0, padded.indexOf(0));
  }

  @Override
  public int attribute(DeviceAttribute attribute) {
    int code =
        switch (attribute) {
          case MULTIPROCESSORS -> CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
          case THREADS_PER_MULTIPROCESSOR ->
              CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR;
          case SHARED_BYTES_PER_BLOCK ->
              CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
          case CAPABILITY_MAJOR -> CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
          case CAPABILITY_MINOR -> CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
        };
    return query("cuDeviceGetAttribute", value -> cuDeviceGetAttribute(value, code, device));
  }

  @Override
  public int attribute(Handle function, FunctionAttribute attribute) {
    int code =
        switch (attribute) {
          case MAX_BLOCK_SIZE -> CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
          case SHARED_BYTES -> CUfunction_attribute.CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
          case CONSTANT_BYTES -> CUfunction_attribute.CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES;
          case LOCAL_BYTES -> CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;
          case REGISTERS -> CUfunction_attribute.CU_FUNC_ATTRIBUTE_NUM_REGS;
          case BINARY_VERSION -> CUfunction_attribute.CU_FUNC_ATTRIBUTE_BINARY_VERSION;
        };
    return query("cuFuncGetAttribute", value -> cuFuncGetAttribute(value, code, kernel(function)));
  }

  @Override
  public int version() {
    return query("cuDriverGetVersion", JCudaDriver::cuDriverGetVersion);
  }

  @Override
  public long freeBytes() {
    long[] free = new long[1];
    inContext("cuMemGetInfo", () -> cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  @Override
  public DeviceBlock allocate(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    inContext("cuMemAlloc", () -> cuMemAlloc(pointer, bytes));
    return new DeviceMemory(pointer, new Address(pointer).value());
  }

  @Override
  public void free(DeviceBlock block) {
    inContext("cuMemFree", () -> cuMemFree(((DeviceMemory) block).pointer));
  }

  @Override
  public HostBlock allocateHost(int bytes) {
    Pointer pointer = new Pointer();
    inContext("cuMemHostAlloc", () -> cuMemHostAlloc(pointer, bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    long address = new Address(pointer).value();
    return new HostMemory(pointer, new Address(address), address, pointer.getByteBuffer(0, bytes));
  }

  @Override
  public void freeHost(HostBlock block) {
    inContext("cuMemFreeHost", () -> cuMemFreeHost(((HostMemory) block).pointer));
  }

  @Override
  public void zero(DeviceBlock block, long offset, long bytes, Handle stream) {
    inContext(
        "cuMemsetD8Async",
        () -> cuMemsetD8Async(at(block, offset), (byte) 0, bytes, stream(stream)));
  }

  @Override
  public void copyToDevice(
      HostBlock source, DeviceBlock target, long offset, int bytes, Handle stream) {
    inContext(
        "cuMemcpyHtoDAsync",
        () -> cuMemcpyHtoDAsync(at(target, offset), bare(source), bytes, stream(stream)));
  }

  @Override
  public void copyToHost(
      DeviceBlock source, long offset, HostBlock target, int bytes, Handle stream) {
    inContext(
        "cuMemcpyDtoHAsync",
        () -> cuMemcpyDtoHAsync(bare(target), at(source, offset), bytes, stream(stream)));
  }

  @Override
  public Handle loadModule(byte[] fatbin) {
    CUmodule module = new CUmodule();
    inContext("cuModuleLoadData", () -> cuModuleLoadData(module, fatbin));
    return new Module(module);
  }

  @Override
  public void unloadModule(Handle module) {
    inContext("cuModuleUnload", () -> cuModuleUnload(((Module) module).module));
  }

  @Override
  public Handle function(Handle module, String symbol) {
    CUfunction function = new CUfunction();
    inContext(
        "cuModuleGetFunction",
        () -> cuModuleGetFunction(function, ((Module) module).module, symbol));
    return new Kernel(function);
  }

  @Override
  public void allowSharedBytes(Handle function, int bytes) {
    inContext(
        "cuFuncSetAttribute",
        () ->
            cuFuncSetAttribute(
                kernel(function),
                CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                bytes));
  }

  @Override
  public int blocksPerMultiprocessor(Handle function, int blockSize, int sharedBytes) {
    return query(
        "cuOccupancyMaxActiveBlocksPerMultiprocessor",
        blocks ->
            cuOccupancyMaxActiveBlocksPerMultiprocessor(
                blocks, kernel(function), blockSize, sharedBytes));
  }

  @Override
  public void launch(
      Handle function, Geometry shape, int sharedBytes, Handle stream, HostBlock parameters) {
    // Here and in awaitStream there is no lambda, which would be garbage on every launch.
    try {
      enter();
      if (shape.cooperative) {
        check(
            "cuLaunchCooperativeKernel",
            cuLaunchCooperativeKernel(
                kernel(function),
                shape.gridX,
                shape.gridY,
                shape.gridZ,
                shape.blockX,
                shape.blockY,
                shape.blockZ,
                sharedBytes,
                stream(stream),
                bare(parameters)));
      } else {
        check(
            "cuLaunchKernel",
            cuLaunchKernel(
                kernel(function),
                shape.gridX,
                shape.gridY,
                shape.gridZ,
                shape.blockX,
                shape.blockY,
                shape.blockZ,
                sharedBytes,
                stream(stream),
                bare(parameters),
                null));
      }
    } catch (CudaException e) {
      throw translated("cuLaunchKernel", e);
    }
  }

  @Override
  public Handle createStream() {
    CUstream stream = new CUstream();
    inContext(
        "cuStreamCreate", () -> cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
    return new Stream(stream);
  }

  @Override
  public void awaitStream(Handle stream) {
    try {
      enter();
      check("cuStreamSynchronize", cuStreamSynchronize(stream(stream)));
    } catch (CudaException e) {
      throw translated("cuStreamSynchronize", e);
    }
  }

  @Override
  public void destroyStream(Handle stream) {
    inContext("cuStreamDestroy", () -> cuStreamDestroy(stream(stream)));
  }

  @Override
  public Handle recordEvent(Handle stream) {
    CUevent event = new CUevent();
    inContext("cuEventCreate", () -> cuEventCreate(event, CUevent_flags.CU_EVENT_DEFAULT));
    inContext("cuEventRecord", () -> cuEventRecord(event, stream(stream)));
    return new Event(event);
  }

  @Override
  public void holdBack(Handle stream, Handle event) {
    inContext("cuStreamWaitEvent", () -> cuStreamWaitEvent(stream(stream), event(event), 0));
  }

  @Override
  public boolean isDone(Handle event) {
    try {
      inContext("cuEventQuery", () -> cuEventQuery(event(event)));
      return true;
    } catch (DriverException e) {
      if (e.code() == CUresult.CUDA_ERROR_NOT_READY) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void awaitEvent(Handle event) {
    inContext("cuEventSynchronize", () -> cuEventSynchronize(event(event)));
  }

  @Override
  public float elapsedMillis(Handle start, Handle end) {
    float[] millis = new float[1];
    inContext("cuEventElapsedTime", () -> cuEventElapsedTime(millis, event(start), event(end)));
    return millis[0];
  }

  @Override
  public void destroyEvent(Handle event) {
    inContext("cuEventDestroy", () -> cuEventDestroy(event(event)));
  }

  @Override
  public void close() {
    closed = true;
    call("cuDevicePrimaryCtxRelease", () -> cuDevicePrimaryCtxRelease(device));
  }

  /** Set for every call: a virtual thread changes carrier, and other libraries change contexts. */
  private void enter() {
    if (closed) {
      throw new IllegalStateException("The device is closed.");
    }
    check("cuCtxSetCurrent", cuCtxSetCurrent(context));
  }

  private void inContext(String name, IntSupplier function) {
    call(
        name,
        () -> {
          enter();
          return function.getAsInt();
        });
  }

  private int query(String name, ToIntFunction<int[]> function) {
    int[] value = new int[1];
    inContext(name, () -> function.applyAsInt(value));
    return value[0];
  }

  private static void call(String name, IntSupplier function) {
    try {
      check(name, function.getAsInt());
    } catch (CudaException e) {
      throw translated(name, e);
    }
  }

  private static void check(String name, int result) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw new DriverException(name, result, CUresult.stringFor(result));
    }
  }

  /** Other code in the process may have turned on JCuda's exceptions, which carry only a name. */
  private static DriverException translated(String name, CudaException e) {
    String error = String.valueOf(e.getMessage());
    int code =
        IntStream.range(1, CUresult.CUDA_ERROR_UNKNOWN)
            .filter(candidate -> CUresult.stringFor(candidate).equals(error))
            .findFirst()
            .orElse(CUresult.CUDA_ERROR_UNKNOWN);
    return new DriverException(name, code, error);
  }

  private static CUdeviceptr at(DeviceBlock block, long offset) {
    return ((DeviceMemory) block).pointer.withByteOffset(offset);
  }

  private static Pointer bare(HostBlock block) {
    return ((HostMemory) block).bare;
  }

  private static CUfunction kernel(Handle function) {
    return ((Kernel) function).function;
  }

  private static CUstream stream(Handle stream) {
    return ((Stream) stream).stream;
  }

  private static CUevent event(Handle event) {
    return ((Event) event).event;
  }
}
