package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.Arguments;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.Geometry;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.ParameterSpec;
import dev.warpbean.runtime.internal.Shape;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers a launch's arguments, checks them against the kernel, and hands them to the stream. */
final class PendingLaunch implements Work {
  private final Arguments arguments = new Arguments();
  private final Geometry shape = new Geometry();
  private @Nullable DeviceArray<?>[] arrays = new DeviceArray<?>[0];
  private @Nullable Stream stream;
  private @Nullable KernelInfo kernel;
  private int count;

  void begin(Stream stream, KernelInfo kernel, Launch launch) {
    LaunchRules.resolve(requireNonNull(launch, "The launch is null."), kernel, shape);
    this.stream = stream;
    this.kernel = kernel;
    arguments.reserve(kernel.spec.parameters().size());
    if (arrays.length < arguments.objects.length) {
      arrays = new DeviceArray<?>[arguments.objects.length];
    }
    count = 0;
  }

  void addBits(long bits) {
    arguments.bits[count++] = bits;
  }

  /** A record or a Java array with its type, or a device array with none. */
  void addObject(@Nullable ElementType type, @Nullable Object value) {
    arguments.types[count] = type;
    arguments.objects[count++] = value;
  }

  void enqueue() {
    try {
      requirePresent();
      checkArrays();
      requireNonNull(stream).submit(this);
    } finally {
      release();
    }
  }

  /**
   * Runs {@code work}, which starts with this launch, to its end. Any Java arrays go in and come
   * back.
   */
  void runAndWait(Work work) {
    KernelInfo kernel = requireNonNull(this.kernel);
    Stream stream = requireNonNull(this.stream);
    try (JavaArrayCall call = new JavaArrayCall(kernel, stream)) {
      stream.device().refuseInCapture("A launch that waits");
      requirePresent();
      for (int i = 0; i < count; i++) {
        ParameterSpec parameter = kernel.spec.parameters().get(i);
        if (parameter.isArray() && !(arguments.object(i) instanceof DeviceArray<?>)) {
          arguments.objects[i] = call.copyIn(parameter, arguments.type(i), arguments.object(i));
        }
      }
      call.refuseSharedRows();
      checkArrays();
      stream.submitAndWait(work);
      call.copyBack();
    } finally {
      release();
    }
  }

  /**
   * Follows a team kernel with the reduction of its teams' values. With no {@code result}, waits
   * for it.
   */
  Optional<Object> reduceTeams(
      Patterns patterns, Object identity, @Nullable DeviceArray<?> result) {
    KernelSpec spec = requireNonNull(kernel).spec;
    try (Plan reduction = patterns.plan()) {
      DeviceArray<?> values =
          reduction.temporary(patterns.resultType(spec.reducer()), Shape.of(shape.blocks()));
      addObject(null, values);
      DeviceArray<?> total =
          patterns.planTotal(reduction, spec.reducer(), result, identity, values);
      Work both =
          batch -> {
            addTo(batch);
            reduction.addTo(batch);
          };
      if (result == null) {
        runAndWait(both);
        return Optional.of(Patterns.onlyElement(total));
      }
      requirePresent();
      checkArrays();
      requireNonNull(stream).submit(both);
      return Optional.empty();
    } finally {
      release();
    }
  }

  @Override
  public void addTo(Batch batch) {
    if (shape.blocks() > 0) {
      KernelInfo kernel = requireNonNull(this.kernel);
      for (int i = 0; i < count; i++) {
        DeviceArray<?> array = arrays[i];
        if (array != null) {
          batch.use(array, kernel.spec.parameters().get(i).written());
        }
      }
      batch.launch(kernel.loaded, shape, arguments);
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

  private void checkArrays() {
    KernelSpec spec = requireNonNull(kernel).spec;
    boolean anyView = false;
    for (int i = 0; i < count; i++) {
      if (arguments.objects[i] instanceof DeviceArray<?> array) {
        ArgumentRules.requireFit(
            spec.name(), spec.parameters().get(i), array, requireNonNull(stream).device());
        arrays[i] = array;
        arguments.objects[i] = array.view;
        anyView |= array.isView();
      }
    }
    if (anyView) {
      ArgumentRules.refusePartialOverlap(spec, arguments);
    }
  }

  /** The thread keeps this object, which must not keep the arrays or the device alive. */
  private void release() {
    arguments.clear(count);
    Arrays.fill(arrays, 0, count, null);
    stream = null;
    kernel = null;
  }
}
