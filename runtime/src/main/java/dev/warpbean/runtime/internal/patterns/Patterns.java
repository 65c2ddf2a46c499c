package dev.warpbean.runtime.internal.patterns;

import static dev.warpbean.runtime.internal.data.Sizes.toCover;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUPS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.IDENTITY;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.INCLUSIVE;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RESULT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.TOTALS;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Scratch;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.RecordType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.launch.ArgumentRules;
import dev.warpbean.runtime.internal.launch.KernelCore;
import dev.warpbean.runtime.internal.launch.PendingLaunch;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.ParameterSpec;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import dev.warpbean.runtime.internal.streams.DeviceCore;
import dev.warpbean.runtime.internal.streams.StreamCore;
import dev.warpbean.runtime.internal.streams.Transfers;
import dev.warpbean.runtime.internal.streams.Work;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The maps, reductions and scans of one launcher. Where {@code result} is null, a method makes the
 * array.
 */
public final class Patterns {
  /** The tiles in a group of {@code scan.cuh}, and the groups in a group of groups. */
  public static final int LOOKBACK_RADIX = 32;

  private final StreamCore stream;
  private final KernelCore[] kernels;
  private final RecordType<?>[] records;

  /** By kernel. Guarded by the stream's scratch. */
  private final @Nullable KeptTotal[] keptTotals;

  public Patterns(StreamCore stream, KernelCore[] kernels, RecordType<?>[] records) {
    this.stream = stream;
    this.kernels = kernels;
    this.records = records;
    this.keptTotals = new KeptTotal[kernels.length];
  }

  /** Queues a map. */
  public ArrayCore map(int kernel, @Nullable ArrayCore result, @Nullable Object... arguments) {
    KernelCore map = kernels[kernel];
    Inputs inputs = Inputs.of(map.spec, false, arguments, this);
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
            inputs
                .launch(plan, map, toCover(shape.length(), map.spec.tile()), shape)
                .with(RESULT, target));
  }

  /** Reduces all elements, and waits for the value. */
  public @Nullable Object reduce(
      int kernel, @Nullable Object identity, @Nullable Object... arguments) {
    device().refuseInCapture("A reduction that returns its value");
    try (Scratch scratch = stream.borrowScratch()) {
      KeptTotal kept = scratch == null ? null : keptTotals[kernel];
      if (kept != null
          && (identity != null || kept.type.hasNull())
          && kept.run(identity, arguments)) {
        return device().whileOpen(kept);
      }
      try (Plan plan = new Plan(stream, scratch)) {
        Plan.Total total = planAwaitedTotal(plan, kernel, identity, arguments);
        if (scratch != null) {
          keptTotals[kernel] = plan.keptTotal(kernels[kernel].spec, total.view().type());
        }
        stream.submitAndWait(plan);
        return total.value().get();
      }
    }
  }

  /** Queues the reduction of all elements into an array of one. */
  public void reduceInto(
      int kernel,
      @Nullable ArrayCore result,
      @Nullable Object identity,
      @Nullable Object... arguments) {
    try (Plan plan = plan()) {
      planTotal(plan, kernel, result, identity, arguments);
      stream.submit(plan);
    }
  }

  /** Queues a reduction along one dimension, which counts from the end if it is negative. */
  public ArrayCore reduceAlong(
      int kernel,
      @Nullable ArrayCore result,
      int axis,
      @Nullable Object identity,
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
    requireIdentity(kernel, identity);
    Shape reduced = shape.without(dimension);
    requireShape(kernel, result, reduced);
    return submit(
        kernel,
        result,
        reduced,
        view -> inputs.conflictsWith(view, false),
        (plan, target) ->
            Reduction.along(dimension, shape).plan(plan, this, kernel, inputs, identity, target));
  }

  /** Queues a reduction of the elements that have each number in {@code groups}. */
  public ArrayCore reduceByGroup(
      int kernel,
      @Nullable ArrayCore result,
      int groupCount,
      @Nullable ArrayCore groups,
      @Nullable Object identity,
      @Nullable Object... arguments) {
    KernelSpec spec = kernels[kernel].spec;
    Inputs inputs = reductionInputs(kernel, arguments);
    if (groups == null) {
      throw new NullPointerException(spec.parameter(GROUPS).describe(spec.name()) + " is null.");
    } else if (groupCount < 0) {
      throw new IllegalArgumentException(
          "The number of groups for " + spec.name() + " is " + groupCount + ".");
    }
    ArgumentRules.requireFit(spec.name(), spec.parameter(GROUPS), groups, device());
    Shape shape = groups.view.shape();
    if (spec.reducesWithoutMap(kernel)
        ? !inputs.shape().equals(shape)
        : !inputs.shape().broadcast(shape).equals(Optional.of(shape))) {
      throw new IllegalArgumentException(
          "The values for "
              + spec.name()
              + " have shape "
              + inputs.shape()
              + ", but their groups have shape "
              + shape
              + ".");
    }
    requireIdentity(kernel, identity);
    requireShape(kernel, result, Shape.of(groupCount));
    // The result is written last, so it may share memory with any input.
    return submit(
        kernel,
        result,
        Shape.of(groupCount),
        view -> false,
        (plan, target) ->
            new GroupedReduction(plan, this, kernel, target).plan(groups, inputs, shape, identity));
  }

  /** Queues a scan over all elements, row after row. */
  public ArrayCore scan(
      int kernel,
      @Nullable ArrayCore result,
      boolean inclusive,
      @Nullable Object identity,
      @Nullable ArrayCore values) {
    KernelCore scan = kernels[kernel];
    Inputs inputs = Inputs.of(scan.spec, true, new @Nullable Object[] {values}, this);
    requireIdentity(kernel, identity);
    long tiles = toCover(inputs.shape().length(), scan.spec.tile());
    requireShape(kernel, result, inputs.shape());
    return submit(
        kernel,
        result,
        inputs.shape(),
        view -> inputs.conflictsWith(view, true),
        (plan, target) -> {
          ArrayCore totals =
              plan.temporary(
                  PrimitiveType.LONG,
                  Shape.of(lookbackEntries(tiles) * wordsForTotal(target.type().bytes())));
          plan.add(Transfers.fill(totals, 0L, device()));
          inputs
              .launch(plan, scan, tiles, inputs.shape())
              .with(RESULT, target)
              .with(IDENTITY, target.type(), identity)
              .with(INCLUSIVE, inclusive)
              .with(TOTALS, totals.view);
        });
  }

  /**
   * Follows a team kernel with the reduction of its teams' values. With no {@code result}, waits
   * for it.
   */
  public @Nullable Object reduceTeams(
      PendingLaunch teams, @Nullable Object identity, @Nullable ArrayCore result) {
    int reducer = teams.spec().reducer();
    try (Scratch scratch = result == null ? stream.borrowScratch() : null;
        Plan reduction = new Plan(stream, scratch)) {
      ArrayCore values = reduction.temporary(resultType(reducer), Shape.of(teams.blocks()));
      teams.addObject(null, values);
      Work both =
          batch -> {
            teams.addTo(batch);
            reduction.addTo(batch);
          };
      if (result == null) {
        Plan.Total total = planAwaitedTotal(reduction, reducer, identity, values);
        teams.runAndWait(both);
        return total.value().get();
      }
      planTotal(reduction, reducer, result, identity, values);
      teams.enqueue(both);
      return null;
    } finally {
      teams.release();
    }
  }

  /** {@code wb::Totals::WORDS}: each word holds an int of the value, beside a flag. */
  public static long wordsForTotal(int bytes) {
    return toCover(bytes, Integer.BYTES);
  }

  /** The totals of tiles, of groups of tiles, and so on; see {@code scan.cuh}. */
  private static long lookbackEntries(long tiles) {
    return tiles <= 1 ? tiles : tiles + lookbackEntries(toCover(tiles, LOOKBACK_RADIX));
  }

  private Plan.Total planAwaitedTotal(
      Plan plan, int kernel, @Nullable Object identity, @Nullable Object... arguments) {
    Inputs inputs = reductionInputs(kernel, arguments);
    requireIdentity(kernel, identity);
    Plan.Total total = plan.awaitedTotal(resultType(kernel));
    Reduction.ofAll(inputs.shape()).plan(plan, this, kernel, inputs, identity, total.view());
    return total;
  }

  private void planTotal(
      Plan plan,
      int kernel,
      @Nullable ArrayCore result,
      @Nullable Object identity,
      @Nullable Object... arguments) {
    Inputs inputs = reductionInputs(kernel, arguments);
    requireIdentity(kernel, identity);
    requireShape(kernel, result, Shape.of());
    planResult(
        plan,
        kernel,
        result,
        Shape.of(),
        view -> inputs.conflictsWith(view, false),
        (own, target) ->
            Reduction.ofAll(inputs.shape()).plan(own, this, kernel, inputs, identity, target));
  }

  private ArrayCore submit(
      int kernel,
      @Nullable ArrayCore result,
      Shape shape,
      Predicate<ArrayView> conflicts,
      BiConsumer<Plan, ArrayView> steps) {
    if (result == null) {
      device().refuseInCapture("Making an array");
    }
    try (Plan plan = plan()) {
      ArrayCore filled = planResult(plan, kernel, result, shape, conflicts, steps);
      stream.submit(plan);
      plan.keep(filled);
      return filled;
    }
  }

  /** A result that would overwrite inputs before they are read is made elsewhere, and copied. */
  private ArrayCore planResult(
      Plan plan,
      int kernel,
      @Nullable ArrayCore result,
      Shape shape,
      Predicate<ArrayView> conflicts,
      BiConsumer<Plan, ArrayView> steps) {
    KernelSpec spec = kernels[kernel].spec;
    if (result != null) {
      ArgumentRules.requireFit(spec.name(), spec.parameter(RESULT), result, device());
      if (!conflicts.test(result.view)) {
        steps.accept(plan, plan.use(result, true));
        return result;
      }
    }
    ArrayCore made = plan.temporary(resultType(kernel), shape);
    steps.accept(plan, plan.use(made, true));
    if (result == null) {
      return made;
    }
    plan.add(Transfers.direct(made, result));
    return result;
  }

  /** Dimensions of size 1 do not count, so a result may keep the one that was reduced. */
  private void requireShape(int kernel, @Nullable ArrayCore result, Shape needed) {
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

  private Inputs reductionInputs(int kernel, @Nullable Object... arguments) {
    KernelSpec spec = kernels[kernel].spec;
    return Inputs.of(spec, spec.reducesWithoutMap(kernel), arguments, this);
  }

  private void requireIdentity(int kernel, @Nullable Object identity) {
    if (identity == null && !resultType(kernel).hasNull()) {
      throw new NullPointerException("The identity is null.");
    }
  }

  private ElementType resultType(int kernel) {
    return type(kernels[kernel].spec.parameter(RESULT));
  }

  ElementType type(ParameterSpec parameter) {
    for (RecordType<?> record : records) {
      if (record.layout().equals(parameter.layout())) {
        return record;
      }
    }
    return PrimitiveType.ofLayout(parameter.layout());
  }

  KernelCore kernel(int index) {
    return kernels[index];
  }

  DeviceCore device() {
    return stream.device();
  }

  private Plan plan() {
    return new Plan(stream, null);
  }
}
