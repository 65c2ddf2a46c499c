package dev.warpbean.runtime;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.ArrayView;
import dev.warpbean.runtime.internal.ElementType;
import dev.warpbean.runtime.internal.KernelSpec;
import dev.warpbean.runtime.internal.ParameterSpec;
import dev.warpbean.runtime.internal.Shape;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The checked arguments of a map, or the one array of a reduction, and the shape that they make
 * together.
 */
final class Inputs {
  private final KernelSpec kernel;
  private final List<Input> all = new ArrayList<>();
  private Shape shape = Shape.of();

  /** The argument is a device array or a {@link Plan.Value}. */
  private record Input(ParameterSpec parameter, Object argument, boolean elementwise) {}

  private Inputs(KernelSpec kernel) {
    this.kernel = kernel;
  }

  /** For the parameters from {@code first} on, which are a map's own unless {@code plain}. */
  static Inputs of(
      KernelSpec kernel, int first, boolean plain, @Nullable Object[] given, Patterns patterns) {
    Inputs inputs = new Inputs(kernel);
    Iterator<@Nullable Object> next = Arrays.asList(given).iterator();
    for (ParameterSpec parameter : kernel.parameters().subList(first, kernel.parameters().size())) {
      Object argument =
          parameter.kind() == ParameterSpec.Kind.INDEX
              ? 0L
              : requireNonNull(next.next(), () -> parameter.describe(kernel.name()) + " is null.");
      if (argument instanceof DeviceArray<?> array) {
        ArgumentRules.requireFit(kernel.name(), parameter, array, patterns.device());
        inputs.add(
            new Input(parameter, array, plain || parameter.kind() == ParameterSpec.Kind.OPERAND));
      } else {
        ElementType type = patterns.type(parameter);
        if (!MethodType.methodType(type.javaClass()).wrap().returnType().isInstance(argument)) {
          throw new IllegalArgumentException(
              parameter.describe(kernel.name())
                  + " takes "
                  + type.javaClass().getSimpleName()
                  + " or a device array of it, not "
                  + argument.getClass().getSimpleName()
                  + ".");
        }
        inputs.add(new Input(parameter, new Plan.Value(type, argument), false));
      }
    }
    inputs.refusePartialOverlap();
    return inputs;
  }

  private void add(Input input) {
    if (input.elementwise) {
      Shape own = view(input).shape();
      for (Input earlier : all) {
        if (earlier.elementwise && view(earlier).shape().broadcast(own).isEmpty()) {
          throw new IllegalArgumentException(
              "Cannot broadcast the operands of "
                  + kernel.name()
                  + ": '"
                  + earlier.parameter.name()
                  + "' has shape "
                  + view(earlier).shape()
                  + ", and '"
                  + input.parameter.name()
                  + "' has shape "
                  + own
                  + ". Counted from the last dimension, sizes must be equal or 1.");
        }
      }
      shape = shape.broadcast(own).orElseThrow();
    }
    all.add(input);
  }

  /** Here an operand that a whole array's writes reach is a race, however the two overlap. */
  private void refusePartialOverlap() {
    for (Input written : all) {
      for (Input other : all) {
        if (written.parameter.written()
            && other.argument instanceof DeviceArray<?>
            && view(written).overlaps(view(other))
            && (other.elementwise || !view(written).isSame(view(other)))) {
          throw new IllegalArgumentException(
              written.parameter.describe(kernel.name())
                  + " may be written, and shares elements with argument '"
                  + other.parameter.name()
                  + "'.");
        }
      }
    }
  }

  Shape shape() {
    return shape;
  }

  /** Whether writing {@code result} could change an input before it is read. */
  boolean conflictsWith(ArrayView result, boolean elementByElement) {
    return all.stream()
        .filter(input -> input.argument instanceof DeviceArray<?> && view(input).overlaps(result))
        .anyMatch(
            input ->
                !(elementByElement && input.elementwise && view(input).hasSameElements(result)));
  }

  /** As {@link Plan#launch} takes them, after {@code leading}. */
  List<Object> arguments(Shape over, Object... leading) {
    List<Object> arguments = new ArrayList<>(List.of(leading));
    for (Input input : all) {
      arguments.add(
          input.parameter.kind() == ParameterSpec.Kind.OPERAND
                  && input.argument instanceof DeviceArray<?> array
              ? new Plan.Broadcast(array, over)
              : input.argument);
    }
    return arguments;
  }

  private static ArrayView view(Input input) {
    return ((DeviceArray<?>) input.argument).view;
  }
}
