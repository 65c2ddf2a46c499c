package dev.warpbean.runtime.internal.patterns;

import static dev.warpbean.runtime.internal.data.Sizes.toCover;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.BITS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUPS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.GROUP_COUNT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.IDENTITY;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.LENGTH;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.PRESENT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RESULT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RUN;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SHIFT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.SORTED;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.STARTS;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.STEP;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.TOTALS;

import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.data.ElementType;
import dev.warpbean.runtime.internal.data.PrimitiveType;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.launch.KernelCore;
import dev.warpbean.runtime.internal.manifest.GroupWindows;
import dev.warpbean.runtime.internal.manifest.KernelSpec.Role;
import dev.warpbean.runtime.internal.streams.ArrayCore;
import org.jspecify.annotations.Nullable;

/**
 * Plans the launches of {@code groups.cuh} and {@code group_sort.cuh}. What is chosen here decides
 * how values are bracketed, so it depends on nothing but the sizes.
 */
final class GroupedReduction {
  private static final int WARP = 32;
  private static final int SHORTEST_RUN = 1024;

  /** Enough warps to fill a card twice. */
  private static final int MOST_RUNS = 8192;

  /** So that writing a table costs little beside filling it. */
  private static final int ELEMENTS_PER_TABLE_ENTRY = 8;

  private static final int MOST_SORTING_BLOCKS = 4096;
  private static final int MOST_DIGIT_BITS = 8;

  private final Plan plan;
  private final Patterns patterns;
  private final int kernel;
  private final ArrayView result;
  private final ElementType type;
  private final GroupWindows windows;

  private record Elements(ArrayView groups, ArrayCore values) {}

  /** {@code kernel} fills the tables, from an array or through a map. */
  GroupedReduction(Plan plan, Patterns patterns, int kernel, ArrayView result) {
    this.plan = plan;
    this.patterns = patterns;
    this.kernel = kernel;
    this.result = result;
    this.type = result.type();
    this.windows = GroupWindows.of((int) result.length(), type.bytes());
  }

  void plan(ArrayCore groups, Inputs inputs, Shape shape, @Nullable Object identity) {
    ArrayView numbers = plan.use(groups, false);
    ArrayView starts =
        plan.partials(PrimitiveType.LONG, Shape.of(windows.count() == 1 ? 0 : windows.count() + 1));
    if (windows.count() == 1) {
      combine(patterns.kernel(kernel), numbers, inputs, shape, starts, identity);
      return;
    }
    Elements sorted = sorted(new Elements(numbers, stored(inputs, shape)), starts);
    KernelCore plain = own(Role.GROUP_TABLES);
    combine(
        plain,
        sorted.groups,
        inputsOf(plain, sorted.values),
        Shape.of(numbers.length()),
        starts,
        identity);
  }

  private void combine(
      KernelCore filler,
      ArrayView groups,
      Inputs inputs,
      Shape shape,
      ArrayView starts,
      @Nullable Object identity) {
    long length = groups.length();
    long run =
        WARP
            * toCover(
                Math.max(
                    Math.max(SHORTEST_RUN, ELEMENTS_PER_TABLE_ENTRY * windows.size()),
                    toCover(length, MOST_RUNS)),
                WARP);
    long slots = length / run + windows.count();
    Shape entries = Shape.of(slots * windows.size());
    ArrayCore tables = plan.temporary(type, entries);
    ArrayView filled = plan.use(tables, true);
    ArrayView present = plan.partials(PrimitiveType.BOOLEAN, entries);
    int warps = filler.spec.threads() / WARP;
    inputs
        .launch(plan, filler, toCover(slots, warps), shape)
        .withSharedBytes(warps * windows.size() * (type.bytes() + 1))
        .with(RESULT, filled)
        .with(PRESENT, present)
        .with(GROUPS, groups)
        .with(GROUP_COUNT, windows.groupCount())
        .with(STARTS, starts)
        .with(RUN, run);
    KernelCore totals = own(Role.GROUP_TOTALS);
    inputsOf(totals, tables)
        .launch(
            plan,
            totals,
            toCover(result.length() * windows.slices(), totals.spec.threads()),
            entries)
        .with(RESULT, result)
        .with(IDENTITY, type, identity)
        .with(PRESENT, present)
        .with(STARTS, starts)
        .with(LENGTH, length)
        .with(RUN, run);
  }

  /** The values as an array, which for a fused map its own kernel makes. */
  private ArrayCore stored(Inputs inputs, Shape shape) {
    if (patterns.kernel(kernel).spec.reducesWithoutMap(kernel)) {
      return inputs.onlyArray();
    }
    int index = kernel;
    while (patterns.kernel(index).spec.role() != Role.MAP) {
      index--;
    }
    KernelCore map = patterns.kernel(index);
    ArrayCore values = plan.temporary(type, shape);
    ArrayView target = plan.use(values, true);
    inputs.launch(plan, map, toCover(shape.length(), map.spec.tile()), shape).with(RESULT, target);
    return values;
  }

  private Elements sorted(Elements given, ArrayView starts) {
    KernelCore sort = own(Role.GROUP_SORT);
    int digits = sort.spec.threads();
    long blocks = Math.min(MOST_SORTING_BLOCKS, toCover(given.groups.length(), sort.spec.tile()));
    ArrayView counts = plan.partials(PrimitiveType.LONG, Shape.of(digits * (blocks + 1)));
    int allBits = Integer.SIZE - Integer.numberOfLeadingZeros(windows.count() - 1);
    int passes = (int) toCover(allBits, MOST_DIGIT_BITS);
    int bits = (int) toCover(allBits, passes);
    Elements from = given;
    Elements to = room(given);
    for (int pass = 0; pass < passes; pass++) {
      for (int step = GroupWindows.COUNT; step <= GroupWindows.MOVE; step++) {
        sortStep(step, step == GroupWindows.SCAN ? digits : blocks, from, to, counts)
            .with(SHIFT, windows.bits() + pass * bits)
            .with(BITS, bits);
      }
      Elements spare = pass == 0 && passes > 1 ? room(given) : from;
      from = to;
      to = spare;
    }
    sortStep(GroupWindows.FIND_STARTS, toCover(starts.length(), digits), from, from, starts)
        .with(SHIFT, windows.bits())
        .with(BITS, 0);
    return from;
  }

  private Elements room(Elements like) {
    Shape shape = Shape.of(like.groups.length());
    ArrayCore values = plan.temporary(type, shape);
    plan.use(values, true);
    return new Elements(plan.partials(PrimitiveType.INT, shape), values);
  }

  private PatternLaunch sortStep(
      int step, long blocks, Elements from, Elements to, ArrayView counts) {
    KernelCore sort = own(Role.GROUP_SORT);
    return inputsOf(sort, from.values)
        .launch(plan, sort, blocks, from.values.view.shape())
        .with(RESULT, to.values.view)
        .with(SORTED, to.groups)
        .with(GROUPS, from.groups)
        .with(GROUP_COUNT, windows.groupCount())
        .with(TOTALS, counts)
        .with(STEP, step);
  }

  private Inputs inputsOf(KernelCore plain, ArrayCore values) {
    return Inputs.of(plain.spec, true, new Object[] {values}, patterns);
  }

  /** A kernel of the reduction itself, with no map. */
  private KernelCore own(Role role) {
    return patterns.kernel(patterns.kernel(kernel).spec.reducer() + role.placeInReduction());
  }
}
