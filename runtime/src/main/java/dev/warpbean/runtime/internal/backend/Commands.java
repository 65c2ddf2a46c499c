package dev.warpbean.runtime.internal.backend;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The work that a stream runs, or that a graph records. */
public interface Commands {
  /** Keeps neither {@code shape} nor {@code arguments}, which the caller reuses. */
  void launch(LoadedKernel kernel, Geometry shape, Arguments arguments);

  /** Between arrays of one type and length that do not overlap. One of them may be pinned. */
  void copy(ArrayView source, ArrayView target);

  /** {@code element} holds the bytes of one element. */
  void fill(ArrayView target, ByteBuffer element);

  /** {@code calls} queue another library's work on the stream that they are given. */
  void foreign(Consumer<ForeignStream> calls);
}
