package dev.warpbean.runtime.internal.patterns;

import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.Operand;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.data.Strides;
import dev.warpbean.runtime.internal.launch.KernelCore;
import dev.warpbean.runtime.internal.manifest.ParameterSpec;
import dev.warpbean.runtime.internal.manifest.PatternParameter;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import dev.warpbean.runtime.internal.streams.DeviceCore;
import dev.warpbean.runtime.internal.streams.Work;
import org.jspecify.annotations.Nullable;

/** One launch of a {@link Plan}, which must have been told of the arrays that it is given. */
final class PatternLaunch implements Work {
  private final KernelCore kernel;
  private final Geometry geometry = new Geometry();
  private final Arguments arguments = new Arguments();

  PatternLaunch(KernelCore kernel, long blocks) {
    if (blocks > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "Cannot launch "
              + kernel.name()
              + ": its operands need "
              + blocks
              + " blocks, and the limit is "
              + Integer.MAX_VALUE
              + ".");
    }
    this.kernel = kernel;
    geometry.setGrid((int) blocks, 1, 1);
    geometry.setBlock(kernel.spec.threads(), 1, 1);
    arguments.reserve(kernel.spec.parameters().size());
  }

  PatternLaunch withSharedBytes(int bytes) {
    geometry.sharedBytes = bytes;
    return this;
  }

  PatternLaunch with(PatternParameter parameter, long number) {
    arguments.bits[kernel.spec.role().indexOf(parameter)] = number;
    return this;
  }

  PatternLaunch with(PatternParameter parameter, boolean flag) {
    return with(parameter, flag ? 1 : 0);
  }

  PatternLaunch with(PatternParameter parameter, ArrayView array) {
    arguments.objects[kernel.spec.role().indexOf(parameter)] = array;
    return this;
  }

  PatternLaunch with(PatternParameter parameter, ElementType type, @Nullable Object value) {
    setValue(kernel.spec.role().indexOf(parameter), type, value);
    return this;
  }

  /** An operand is spread over {@code shape}. */
  void setArray(int index, ArrayView array, Shape shape) {
    arguments.objects[index] =
        kind(index) == ParameterSpec.Kind.OPERAND
            ? new Operand.Array(array, Strides.of(array.shape(), shape))
            : array;
  }

  /** Takes anything but an array. */
  void setValue(int index, ElementType type, @Nullable Object value) {
    ParameterSpec.Kind kind = kind(index);
    arguments.types[index] = type;
    if (kind == ParameterSpec.Kind.PRIMITIVE) {
      arguments.bits[index] = ((PrimitiveType) type).bits(requireNonNull(value));
    } else {
      // Refuses a record with a null in it, before any step has run.
      type.encoded(value);
      arguments.objects[index] =
          kind == ParameterSpec.Kind.OPERAND ? new Operand.Scalar(type, value) : value;
    }
  }

  /** Puts an input in the place of one of the same type and shape, or returns false. */
  @SuppressWarnings("ReferenceEquality") // The same view is only the quickest case.
  boolean replace(int index, @Nullable Object given, DeviceCore device) {
    Object old = arguments.objects[index];
    ElementType valueType = arguments.types[index];
    if (valueType != null) {
      boolean fits = given == null ? valueType.hasNull() : valueType.isInstance(given);
      if (fits) {
        setValue(index, valueType, given);
      }
      return fits;
    } else if (old == null) {
      return given == null;
    }
    if (!(given instanceof ArrayCore array) || array.isClosed()) {
      return false;
    }
    ArrayView before = old instanceof Operand.Array operand ? operand.view() : (ArrayView) old;
    if (array.view == before) {
      return true;
    } else if (array.device() != device
        || array.view.type() != before.type()
        || !array.view.shape().equals(before.shape())) {
      return false;
    }
    arguments.objects[index] =
        old instanceof Operand.Array operand
            ? new Operand.Array(array.view, operand.strides())
            : array.view;
    return true;
  }

  /** Says that it writes nothing but memory of its own. */
  void markApart() {
    arguments.knownApart = true;
  }

  /** Call this before each submission, with no stream's lock. */
  void prepare(DeviceCore device) {
    device.prepare(kernel.loaded);
  }

  private ParameterSpec.Kind kind(int index) {
    return kernel.spec.parameters().get(index).kind();
  }

  @Override
  public void addTo(Batch batch) {
    batch.launch(kernel.loaded, geometry, arguments);
  }
}
