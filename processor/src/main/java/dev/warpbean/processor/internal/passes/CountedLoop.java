package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A loop that an int counter ends, whatever else happens in it.
 *
 * @param step the counter's only assignment, which runs on every pass
 * @param trips an upper bound on the passes
 */
record CountedLoop(Stmt.Assign step, long stride, long trips) {
  private static final long ANY_INT_RANGE = 1L << 32;

  /** {@code before} is the statement before the loop, which may give the counter's first value. */
  static Optional<CountedLoop> of(Stmt.Loop loop, @Nullable Stmt before) {
    if (!loop.testFirst()) {
      return Optional.empty();
    }
    Nodes inside = Nodes.in(List.of(loop));
    return conjuncts(loop.condition()).stream()
        .flatMap(test -> countedBy(test, loop, inside, before).stream())
        .findFirst();
  }

  /** A counter that is tested before each step of 1 cannot wrap, so C++ may be told so. */
  static Function dropWrapping(Function function) {
    IdentityHashMap<Stmt, Op.Unary> steps = new IdentityHashMap<>();
    for (Stmt.Loop loop : Nodes.in(function.body()).ofKind(Stmt.Loop.class)) {
      of(loop, null)
          .filter(counted -> Math.abs(counted.stride) == 1)
          .ifPresent(
              counted ->
                  steps.put(
                      counted.step, counted.stride > 0 ? Op.Unary.INCREMENT : Op.Unary.DECREMENT));
    }
    return new Rewriter() {
      @Override
      public Stmt stmt(Stmt stmt) {
        if (stmt instanceof Stmt.Assign step && steps.containsKey(step)) {
          return new Stmt.Assign(
              step.variable(),
              Expr.apply(
                  steps.get(step),
                  Type.Primitive.INT,
                  step.pos(),
                  new Expr.Read(step.variable(), Type.Primitive.INT)),
              step.pos());
        }
        return super.stmt(stmt);
      }
    }.function(function);
  }

  private static List<Expr> conjuncts(Expr condition) {
    if (condition instanceof Expr.Conditional both && both.whenFalse().equals(Expr.FALSE)) {
      return List.of(both.condition(), both.whenTrue()).stream()
          .flatMap(part -> conjuncts(part).stream())
          .toList();
    }
    return List.of(condition);
  }

  private static Optional<CountedLoop> countedBy(
      Expr condition, Stmt.Loop loop, Nodes inside, @Nullable Stmt before) {
    if (!(condition instanceof Expr.Apply test
        && test.op() instanceof Op.Binary op
        && test.operand(0) instanceof Expr.Read counter
        && counter.type() == Type.Primitive.INT)) {
      return Optional.empty();
    }
    List<Stmt.Assign> steps =
        inside.ofKind(Stmt.Assign.class).stream()
            .filter(assign -> assign.variable().equals(counter.variable()))
            .toList();
    if (steps.size() != 1 || !runsOnEveryPass(steps.get(0), loop, inside)) {
      return Optional.empty();
    }
    long stride = stride(steps.get(0), counter);
    boolean up = op == Op.Binary.LESS || op == Op.Binary.LESS_OR_EQUAL;
    boolean down = op == Op.Binary.GREATER || op == Op.Binary.GREATER_OR_EQUAL;
    if (!(up && stride > 0) && !(down && stride < 0)) {
      return Optional.empty();
    }
    // The furthest value that passes the test, which one more step must not carry past an int.
    long bound =
        Constants.integer(test.operand(1))
            .orElse((long) (up ? Integer.MAX_VALUE : Integer.MIN_VALUE));
    long last = op == Op.Binary.LESS ? bound - 1 : op == Op.Binary.GREATER ? bound + 1 : bound;
    if (last + stride != (int) (last + stride)) {
      return Optional.empty();
    }
    Optional<Long> first =
        before instanceof Stmt.Declare start
                && start.variable().equals(counter.variable())
                && start.value() != null
            ? Constants.integer(start.value())
            : Optional.empty();
    return Optional.of(
        new CountedLoop(
            steps.get(0),
            stride,
            first.map(value -> Math.max(0, (last - value) / stride + 1)).orElse(ANY_INT_RANGE)));
  }

  private static boolean runsOnEveryPass(Stmt.Assign step, Stmt.Loop loop, Nodes inside) {
    boolean skippable =
        inside.ofKind(Stmt.Continue.class).stream()
            .anyMatch(jump -> jump.label().equals(loop.label()));
    return loop.update().contains(step) || (loop.body().contains(step) && !skippable);
  }

  /** 0 unless the step adds a constant to the counter. */
  private static long stride(Stmt.Assign step, Expr.Read counter) {
    if (step.value() instanceof Expr.Apply sum
        && (sum.op() == Op.Binary.ADD || sum.op() == Op.Binary.SUBTRACT)
        && sum.operand(0).equals(counter)) {
      return Constants.integer(sum.operand(1)).orElse(0L) * (sum.op() == Op.Binary.ADD ? 1 : -1);
    }
    return 0;
  }
}
