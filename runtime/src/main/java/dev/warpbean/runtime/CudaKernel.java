package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.launch.HandWrittenCall;
import dev.warpbean.runtime.internal.manifest.HandWritten;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A kernel in a hand-written {@code .cu} file that the build has compiled. It belongs to no device,
 * so it can be a constant. Nothing checks its accesses: one that goes wild ends the context.
 *
 * <pre>{@code
 * static final CudaKernel SCALE = CudaKernel.of(Demo.class, "demo/scale.cu", "scale");
 *
 * SCALE.launch(stream, Launch.over(n), 2f, x, n);
 * }</pre>
 */
public final class CudaKernel {

  private final HandWritten source;

  private CudaKernel(HandWritten source) {
    this.source = source;
  }

  /**
   * Names a kernel, which should be {@code extern "C"}. It is loaded at its first use on a device.
   *
   * @param owner any class in the same jar
   * @param file its path below {@code src/main/cuda}, with {@code /} between folders
   */
  public static CudaKernel of(Class<?> owner, String file, String name) {
    if (!file.endsWith(".cu")) {
      throw new IllegalArgumentException("A kernel's file ends in .cu, unlike \"" + file + "\".");
    }
    return new CudaKernel(new HandWritten(owner, file, name, null));
  }

  /**
   * With the same kernel in Java, without which the JVM backend refuses it. Each thread runs {@code
   * body} and can use the intrinsics. It gets the launch's arguments, with each array as a flat
   * Java one.
   */
  public CudaKernel onJvm(Consumer<Object[]> body) {
    return new CudaKernel(
        new HandWritten(source.owner(), source.file(), source.name(), requireNonNull(body)));
  }

  /** An argument for a parameter that is a struct with the record's components. */
  public static <R> Object struct(RecordCodec<R> codec, R value) {
    return new HandWrittenCall.Struct(codec.type, requireNonNull(value, "The record is null."));
  }

  /**
   * Queues the kernel and returns. A device array is passed as a pointer, and counts as written.
   * The number and sizes of the arguments are checked against the compiled kernel.
   *
   * @param arguments device arrays, boxed primitives of the parameters' own sizes, and {@link
   *     #struct}s
   */
  public void launch(Stream stream, Launch launch, @Nullable Object... arguments) {
    call(arguments).enqueue(stream.device().kernels, stream.core, Launch.requestOf(launch));
  }

  /** What the kernel needs on {@code device}, for such arguments. */
  public KernelInfo info(Device device, @Nullable Object... arguments) {
    return device.infoOf(call(arguments).load(device.kernels));
  }

  private HandWrittenCall call(@Nullable Object[] arguments) {
    return new HandWrittenCall(source, DeviceArray.withCores(arguments));
  }

  @Override
  public String toString() {
    return source.name() + " in " + source.file();
  }
}
