package dev.warpbean.runtime;

import static dev.warpbean.runtime.internal.Sizes.toCover;
import static java.util.Objects.requireNonNull;

import dev.warpbean.runtime.internal.Shape;

/**
 * Plans a reduction along the middle of an array of {@code outer} × {@code length} × {@code inner}.
 * Each pass leaves one value for each run of a power of two, so whichever kernels take the passes,
 * together they make the same tree.
 */
record Reduction(long outer, long length, long inner) {
  /** The result, the identity, the length, the inner size, and whether this pass is the last. */
  static final int OWN_PARAMETERS = 5;

  static Reduction along(int axis, Shape shape) {
    return new Reduction(
        shape.lengthOf(0, axis), shape.size(axis), shape.lengthOf(axis + 1, shape.rank()));
  }

  /** {@code first} is the tiled kernel for the inputs, and the strided one follows it. */
  void plan(
      Plan plan,
      Patterns patterns,
      int first,
      Inputs inputs,
      Plan.Value identity,
      DeviceArray<?> result) {
    KernelInfo tiled = patterns.kernel(first);
    boolean byTiles = inner == 1 && (outer == 1 || length >= tiled.spec.tile() / 2);
    KernelInfo kernel = byTiles ? tiled : patterns.kernel(first + 1);
    long runs = Math.max(1, toCover(length, kernel.spec.tile()));
    DeviceArray<?> target =
        runs == 1 ? result : plan.temporary(identity.type(), Shape.of(outer, runs, inner));
    plan.launch(
        kernel,
        byTiles
            ? target.length()
            : toCover(target.length(), requireNonNull(kernel.spec.block()).x()),
        inputs.arguments(
            inputs.shape(),
            target,
            identity,
            Plan.Value.of(length),
            Plan.Value.of(inner),
            Plan.Value.of(runs == 1)));
    if (runs > 1) {
      int next = kernel.spec.reducer();
      new Reduction(outer, runs, inner)
          .plan(plan, patterns, next, patterns.reductionInputs(next, target), identity, result);
    }
  }
}
