package dev.warpbean.runtime.internal.jvm;

import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Operand;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A Java array has one element type. So work on a view of another type gets a copy, which closing
 * this writes back.
 */
final class Reinterpretation implements AutoCloseable {
  private final Map<ArrayView, ArrayView> copies = new HashMap<>();
  private final Set<ArrayView> written = new HashSet<>();

  /** The view itself, if it needs no copy. */
  ArrayView of(ArrayView view, boolean isWritten) {
    if (!JvmMemory.isReinterpreted(view)) {
      return view;
    } else if (isWritten) {
      written.add(view);
    }
    return copies.computeIfAbsent(view, Reinterpretation::copyOf);
  }

  /** Changes {@code arguments}, and returns them. */
  Arguments of(KernelSpec kernel, Arguments arguments) {
    for (int i = 0; i < kernel.parameters().size(); i++) {
      if (arguments.objects[i] instanceof ArrayView view) {
        arguments.objects[i] = of(view, kernel.parameters().get(i).written());
      } else if (arguments.objects[i] instanceof Operand.Array operand) {
        arguments.objects[i] = new Operand.Array(of(operand.view(), false), operand.strides());
      }
    }
    return arguments;
  }

  private static ArrayView copyOf(ArrayView view) {
    JvmMemory memory = new JvmMemory(view.type(), view.shape(), false, closed -> {});
    ArrayView copy = new ArrayView(view.type(), view.shape(), memory, 0);
    view.memory().read(view, JvmMemory.rowsOf(copy));
    return copy;
  }

  @Override
  public void close() {
    copies.forEach(
        (view, copy) -> {
          if (written.contains(view)) {
            view.memory().write(view, JvmMemory.rowsOf(copy));
          }
        });
  }
}
