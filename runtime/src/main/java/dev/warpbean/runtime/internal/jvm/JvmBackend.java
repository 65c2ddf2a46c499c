package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.runtime.DeviceException;
import dev.warpbean.runtime.internal.Backend;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.KernelClass;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.Limits;
import dev.warpbean.runtime.internal.LoadedKernel;
import dev.warpbean.runtime.internal.Memory;
import dev.warpbean.runtime.internal.Queue;
import dev.warpbean.runtime.internal.Shape;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The JVM as a small GPU: four multiprocessors with the limits of an H100's. */
public final class JvmBackend implements Backend {
  static final Limits LIMITS = new Limits(4, 2048, 227 << 10);

  private final OptionalLong seed;

  public JvmBackend(OptionalLong seed) {
    this.seed = seed;
  }

  @Override
  public String name() {
    return seed.isPresent() ? "JVM (seed " + seed.getAsLong() + ")" : "JVM";
  }

  @Override
  public Limits limits() {
    return LIMITS;
  }

  @Override
  public Memory allocate(ElementType type, Shape shape, boolean zeroed) {
    if (shape.length()
        > Runtime.getRuntime().maxMemory()
            / (type.javaClass().isPrimitive() ? type.bytes() : Integer.BYTES)) {
      throw new DeviceException(noRoom(type, shape));
    }
    try {
      return JvmMemory.allocate(type, shape, zeroed);
    } catch (OutOfMemoryError e) {
      throw new DeviceException(noRoom(type, shape), e);
    }
  }

  private static String noRoom(ElementType type, Shape shape) {
    return "Out of device memory: the JVM's heap has no room for "
        + type.javaClass().getSimpleName()
        + shape
        + ". Raise -Xmx.";
  }

  @Override
  public Queue newQueue() {
    return new JvmQueue(seed);
  }

  @Override
  public List<LoadedKernel> load(KernelClass kernels) {
    List<KernelSpec> specs = kernels.manifest().kernels();
    return IntStream.range(0, specs.size())
        .<LoadedKernel>mapToObj(index -> new JvmKernel(kernels.jvm(), index, specs.get(index)))
        .toList();
  }

  @Override
  public void close() {
    // The garbage collector frees the arrays, and idle threads end by themselves.
  }
}
