package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the stack from block to block. Where different values meet, a temporary holds them. */
final class StackFlow {
  private final MethodTranslation in;
  private final Map<BasicBlock, List<Expr>> atStart = new HashMap<>();
  private final Map<BasicBlock, List<Expr>> atEnd = new HashMap<>();

  private StackFlow(MethodTranslation in) {
    this.in = in;
  }

  static void translate(MethodTranslation in, FlowGraph graph, Locals locals) {
    StackFlow flow = new StackFlow(in);
    List<BasicBlock> blocks = graph.blocks();
    Map<BasicBlock, List<BasicBlock>> predecessors = FlowGraph.predecessors(blocks);
    for (BasicBlock block : blocks) {
      List<Expr> start =
          flow.merged(
              block,
              requireNonNull(predecessors.get(block)).stream()
                  .filter(flow.atEnd::containsKey)
                  .toList());
      flow.atStart.put(block, start);
      List<Expr> end = new Instructions(in, locals, block, start).translate();
      flow.atEnd.put(block, end);
      if (block.next.stream().anyMatch(next -> !end.equals(flow.atStart.getOrDefault(next, end)))) {
        throw new UnusableCode(
            Problem.UNSUPPORTED,
            "A loop in " + in.method.ref().label() + " that keeps its values on the JVM's stack");
      }
    }
  }

  private List<Expr> merged(BasicBlock block, List<BasicBlock> before) {
    List<Expr> stack =
        new ArrayList<>(before.isEmpty() ? List.of() : requireNonNull(atEnd.get(before.get(0))));
    for (int i = 0; i < stack.size(); i++) {
      int place = i;
      List<Expr> values =
          before.stream().map(each -> requireNonNull(atEnd.get(each)).get(place)).toList();
      if (!values.stream().allMatch(stack.get(place)::equals)) {
        Expr.Read chosen = in.newTemporary(in.onStack(block.first, place));
        for (int way = 0; way < before.size(); way++) {
          Pos pos = before.get(way).pos;
          before
              .get(way)
              .statements
              .add(
                  new Stmt.Assign(
                      chosen.variable(), OperandStack.plain(values.get(way), pos), pos));
        }
        stack.set(place, chosen);
      }
    }
    return stack;
  }
}
