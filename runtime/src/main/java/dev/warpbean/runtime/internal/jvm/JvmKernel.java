package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.runtime.Dim3;
import dev.warpbean.runtime.LauncherSupport;
import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.ParameterSpec;
import dev.warpbean.runtime.internal.PrimitiveType;
import dev.warpbean.runtime.internal.RecordType;

/** A kernel's Java method, reached through its launcher. */
final class JvmKernel implements LoadedKernel {
  private static final int BLOCKS_PER_MULTIPROCESSOR = 32;

  private final LauncherSupport.JvmKernels methods;
  private final int index;
  private final KernelSpec spec;
  private final Resources resources;

  JvmKernel(LauncherSupport.JvmKernels methods, int index, KernelSpec spec) {
    this.methods = methods;
    this.index = index;
    this.spec = spec;
    Dim3 block = spec.block();
    this.resources =
        new Resources(
            "jvm",
            0,
            spec.sharedBytes(),
            0,
            0,
            block == null ? 1024 : block.x() * block.y() * block.z());
  }

  String name() {
    return spec.name();
  }

  @Override
  public Resources resources() {
    return resources;
  }

  @Override
  public int blocksPerMultiprocessor(int blockSize, int launchSharedBytes) {
    int byThreads =
        JvmBackend.LIMITS.threadsPerMultiprocessor() / (-Math.floorDiv(-blockSize, 32) * 32);
    int byMemory =
        JvmBackend.LIMITS.sharedBytesPerBlock()
            / Math.max(1, spec.sharedBytes() + launchSharedBytes);
    return Math.min(BLOCKS_PER_MULTIPROCESSOR, Math.min(byThreads, byMemory));
  }

  GridRun.Body bind(Arguments arguments) {
    Object[] values = new Object[spec.parameters().size()];
    for (int i = 0; i < values.length; i++) {
      ParameterSpec parameter = spec.parameters().get(i);
      values[i] =
          switch (parameter.kind()) {
            case PRIMITIVE -> PrimitiveType.ofLayout(parameter.layout()).box(arguments.bits[i]);
            case RECORD -> withoutNulls((RecordType<?>) arguments.type(i), arguments.object(i));
            case ARRAY -> memory(arguments.object(i)).asJavaArray();
            case SPAN -> memory(arguments.object(i)).asSpan();
          };
    }
    return threads -> methods.run(index, values, threads);
  }

  /** Refuses what a GPU would refuse. */
  private static Object withoutNulls(RecordType<?> type, Object value) {
    type.encodeOne(value, type.newBuffer(), 0);
    return value;
  }

  private static JvmMemory memory(Object view) {
    return (JvmMemory) ((ArrayView) view).memory();
  }
}
