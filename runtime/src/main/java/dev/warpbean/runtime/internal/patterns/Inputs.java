package dev.warpbean.runtime.internal.patterns;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.launch.ArgumentRules;
import dev.warpbean.runtime.internal.launch.KernelCore;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.ParameterSpec;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import java.util.ArrayList;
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

  /** The argument is a device array, or one value. */
  private record Input(
      ParameterSpec parameter, ElementType type, @Nullable Object argument, boolean elementwise) {}

  private Inputs(KernelSpec kernel) {
    this.kernel = kernel;
  }

  /** The kernel's inputs are a map's parameters unless {@code plain}. */
  static Inputs of(KernelSpec kernel, boolean plain, @Nullable Object[] given, Patterns patterns) {
    Inputs inputs = new Inputs(kernel);
    int next = 0;
    for (int i = kernel.role().firstInput(); i < kernel.parameters().size(); i++) {
      ParameterSpec parameter = kernel.parameters().get(i);
      Object argument = parameter.kind() == ParameterSpec.Kind.INDEX ? 0L : given[next++];
      if (argument == null) {
        if (!(parameter.isArray() ? parameter.optional() : patterns.type(parameter).hasNull())) {
          throw new NullPointerException(parameter.describe(kernel.name()) + " is null.");
        }
        inputs.add(new Input(parameter, patterns.type(parameter), null, false));
      } else if (argument instanceof ArrayCore array) {
        ArgumentRules.requireFit(kernel.name(), parameter, array, patterns.device());
        inputs.add(
            new Input(
                parameter,
                array.view.type(),
                array,
                plain || parameter.kind() == ParameterSpec.Kind.OPERAND));
      } else {
        ElementType type = patterns.type(parameter);
        if (!type.isInstance(argument)) {
          throw new IllegalArgumentException(
              parameter.describe(kernel.name())
                  + " takes "
                  + type.javaClass().getSimpleName()
                  + " or a device array of it, not "
                  + argument.getClass().getSimpleName()
                  + ".");
        }
        inputs.add(new Input(parameter, type, argument, false));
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
      shape = shape.rank() == 0 ? own : shape.broadcast(own).orElseThrow();
    }
    all.add(input);
  }

  /** Here an operand that a whole array's writes reach is a race, however the two overlap. */
  private void refusePartialOverlap() {
    for (Input written : all) {
      if (!written.parameter.written() || written.argument == null) {
        continue;
      }
      for (Input other : all) {
        if (other.argument instanceof ArrayCore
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

  /** What a reduction with no map reads. */
  ArrayCore onlyArray() {
    return (ArrayCore) requireNonNull(all.get(0).argument);
  }

  /** Whether writing {@code result} could change an input before it is read. */
  boolean conflictsWith(ArrayView result, boolean elementByElement) {
    return all.stream()
        .filter(input -> input.argument instanceof ArrayCore && view(input).overlaps(result))
        .anyMatch(
            input ->
                !(elementByElement && input.elementwise && view(input).hasSameElements(result)));
  }

  /** Whether an array is repeated along some dimensions, and not along all. */
  boolean hasBroadcast() {
    for (Input input : all) {
      if (input.elementwise && view(input).length() > 1 && view(input).length() < shape.length()) {
        return true;
      }
    }
    return false;
  }

  /** Adds a launch of {@code reader}, which takes these inputs, spread over {@code over}. */
  PatternLaunch launch(Plan plan, KernelCore reader, long blocks, Shape over) {
    for (Input input : all) {
      if (input.argument instanceof ArrayCore array) {
        plan.use(array, input.parameter.written());
      }
    }
    PatternLaunch launch = plan.launch(reader, blocks);
    int index = reader.spec.role().firstInput();
    for (Input input : all) {
      if (input.argument instanceof ArrayCore array) {
        launch.setArray(index, array.view, over);
      } else if (!input.parameter.isArray()) {
        launch.setValue(index, input.type, input.argument);
      }
      index++;
    }
    return launch;
  }

  private static ArrayView view(Input input) {
    return ((ArrayCore) requireNonNull(input.argument)).view;
  }
}
