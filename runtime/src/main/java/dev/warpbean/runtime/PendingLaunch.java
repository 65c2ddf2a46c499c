package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.ParameterSpec;
import dev.warpbean.runtime.internal.Shape;
import org.jspecify.annotations.Nullable;

/** Gathers a launch's arguments, checks them against the kernel, and hands them to the stream. */
final class PendingLaunch {
  private final Arguments arguments = new Arguments();
  private final Geometry shape = new Geometry();
  private @Nullable Stream stream;
  private @Nullable KernelInfo kernel;
  private int count;

  void begin(Stream stream, KernelInfo kernel, Launch launch) {
    LaunchRules.resolve(requireNonNull(launch, "The launch is null."), kernel, shape);
    this.stream = stream;
    this.kernel = kernel;
    arguments.reserve(kernel.spec.parameters().size());
    count = 0;
  }

  void addBits(long bits) {
    arguments.bits[count++] = bits;
  }

  void addObject(@Nullable ElementType type, @Nullable Object value) {
    arguments.types[count] = type;
    arguments.objects[count++] = value;
  }

  void enqueue() {
    try {
      requirePresent();
      submit(false);
    } finally {
      release();
    }
  }

  void runOnJavaArrays() {
    KernelInfo kernel = requireNonNull(this.kernel);
    try (JavaArrayCall call = new JavaArrayCall(kernel, requireNonNull(stream).device())) {
      requirePresent();
      for (int i = 0; i < count; i++) {
        ParameterSpec parameter = kernel.spec.parameters().get(i);
        if (parameter.isArray()) {
          arguments.objects[i] = call.copyIn(parameter, arguments.type(i), arguments.object(i));
        }
      }
      call.refuseSharedRows();
      submit(true);
      call.copyBack();
    } finally {
      release();
    }
  }

  private void requirePresent() {
    KernelSpec spec = requireNonNull(kernel).spec;
    for (int i = 0; i < count; i++) {
      ParameterSpec parameter = spec.parameters().get(i);
      if (parameter.kind() != ParameterSpec.Kind.PRIMITIVE && arguments.objects[i] == null) {
        throw new NullPointerException(parameter.describe(spec.name()) + " is null.");
      }
    }
  }

  private void submit(boolean thenWait) {
    Stream stream = requireNonNull(this.stream);
    KernelInfo kernel = requireNonNull(this.kernel);
    stream.lock.lock();
    try {
      long ticket = stream.nextTicket();
      for (int i = 0; i < count; i++) {
        ParameterSpec parameter = kernel.spec.parameters().get(i);
        if (parameter.isArray()) {
          requireFit(kernel, parameter, (Allocation) arguments.object(i), stream.device());
        }
      }
      if (shape.blocks() > 0) {
        borrowArrays(kernel, stream, ticket);
        stream.submit(kernel.loaded, shape, arguments);
      }
      if (thenWait) {
        // Still locked, so that no other thread's wait takes this launch's fault.
        stream.synchronize();
      }
    } finally {
      stream.lock.unlock();
    }
  }

  private void borrowArrays(KernelInfo kernel, Stream stream, long ticket) {
    for (int i = 0; i < count; i++) {
      ParameterSpec parameter = kernel.spec.parameters().get(i);
      if (parameter.isArray()) {
        Allocation array = (Allocation) arguments.object(i);
        // Another thread may have closed it since it was checked.
        if (!array.lend(stream, ticket, parameter.written())) {
          throw closed(kernel, parameter);
        }
        arguments.objects[i] = array.view;
      }
    }
  }

  private static IllegalStateException closed(KernelInfo kernel, ParameterSpec parameter) {
    return new IllegalStateException(parameter.describe(kernel.name()) + " is closed.");
  }

  private static void requireFit(
      KernelInfo kernel, ParameterSpec parameter, Allocation array, Device device) {
    if (array.isClosed()) {
      throw closed(kernel, parameter);
    }
    Shape shape = array.view.shape();
    String problem = null;
    if (array.device != device) {
      problem = "belongs to another device";
    } else if (!array.view.type().layout().equals(parameter.layout())) {
      problem =
          "holds " + array.view.type().layout() + ", but the kernel takes " + parameter.layout();
    } else if (parameter.kind() == ParameterSpec.Kind.ARRAY && shape.rank() != parameter.rank()) {
      problem =
          "has shape "
              + shape
              + ", but the kernel takes a "
              + parameter.rank()
              + "-dimensional array";
    } else if (parameter.kind() == ParameterSpec.Kind.ARRAY
        && shape.size(0) > Shape.MAX_JAVA_LENGTH) {
      problem =
          "has "
              + shape.length()
              + " elements, more than a Java array can index. Declare the parameter as a Span";
    }
    if (problem != null) {
      throw new IllegalArgumentException(parameter.describe(kernel.name()) + " " + problem + ".");
    }
  }

  /** The thread keeps this object, which must not keep the arrays or the device alive. */
  private void release() {
    arguments.clear(count);
    stream = null;
    kernel = null;
  }
}
