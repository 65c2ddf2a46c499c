package dev.warpbean.processor.internal.passes;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.model.Entry;
import dev.warpbean.processor.internal.ranges.Ranges;
import java.util.List;
import java.util.Set;

/** Tells the author of a kernel that would be much faster with a declared block. */
final class BlockAdvice {
  /**
   * With this much in registers, a loop's checked version needs so many more that fewer blocks fit.
   */
  private static final int MANY_LOCAL_BYTES = 128;

  private BlockAdvice() {}

  static void give(Ranges.Result ranged, List<Entry> entries, Reporter reporter) {
    Program program = ranged.program();
    for (int i = 0; i < entries.size(); i++) {
      MethodRef kernel = program.kernels().get(i);
      Set<Ranges.BlockChecks> checks = requireNonNull(ranged.blockChecks().get(kernel));
      if (entries.get(i).role() == Entry.Role.KERNEL
          && (checks.contains(Ranges.BlockChecks.IN_USUAL_CODE)
              || (!checks.isEmpty() && hasLargeLocal(program, kernel)))) {
        reporter.note(Problem.UNDECLARED_BLOCK, entries.get(i).method(), entries.get(i).label());
      }
    }
  }

  private static boolean hasLargeLocal(Program program, MethodRef kernel) {
    return program.applicationsIn(program.reachedFrom(kernel, false)).stream()
        .anyMatch(
            apply ->
                apply.op() instanceof Op.LocalArray local
                    && Needs.bytes(apply.type().parts().get(0), local.sizes()) >= MANY_LOCAL_BYTES);
  }
}
