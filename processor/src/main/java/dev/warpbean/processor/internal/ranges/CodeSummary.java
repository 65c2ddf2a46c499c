package dev.warpbean.processor.internal.ranges;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import java.util.Map;

/**
 * Some code with all that it calls.
 *
 * @param operations how many there would be with every call inlined
 * @param fallible how many of those index or divide
 * @param waits whether it has a barrier or another collective
 * @param listens whether it may see what another thread does, or fails to do
 * @param checks whether it has a check
 * @param loops whether it has a loop
 * @param tiles whether it works on tiles, where each operation stands for hundreds
 */
record CodeSummary(
    double operations,
    double fallible,
    boolean waits,
    boolean listens,
    boolean checks,
    boolean loops,
    boolean tiles) {
  private static final CodeSummary NOTHING =
      new CodeSummary(0, 0, false, false, false, false, false);

  /** A loop this large spends little of its time on checks, and much of nvcc's. */
  private static final int MOST_OPERATIONS = 5000;

  /** {@code callees} has those of all functions that the code calls. */
  static CodeSummary of(List<Stmt> code, Map<MethodRef, CodeSummary> callees) {
    double operations = 0;
    double fallible = 0;
    boolean waits = false;
    boolean listens = false;
    boolean checks = false;
    boolean tiles = false;
    Nodes nodes = Nodes.in(code);
    boolean loops = !nodes.ofKind(Stmt.Loop.class).isEmpty();
    for (Expr.Apply apply : nodes.applications()) {
      CodeSummary inner = Program.callee(apply.op()).map(callees::get).orElse(NOTHING);
      listens |= inner.listens || listens(apply);
      loops |= inner.loops;
      tiles |= inner.tiles || apply.type() instanceof Type.Tile;
      checks |= inner.checks || apply.checked();
      operations += 1 + inner.operations;
      fallible += inner.fallible + (apply.has(Trait.CAN_FAULT) ? 1 : 0);
      waits |= inner.waits || apply.has(Trait.WAITS);
    }
    return new CodeSummary(operations, fallible, waits, listens, checks, loops, tiles);
  }

  /** A recursion counts as a loop with checks. */
  static CodeSummary ofRecursive(Program program, MethodRef function) {
    List<Stmt> reached =
        program.reachedFrom(function, false).stream()
            .flatMap(ref -> program.function(ref).body().stream())
            .toList();
    CodeSummary once = of(reached, Map.of());
    return new CodeSummary(
        once.operations, once.fallible, once.waits, once.listens, true, true, once.tiles);
  }

  static boolean listens(Expr.Apply apply) {
    return apply.has(Trait.WAITS) || apply.has(Trait.ATOMIC) || apply.has(Trait.ACQUIRES);
  }

  boolean isTooLargeToVersion() {
    return tiles || operations > MOST_OPERATIONS;
  }
}
