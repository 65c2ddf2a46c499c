package dev.warpbean.runtime;

import static dev.warpbean.runtime.internal.Sizes.toCover;
import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.ParameterSpec;
import dev.warpbean.runtime.internal.PrimitiveType;
import dev.warpbean.runtime.internal.Shape;
import java.lang.reflect.Array;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The maps, reductions and scans of one launcher. Where {@code result} is null, a method makes the
 * array.
 */
final class Patterns {
  private static final int LOOKBACK_RADIX = 32;

  private final Stream stream;
  private final KernelInfo[] kernels;
  private final RecordCodec<?>[] codecs;

  Patterns(Stream stream, KernelInfo[] kernels, RecordCodec<?>[] codecs) {
    this.stream = stream;
    this.kernels = kernels;
    this.codecs = codecs;
  }

  /** Queues a map. */
  DeviceArray<?> map(int kernel, @Nullable DeviceArray<?> result, @Nullable Object... arguments) {
    KernelInfo map = kernels[kernel];
    Inputs inputs = Inputs.of(map.spec, 1, false, arguments, this);
    Shape shape = result == null ? inputs.shape() : result.view.shape();
    if (!inputs.shape().broadcast(shape).equals(Optional.of(shape))) {
      throw new IllegalArgumentException(
          "The operands of "
              + map.name()
              + " have shape "
              + inputs.shape()
              + ", which cannot be broadcast to the result's shape "
              + shape
              + ".");
    }
    return submit(
        kernel,
        result,
        shape,
        view -> inputs.conflictsWith(view, true),
        (plan, target) ->
            plan.launch(
                map, toCover(shape.length(), map.spec.tile()), inputs.arguments(shape, target)));
  }

  /** Reduces all elements, and waits for the value. */
  Object reduce(int kernel, Object identity, @Nullable Object... arguments) {
    device().refuseInCapture("A reduction that returns its value");
    try (Plan plan = plan()) {
      DeviceArray<?> total = planTotal(plan, kernel, null, identity, arguments);
      stream.submitAndWait(plan);
      return onlyElement(total);
    }
  }

  /** Queues the reduction of all elements into an array of one. */
  void reduceInto(
      int kernel, DeviceArray<?> result, Object identity, @Nullable Object... arguments) {
    try (Plan plan = plan()) {
      planTotal(plan, kernel, result, identity, arguments);
      stream.submit(plan);
    }
  }

  /** Queues a reduction along one dimension, which counts from the end if it is negative. */
  DeviceArray<?> reduceAlong(
      int kernel,
      @Nullable DeviceArray<?> result,
      int axis,
      Object identity,
      @Nullable Object... arguments) {
    Inputs inputs = reductionInputs(kernel, arguments);
    Shape shape = inputs.shape();
    if (axis < -shape.rank() || axis >= shape.rank()) {
      throw new IllegalArgumentException(
          "Cannot reduce shape "
              + shape
              + " along axis "
              + axis
              + " with "
              + kernels[kernel].name()
              + ": it has "
              + shape.rank()
              + " dimensions.");
    }
    int dimension = Math.floorMod(axis, shape.rank());
    Plan.Value start = identity(kernel, identity);
    Shape reduced = shape.without(dimension);
    requireShape(kernel, result, reduced);
    return submit(
        kernel,
        result,
        reduced,
        view -> inputs.conflictsWith(view, false),
        (plan, target) ->
            Reduction.along(dimension, shape).plan(plan, this, kernel, inputs, start, target));
  }

  /** Queues a scan over all elements, row after row. */
  DeviceArray<?> scan(
      int kernel,
      @Nullable DeviceArray<?> result,
      boolean inclusive,
      Object identity,
      @Nullable DeviceArray<?> values) {
    KernelInfo scan = kernels[kernel];
    Inputs inputs = Inputs.of(scan.spec, 4, true, new @Nullable Object[] {values}, this);
    Plan.Value start = identity(kernel, identity);
    long tiles = toCover(inputs.shape().length(), scan.spec.tile());
    requireShape(kernel, result, inputs.shape());
    return submit(
        kernel,
        result,
        inputs.shape(),
        view -> inputs.conflictsWith(view, true),
        (plan, target) -> {
          DeviceArray<?> totals =
              plan.temporary(
                  PrimitiveType.LONG,
                  Shape.of(lookbackEntries(tiles) * toCover(start.type().bytes(), Integer.BYTES)));
          plan.add(Transfers.fill(totals, 0L, device()));
          plan.launch(
              scan,
              tiles,
              inputs.arguments(inputs.shape(), target, start, Plan.Value.of(inclusive), totals));
        });
  }

  /** The totals of tiles, of groups of tiles, and so on; see {@code scan.cuh}. */
  private static long lookbackEntries(long tiles) {
    return tiles <= 1 ? tiles : tiles + lookbackEntries(toCover(tiles, LOOKBACK_RADIX));
  }

  DeviceArray<?> planTotal(
      Plan plan,
      int kernel,
      @Nullable DeviceArray<?> result,
      Object identity,
      @Nullable Object... arguments) {
    Inputs inputs = reductionInputs(kernel, arguments);
    Plan.Value start = identity(kernel, identity);
    requireShape(kernel, result, Shape.of());
    return planResult(
        plan,
        kernel,
        result,
        Shape.of(),
        view -> inputs.conflictsWith(view, false),
        (own, target) ->
            new Reduction(1, inputs.shape().length(), 1)
                .plan(own, this, kernel, inputs, start, target));
  }

  private DeviceArray<?> submit(
      int kernel,
      @Nullable DeviceArray<?> result,
      Shape shape,
      Predicate<ArrayView> conflicts,
      BiConsumer<Plan, DeviceArray<?>> steps) {
    if (result == null) {
      device().refuseInCapture("Making an array");
    }
    try (Plan plan = plan()) {
      DeviceArray<?> filled = planResult(plan, kernel, result, shape, conflicts, steps);
      stream.submit(plan);
      plan.keep(filled);
      return filled;
    }
  }

  /** A result that would overwrite inputs before they are read is made elsewhere, and copied. */
  private DeviceArray<?> planResult(
      Plan plan,
      int kernel,
      @Nullable DeviceArray<?> result,
      Shape shape,
      Predicate<ArrayView> conflicts,
      BiConsumer<Plan, DeviceArray<?>> steps) {
    KernelSpec spec = kernels[kernel].spec;
    if (result != null) {
      ArgumentRules.requireFit(spec.name(), spec.parameters().get(0), result, device());
      if (!conflicts.test(result.view)) {
        steps.accept(plan, result);
        return result;
      }
    }
    DeviceArray<?> made = plan.temporary(resultType(kernel), shape);
    steps.accept(plan, made);
    if (result == null) {
      return made;
    }
    plan.add(Transfers.direct(made, result));
    return result;
  }

  /** Dimensions of size 1 do not count, so a result may keep the one that was reduced. */
  private void requireShape(int kernel, @Nullable DeviceArray<?> result, Shape needed) {
    if (result != null && !result.view.shape().squeezed().equals(needed.squeezed())) {
      throw new IllegalArgumentException(
          "The result of "
              + kernels[kernel].name()
              + " has shape "
              + needed
              + ", but the array for it has shape "
              + result.view.shape()
              + ".");
    }
  }

  Inputs reductionInputs(int kernel, @Nullable Object... arguments) {
    KernelSpec spec = kernels[kernel].spec;
    return Inputs.of(spec, Reduction.OWN_PARAMETERS, spec.reducer() == kernel, arguments, this);
  }

  private Plan.Value identity(int kernel, Object identity) {
    return new Plan.Value(resultType(kernel), requireNonNull(identity, "The identity is null."));
  }

  ElementType resultType(int kernel) {
    return type(kernels[kernel].spec.parameters().get(0));
  }

  ElementType type(ParameterSpec parameter) {
    for (RecordCodec<?> codec : codecs) {
      if (codec.type.layout().equals(parameter.layout())) {
        return codec.type;
      }
    }
    return PrimitiveType.ofLayout(parameter.layout());
  }

  KernelInfo kernel(int index) {
    return kernels[index];
  }

  Device device() {
    return stream.device();
  }

  Plan plan() {
    return new Plan(stream);
  }

  static Object onlyElement(DeviceArray<?> array) {
    return Array.get(array.toArray(), 0);
  }
}
