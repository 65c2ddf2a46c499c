package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;

/**
 * Ends threads after a fault. A failed check only notes the fault and carries on with a harmless
 * value, since a branch there would cost far more. So a thread must stop before such a value can
 * keep a loop going, or take it to a barrier that the others do not reach.
 */
final class Polls extends Rewriter {
  /** A loop this short may as well finish, and unrolls better with no exit in it. */
  private static final int SHORT_LOOP = 1024;

  private final IntSupplier ids;

  private Polls(IntSupplier ids) {
    this.ids = ids;
  }

  static Program apply(Program program, IntSupplier ids) {
    Set<MethodRef> inFaultingLaunch = new HashSet<>();
    for (MethodRef kernel : program.kernels()) {
      Set<MethodRef> reached = program.reachedFrom(kernel, true);
      if (program.applicationsIn(reached).stream()
          .anyMatch(
              apply ->
                  apply.checked()
                      || (apply.op() instanceof Op.Report report
                          && report.action() == Op.Action.THROW))) {
        inFaultingLaunch.addAll(reached);
      }
    }
    Polls polls = new Polls(ids);
    return program.map(
        function ->
            inFaultingLaunch.contains(function.ref()) ? polls.function(function) : function);
  }

  @Override
  public Expr expr(Expr given) {
    Expr expr = super.expr(given);
    if (expr instanceof Expr.Apply apply
        && apply.op() instanceof Op.Intrinsic intrinsic
        && intrinsic.effect().atLeast(Op.Effect.COLLECTIVE)) {
      Temporaries steps = new Temporaries(ids, apply.pos());
      Expr waits = apply.withOperands(steps.stable(apply.operands()));
      steps.add(statement(Op.Simple.POLL, apply.pos()));
      return steps.then(waits);
    }
    return expr;
  }

  @Override
  public List<Stmt> body(List<Stmt> body) {
    List<Stmt> polled = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      Stmt stmt = stmt(body.get(i));
      polled.add(
          body.get(i) instanceof Stmt.Loop given
              ? guard((Stmt.Loop) stmt, CountedLoop.of(given, i == 0 ? null : body.get(i - 1)))
              : stmt);
    }
    return polled;
  }

  /** Any other loop may be waiting on what a failed thread would have written. */
  private Stmt guard(Stmt.Loop loop, Optional<CountedLoop> counted) {
    if (counted.isPresent() && counted.get().trips() <= SHORT_LOOP) {
      return loop;
    }
    // Where a counted loop has no checks of its own, nvcc moves the poll out of it.
    List<Stmt> body =
        new ArrayList<>(
            List.of(statement(counted.isPresent() ? Op.Simple.POLL : Op.Simple.WATCH, loop.pos())));
    body.addAll(loop.body());
    return loop.with(loop.condition(), body, loop.update());
  }

  private static Stmt statement(Op op, Pos pos) {
    return new Stmt.Evaluate(Expr.apply(op, Type.Primitive.VOID, pos), pos);
  }
}
