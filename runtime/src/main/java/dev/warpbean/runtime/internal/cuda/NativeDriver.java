package dev.warpbean.runtime.internal.cuda;

import static jcuda.driver.JCudaDriver.CU_MEMHOSTALLOC_DEVICEMAP;
import static jcuda.driver.JCudaDriver.cuCtxGetLimit;
import static jcuda.driver.JCudaDriver.cuCtxGetStreamPriorityRange;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuCtxSetLimit;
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
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphGetNodes;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuLaunchCooperativeKernel;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemFreeHost;
import static jcuda.driver.JCudaDriver.cuMemGetAddressRange;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemHostAlloc;
import static jcuda.driver.JCudaDriver.cuMemHostRegister;
import static jcuda.driver.JCudaDriver.cuMemHostUnregister;
import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoHAsync;
import static jcuda.driver.JCudaDriver.cuMemcpyHtoDAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD16Async;
import static jcuda.driver.JCudaDriver.cuMemsetD32Async;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleGetGlobal;
import static jcuda.driver.JCudaDriver.cuModuleLoadDataEx;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuOccupancyMaxActiveBlocksPerMultiprocessor;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamCreateWithPriority;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;
import static jcuda.driver.JCudaDriver.cuStreamWaitEvent;

import dev.warpbean.runtime.DeviceInfo;
import dev.warpbean.runtime.DeviceLostException;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.Marker;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import jcuda.CudaException;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUlimit;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/** CUDA's driver API through JCuda, which nothing else may load. */
final class NativeDriver implements Driver {
  /** Every device that is opened on one GPU shares its primary context, and so its fate. */
  private static final Map<Integer, Shared> SHARED = new ConcurrentHashMap<>();

  private static final CUdeviceptr ADDRESS_ZERO = new CUdeviceptr();

  private final CUdevice device;
  private final CUcontext context = new CUcontext();
  private final Shared shared;
  private final DriverErrors errors;
  private final DeviceInfo info;
  private volatile boolean closed;

  private record Shared(ContextHealth health, LocalMemory localMemory) {}

  private record Module(CUmodule module) implements Handle {}

  private record Kernel(CUfunction function) implements Handle {}

  private record Stream(CUstream stream) implements Handle {}

  private record Event(CUevent event) implements Handle {}

  private record Graph(CUgraphExec graph) implements Handle {}

  private record Host(Pointer pointer, long address, ByteBuffer bytes) implements HostBlock {}

  /**
   * JCuda shows addresses to subclasses only, and passes such a bare one on without looking at it.
   */
  private static final class Address extends Pointer {
    Address(long address) {
      super(address);
    }
  }

  private static final class Raw extends NativePointerObject {
    private Raw(NativePointerObject other) {
      super(other);
    }

    static long of(NativePointerObject object) {
      return new Raw(object).getNativePointer();
    }
  }

  NativeDriver(int index) throws NoGpuException {
    int count = NativeGpus.count();
    if (index < 0 || index >= count) {
      throw new NoGpuException(
          "There is no GPU " + index + ": the driver has " + count + ", counted from 0.");
    }
    shared =
        SHARED.computeIfAbsent(index, absent -> new Shared(new ContextHealth(), new LocalMemory()));
    shared.health.requireAlive();
    errors = new DriverErrors(shared.health);
    device = NativeGpus.device(index);
    info = NativeGpus.describe(index, count);
    NativeGpus.call("cuDevicePrimaryCtxRetain", () -> cuDevicePrimaryCtxRetain(context, device));
  }

  @Override
  public DriverErrors errors() {
    return errors;
  }

  @Override
  public LocalMemory localMemory() {
    return shared.localMemory;
  }

  @Override
  public DeviceInfo info() {
    return info;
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
    call("cuMemGetInfo", () -> cuMemGetInfo(free, new long[1]));
    return free[0];
  }

  @Override
  public long stackBytes() {
    long[] bytes = new long[1];
    call("cuCtxGetLimit", () -> cuCtxGetLimit(bytes, CUlimit.CU_LIMIT_STACK_SIZE));
    return bytes[0];
  }

  @Override
  public void setStackBytes(long bytes) {
    call("cuCtxSetLimit", () -> cuCtxSetLimit(CUlimit.CU_LIMIT_STACK_SIZE, bytes));
  }

  @Override
  public long allocate(long bytes) {
    CUdeviceptr pointer = new CUdeviceptr();
    call("cuMemAlloc", () -> cuMemAlloc(pointer, bytes));
    return Raw.of(pointer);
  }

  @Override
  public void free(long address) {
    release("cuMemFree", () -> cuMemFree(at(address)));
  }

  @Override
  public long bytesFrom(long address) {
    CUdeviceptr base = new CUdeviceptr();
    long[] size = new long[1];
    int result = resultOf(() -> cuMemGetAddressRange(base, size, at(address)));
    if (result == CUresult.CUDA_ERROR_NOT_FOUND || result == CUresult.CUDA_ERROR_INVALID_VALUE) {
      return 0;
    }
    check("cuMemGetAddressRange", result);
    return Raw.of(base) + size[0] - address;
  }

  @Override
  public HostBlock allocateHost(int bytes) {
    Pointer pointer = new Pointer();
    call("cuMemHostAlloc", () -> cuMemHostAlloc(pointer, bytes, CU_MEMHOSTALLOC_DEVICEMAP));
    return new Host(new Address(Raw.of(pointer)), Raw.of(pointer), pointer.getByteBuffer(0, bytes));
  }

  @Override
  public void freeHost(HostBlock block) {
    release("cuMemFreeHost", () -> cuMemFreeHost(pointer(block, 0)));
  }

  @Override
  public HostBlock pin(ByteBuffer direct) {
    Pointer pointer = Pointer.to(direct);
    call("cuMemHostRegister", () -> cuMemHostRegister(pointer, direct.capacity(), 0));
    return new Host(pointer, 0, direct);
  }

  @Override
  public void unpin(HostBlock block) {
    release("cuMemHostUnregister", () -> cuMemHostUnregister(pointer(block, 0)));
  }

  @Override
  public void set(long address, int value, int width, long count, Handle stream) {
    call(
        "cuMemsetAsync",
        () ->
            switch (width) {
              case 1 -> cuMemsetD8Async(at(address), (byte) value, count, stream(stream));
              case 2 -> cuMemsetD16Async(at(address), (short) value, count, stream(stream));
              default -> cuMemsetD32Async(at(address), value, count, stream(stream));
            });
  }

  @Override
  public void copyToDevice(HostBlock source, long offset, long target, long bytes, Handle stream) {
    call(
        "cuMemcpyHtoDAsync",
        () -> cuMemcpyHtoDAsync(at(target), pointer(source, offset), bytes, stream(stream)));
  }

  @Override
  public void copyToHost(long source, HostBlock target, long offset, long bytes, Handle stream) {
    call(
        "cuMemcpyDtoHAsync",
        () -> cuMemcpyDtoHAsync(pointer(target, offset), at(source), bytes, stream(stream)));
  }

  @Override
  public void copy(long source, long target, long bytes, Handle stream) {
    call("cuMemcpyAsync", () -> cuMemcpyAsync(at(target), at(source), bytes, stream(stream)));
  }

  @Override
  public Handle loadModule(byte[] fatbin, DriverErrors.Explainer refusals) {
    // Given any heap array, even an empty one of option values, JCuda would hold a JNI critical
    // section, and so the garbage collector, while the driver waits for running kernels.
    Pointer image = Pointer.to(ByteBuffer.allocateDirect(fatbin.length).put(0, fatbin));
    CUmodule module = new CUmodule();
    call(
        "cuModuleLoadDataEx",
        () -> cuModuleLoadDataEx(module, image, 0, new int[0], new Pointer()),
        refusals);
    return new Module(module);
  }

  @Override
  public void unloadModule(Handle module) {
    release("cuModuleUnload", () -> cuModuleUnload(((Module) module).module));
  }

  @Override
  public Handle function(Handle module, String symbol, DriverErrors.Explainer refusals) {
    CUfunction function = new CUfunction();
    call(
        "cuModuleGetFunction",
        () -> cuModuleGetFunction(function, ((Module) module).module, symbol),
        refusals);
    return new Kernel(function);
  }

  @Override
  public OptionalLong variable(Handle module, String symbol) {
    CUdeviceptr address = new CUdeviceptr();
    int result =
        resultOf(() -> cuModuleGetGlobal(address, new long[1], ((Module) module).module, symbol));
    if (result == CUresult.CUDA_ERROR_NOT_FOUND) {
      return OptionalLong.empty();
    }
    check("cuModuleGetGlobal", result);
    return OptionalLong.of(Raw.of(address));
  }

  @Override
  public void allowSharedBytes(Handle function, int bytes) {
    call(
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
    requireUsable();
    // Setting the context adds 4% to a launch, and current drivers take it from the stream.
    int result = tryLaunch(function, shape, sharedBytes, stream, parameters);
    if (result == CUresult.CUDA_ERROR_INVALID_CONTEXT
        || result == CUresult.CUDA_ERROR_INVALID_HANDLE) {
      result = resultOf(() -> tryLaunch(function, shape, sharedBytes, stream, parameters));
    }
    check(shape.cooperative ? "cuLaunchCooperativeKernel" : "cuLaunchKernel", result);
  }

  /** Here and in awaitStream there is no lambda, which would be garbage on every launch. */
  private int tryLaunch(
      Handle function, Geometry shape, int sharedBytes, Handle stream, HostBlock parameters) {
    try {
      if (shape.cooperative) {
        enter();
        return cuLaunchCooperativeKernel(
            kernel(function),
            shape.gridX,
            shape.gridY,
            shape.gridZ,
            shape.blockX,
            shape.blockY,
            shape.blockZ,
            sharedBytes,
            stream(stream),
            pointer(parameters, 0));
      }
      return cuLaunchKernel(
          kernel(function),
          shape.gridX,
          shape.gridY,
          shape.gridZ,
          shape.blockX,
          shape.blockY,
          shape.blockZ,
          sharedBytes,
          stream(stream),
          pointer(parameters, 0),
          null);
    } catch (CudaException e) {
      return NativeGpus.codeOf(e);
    }
  }

  @Override
  public int highestPriority() {
    return -query(
        "cuCtxGetStreamPriorityRange",
        greatest -> cuCtxGetStreamPriorityRange(new int[1], greatest));
  }

  @Override
  public Handle createStream(int priority) {
    CUstream stream = new CUstream();
    call(
        "cuStreamCreateWithPriority",
        () -> cuStreamCreateWithPriority(stream, CUstream_flags.CU_STREAM_NON_BLOCKING, -priority));
    return new Stream(stream);
  }

  @Override
  public ForeignStream lend(Handle stream) {
    enter();
    return new ForeignStream(Raw.of(stream(stream)), stream(stream));
  }

  @Override
  public void awaitStream(Handle stream) {
    try {
      enter();
      check("cuStreamSynchronize", cuStreamSynchronize(stream(stream)));
    } catch (CudaException e) {
      check("cuStreamSynchronize", NativeGpus.codeOf(e));
    }
  }

  @Override
  public void destroyStream(Handle stream) {
    release("cuStreamDestroy", () -> cuStreamDestroy(stream(stream)));
  }

  @Override
  public Handle createEvent(Marker.Purpose purpose) {
    int flags =
        switch (purpose) {
          case TIMING -> CUevent_flags.CU_EVENT_DEFAULT;
          case ORDERING -> CUevent_flags.CU_EVENT_DISABLE_TIMING;
          case SLEEPING ->
              CUevent_flags.CU_EVENT_DISABLE_TIMING | CUevent_flags.CU_EVENT_BLOCKING_SYNC;
        };
    CUevent event = new CUevent();
    call("cuEventCreate", () -> cuEventCreate(event, flags));
    return new Event(event);
  }

  @Override
  public void record(Handle event, Handle stream) {
    call("cuEventRecord", () -> cuEventRecord(event(event), stream(stream)));
  }

  @Override
  public void holdBack(Handle stream, Handle event) {
    call("cuStreamWaitEvent", () -> cuStreamWaitEvent(stream(stream), event(event), 0));
  }

  @Override
  public boolean isDone(Handle event) {
    int result = resultOf(() -> cuEventQuery(event(event)));
    if (result != CUresult.CUDA_ERROR_NOT_READY) {
      check("cuEventQuery", result);
    }
    return result == CUresult.CUDA_SUCCESS;
  }

  @Override
  public void awaitEvent(Handle event) {
    call("cuEventSynchronize", () -> cuEventSynchronize(event(event)));
  }

  @Override
  public float elapsedMillis(Handle start, Handle end) {
    float[] millis = new float[1];
    call("cuEventElapsedTime", () -> cuEventElapsedTime(millis, event(start), event(end)));
    return millis[0];
  }

  @Override
  public void destroyEvent(Handle event) {
    release("cuEventDestroy", () -> cuEventDestroy(event(event)));
  }

  @Override
  public void beginCapture(Handle stream) {
    // In any other mode, what other threads do meanwhile could spoil the capture.
    call(
        "cuStreamBeginCapture",
        () ->
            cuStreamBeginCapture(
                stream(stream), CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_RELAXED));
  }

  @Override
  public boolean discardCapture(Handle stream) {
    CUgraph graph = new CUgraph();
    int ended = resultOf(() -> cuStreamEndCapture(stream(stream), graph));
    if (ended == CUresult.CUDA_ERROR_STREAM_CAPTURE_INVALIDATED) {
      return true;
    }
    check("cuStreamEndCapture", ended);
    try {
      // JCuda passes the count uninitialised, which does no harm while there is no array to fill.
      long[] nodes = new long[1];
      call("cuGraphGetNodes", () -> cuGraphGetNodes(graph, null, nodes));
      return nodes[0] > 0;
    } finally {
      release("cuGraphDestroy", () -> cuGraphDestroy(graph));
    }
  }

  @Override
  public Handle capture(Handle stream, Runnable work) {
    beginCapture(stream);
    CUgraph graph = new CUgraph();
    try {
      int ended;
      try {
        work.run();
      } finally {
        ended = resultOf(() -> cuStreamEndCapture(stream(stream), graph));
      }
      check("cuStreamEndCapture", ended);
      CUgraphExec executable = new CUgraphExec();
      call("cuGraphInstantiate", () -> cuGraphInstantiate(executable, graph, 0));
      return new Graph(executable);
    } finally {
      if (Raw.of(graph) != 0) {
        release("cuGraphDestroy", () -> cuGraphDestroy(graph));
      }
    }
  }

  @Override
  public void launchGraph(Handle graph, Handle stream) {
    call("cuGraphLaunch", () -> cuGraphLaunch(((Graph) graph).graph, stream(stream)));
  }

  @Override
  public void destroyGraph(Handle graph) {
    release("cuGraphExecDestroy", () -> cuGraphExecDestroy(((Graph) graph).graph));
  }

  @Override
  public void close() {
    release("cuDevicePrimaryCtxRelease", () -> cuDevicePrimaryCtxRelease(device));
    closed = true;
  }

  /**
   * Set anew for each call: a virtual thread changes carrier, and other libraries change contexts.
   */
  private void enter() {
    requireUsable();
    check("cuCtxSetCurrent", cuCtxSetCurrent(context));
  }

  private void requireUsable() {
    if (closed) {
      throw new IllegalStateException("The device is closed.");
    }
    shared.health.requireAlive();
  }

  private int resultOf(IntSupplier function) {
    try {
      enter();
      return function.getAsInt();
    } catch (CudaException e) {
      return NativeGpus.codeOf(e);
    }
  }

  private void call(String name, IntSupplier function) {
    check(name, resultOf(function));
  }

  private void call(String name, IntSupplier function, DriverErrors.Explainer explainer) {
    int result = resultOf(function);
    if (result != CUresult.CUDA_SUCCESS) {
      throw errors.failure(NativeGpus.error(name, result), explainer);
    }
  }

  private void release(String name, IntSupplier function) {
    try {
      call(name, function);
    } catch (DeviceLostException gone) {
      // It went with the context.
    }
  }

  private int query(String name, ToIntFunction<int[]> function) {
    int[] value = new int[1];
    call(name, () -> function.applyAsInt(value));
    return value[0];
  }

  private void check(String name, int result) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw errors.failure(NativeGpus.error(name, result));
    }
  }

  private static CUdeviceptr at(long address) {
    return ADDRESS_ZERO.withByteOffset(address);
  }

  private static Pointer pointer(HostBlock block, long offset) {
    Pointer start = ((Host) block).pointer;
    return offset == 0 ? start : start.withByteOffset(offset);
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
