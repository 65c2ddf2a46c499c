package dev.warpbean.runtime.internal.cuda;

import dev.warpbean.runtime.internal.backend.Arguments;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Commands;
import dev.warpbean.runtime.internal.backend.ForeignStream;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.backend.LoadedKernel;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a graph's steps ask of their capture. */
final class GraphNeeds implements Commands {
  /** The kernel whose recursion needs the most stack, if any has recursion. */
  @Nullable CudaFunction deepest;

  boolean hasForeignWork;

  private GraphNeeds() {}

  static GraphNeeds of(List<Consumer<Commands>> steps) {
    GraphNeeds needs = new GraphNeeds();
    steps.forEach(step -> step.accept(needs));
    return needs;
  }

  @Override
  public void launch(LoadedKernel loaded, Geometry shape, Arguments arguments) {
    CudaFunction kernel = (CudaFunction) loaded;
    if (kernel.recurses()
        && (deepest == null
            || kernel.resources().localBytes() > deepest.resources().localBytes())) {
      deepest = kernel;
    }
  }

  @Override
  public void copy(ArrayView source, ArrayView target) {
    // It needs no stack.
  }

  @Override
  public void fill(ArrayView target, ByteBuffer element) {
    // It needs no stack.
  }

  @Override
  public void foreign(Consumer<ForeignStream> calls) {
    hasForeignWork = true;
  }
}
