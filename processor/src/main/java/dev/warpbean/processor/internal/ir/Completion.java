package dev.warpbean.processor.internal.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says whether control can reach the end of a statement. In doubt, it can. */
public final class Completion {
  private Completion() {}

  public static boolean completes(List<Stmt> body) {
    return body.isEmpty() || completes(body.get(body.size() - 1));
  }

  public static boolean completes(Stmt stmt) {
    if (stmt instanceof Stmt.If branch) {
      return completes(branch.whenTrue()) || completes(branch.whenFalse());
    } else if (stmt instanceof Stmt.Block block) {
      return completes(block.body()) || isLeft(block.label(), block.body());
    } else if (stmt instanceof Stmt.Evaluate evaluate) {
      return !throwsAlways(evaluate.value());
    }
    return !(stmt instanceof Stmt.Return
        || stmt instanceof Stmt.Break
        || stmt instanceof Stmt.Continue);
  }

  /** Whether {@code body} has a {@code break} with that label. */
  public static boolean isLeft(@Nullable Var label, List<Stmt> body) {
    return label != null
        && Nodes.in(body).ofKind(Stmt.Break.class).stream()
            .anyMatch(jump -> jump.label().equals(label));
  }

  private static boolean throwsAlways(Expr value) {
    return value instanceof Expr.Sequence sequence
        ? throwsAlways(sequence.value())
        : value instanceof Expr.Apply apply
            && apply.op() instanceof Op.HostCall call
            && call.action() == Op.Action.THROW;
  }
}
