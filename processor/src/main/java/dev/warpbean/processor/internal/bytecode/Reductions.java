package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Joins blocks back into the expressions that javac took apart: {@code &&}, {@code ||} and {@code
 * ?:}.
 */
final class Reductions {
  private final MethodTranslation in;
  private final Map<BasicBlock, List<BasicBlock>> predecessors;
  private final Inlining inlining;

  private Reductions(MethodTranslation in, List<BasicBlock> blocks) {
    this.in = in;
    this.predecessors = FlowGraph.predecessors(blocks);
    this.inlining = new Inlining(in, blocks);
  }

  static void apply(MethodTranslation in, FlowGraph graph) {
    for (boolean changed = true; changed; ) {
      graph
          .blocks()
          .forEach(block -> block.next = block.next.stream().map(Reductions::pastJumps).toList());
      List<BasicBlock> blocks = graph.blocks();
      // Within a round a block only loses ways in, so what this counts stays on the safe side.
      Reductions round = new Reductions(in, blocks);
      changed = false;
      for (int i = blocks.size() - 1; i >= 0; i--) {
        while (round.reduce(blocks.get(i))) {
          changed = true;
        }
      }
    }
    graph.blocks().forEach(block -> EnumMembers.switchOnOrdinal(block, in));
  }

  private static BasicBlock pastJumps(BasicBlock start) {
    Set<BasicBlock> seen = new HashSet<>();
    BasicBlock block = start;
    while (block.statements.isEmpty()
        && block.test == null
        && block.next.size() == 1
        && seen.add(block)) {
      block = block.next.get(0);
    }
    return block;
  }

  private boolean reduce(BasicBlock block) {
    if (inlining.apply(block)) {
      return true;
    } else if (block.test != null && Set.copyOf(block.next).size() == 1) {
      block.statements.add(new Stmt.Evaluate(block.test, block.pos));
      goTo(block, block.next.get(0));
      return true;
    } else if (block.test == null
        && block.next.size() == 1
        && followsOnly(block.next.get(0), block)) {
      block.statements.addAll(block.next.get(0).statements);
      block.endAs(block.next.get(0));
      return true;
    }
    return block.branches() && (shortCircuit(block, 0) || shortCircuit(block, 1) || choice(block));
  }

  private boolean shortCircuit(BasicBlock block, int way) {
    BasicBlock second = block.next.get(way);
    BasicBlock other = block.next.get(1 - way);
    if (!isOnlyTest(second, block) || !second.next.contains(other)) {
      return false;
    }
    Expr first = requireNonNull(block.test);
    Pos pos = block.pos;
    Expr decided = second.next.get(0).equals(other) ? Expr.TRUE : Expr.FALSE;
    block.endAs(second);
    block.test =
        way == 0
            ? Conditions.choose(first, requireNonNull(second.test), decided, pos)
            : Conditions.choose(first, decided, requireNonNull(second.test), pos);
    block.pos = pos;
    return true;
  }

  private boolean choice(BasicBlock block) {
    BasicBlock one = block.next.get(0);
    BasicBlock other = block.next.get(1);
    Expr condition = requireNonNull(block.test);
    if (!one.next.equals(other.next) || !followsOnly(one, block) || !followsOnly(other, block)) {
      return false;
    } else if (isOnlyTest(one, block) && isOnlyTest(other, block)) {
      block.endAs(one);
      block.test =
          Conditions.choose(
              condition, requireNonNull(one.test), requireNonNull(other.test), block.pos);
      return true;
    }
    Stmt.Assign first = onlyAssignment(one);
    Stmt.Assign second = onlyAssignment(other);
    if (first == null || second == null || !first.variable().equals(second.variable())) {
      return false;
    }
    Type type = requireNonNull(in.variables.get(first.variable()));
    block.statements.add(
        new Stmt.Assign(
            first.variable(),
            new Expr.Conditional(condition, first.value(), second.value(), type, block.pos),
            block.pos));
    goTo(block, one.next.get(0));
    return true;
  }

  private Stmt.@Nullable Assign onlyAssignment(BasicBlock block) {
    return block.test == null
            && block.next.size() == 1
            && block.statements.size() == 1
            && block.statements.get(0) instanceof Stmt.Assign assign
            && in.temporaries.contains(assign.variable())
        ? assign
        : null;
  }

  private boolean isOnlyTest(BasicBlock later, BasicBlock before) {
    return later.statements.isEmpty() && later.branches() && followsOnly(later, before);
  }

  private boolean followsOnly(BasicBlock later, BasicBlock before) {
    return !later.equals(before) && requireNonNull(predecessors.get(later)).size() == 1;
  }

  private static void goTo(BasicBlock block, BasicBlock next) {
    block.test = null;
    block.keys = List.of();
    block.next = List.of(next);
  }
}
