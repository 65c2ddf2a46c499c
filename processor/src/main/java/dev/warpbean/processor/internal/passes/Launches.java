package dev.warpbean.processor.internal.passes;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.model.Crossing;
import dev.warpbean.processor.internal.model.Entry;
import dev.warpbean.processor.internal.ranges.Ranges;
import dev.warpbean.processor.internal.storage.ArrayFlow;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Says what each kernel's code may take for granted about its launch. */
final class Launches {

  private Launches() {}

  static Map<MethodRef, Ranges.Launch> of(
      Program program,
      List<Entry> entries,
      Map<MethodRef, Needs> needs,
      Map<MethodRef, ArrayFlow.Access> accesses) {
    Map<MethodRef, Ranges.Launch> launches = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      MethodRef kernel = program.kernels().get(i);
      // A pattern's C++ writes arrays of its own, and a tile kernel's loaders write none of what
      // its workers do.
      boolean seesAllWrites =
          !entries.get(i).role().isPattern()
              && entries.get(i).role() != Entry.Role.TILES
              && program.applicationsIn(program.reachedFrom(kernel, false)).stream()
                  .noneMatch(apply -> apply.has(Trait.ACQUIRES));
      Needs own = requireNonNull(needs.get(kernel));
      ArrayFlow.Access access = requireNonNull(accesses.get(kernel));
      // A grid that waits for itself is sized by the general version's needs.
      boolean hasUsualVersion =
          seesAllWrites
              && entries.get(i).role() == Entry.Role.KERNEL
              && !own.launchesChildren()
              && !own.syncsGrid();
      launches.put(
          kernel,
          new Ranges.Launch(
              entries.get(i).block(),
              own.usesIntIndex(),
              seesAllWrites ? ownArrays(entries.get(i), access.written()) : null,
              !seesAllWrites
                  || own.usesSharedMemory()
                  || !Collections.disjoint(access.read(), access.written()),
              hasUsualVersion ? spareParameters(program.function(kernel)) : 0));
    }
    return launches;
  }

  /** The array for the teams' values is new, so it is none of the others. */
  private static Set<Integer> ownArrays(Entry kernel, Set<Integer> parameters) {
    return parameters.stream()
        .filter(index -> !kernel.slots().get(index).filled())
        .collect(Collectors.toSet());
  }

  private static int spareParameters(Function kernel) {
    long used =
        Layout.ofSequence(kernel.parameters().stream().map(Function.Parameter::type).toList())
            .bytes();
    return (int) (Crossing.MOST_PARAMETER_BYTES - used) / Long.BYTES - 1;
  }
}
