package dev.warpbean.runtime.internal;

import java.util.List;

/** One opened device. Callers have checked arguments, and keep closing apart from use. */
public interface Backend {
  String name();

  Limits limits();

  Memory allocate(ElementType type, Shape shape, boolean zeroed);

  Queue newQueue();

  /** The class's kernels, in the manifest's order. */
  List<LoadedKernel> load(KernelClass kernels);

  void close();
}
