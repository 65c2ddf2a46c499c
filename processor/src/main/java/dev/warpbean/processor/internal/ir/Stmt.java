package dev.warpbean.processor.internal.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement. Jumps name their target. */
public sealed interface Stmt {
  Pos pos();

  record Declare(Var variable, Type type, @Nullable Expr value, Pos pos) implements Stmt {}

  record Assign(Var variable, Expr value, Pos pos) implements Stmt {}

  record Evaluate(Expr value, Pos pos) implements Stmt {}

  record If(Expr condition, List<Stmt> whenTrue, List<Stmt> whenFalse, Pos pos) implements Stmt {
    public If(Expr condition, Stmt whenTrue) {
      this(condition, List.of(whenTrue), List.of(), whenTrue.pos());
    }
  }

  /**
   * Every kind of loop. {@code update} runs after the body and after a {@code continue}.
   *
   * @param unroll the {@code Unroll} hint, or {@link #NO_HINT}
   */
  record Loop(
      Var label,
      Expr condition,
      boolean testFirst,
      List<Stmt> body,
      List<Stmt> update,
      int unroll,
      Pos pos)
      implements Stmt {
    public static final int NO_HINT = -1;

    public Loop with(Expr newCondition, List<Stmt> newBody, List<Stmt> newUpdate) {
      return new Loop(label, newCondition, testFirst, newBody, newUpdate, unroll, pos);
    }

    public Loop unrolled(int copies) {
      return new Loop(label, condition, testFirst, body, update, copies, pos);
    }
  }

  /** Control falls from one case into the next. */
  record Switch(Var label, Expr selector, List<Case> cases, Pos pos) implements Stmt {}

  /** With no values it is the default. */
  record Case(List<Expr.Const> values, List<Stmt> body) {}

  record Block(@Nullable Var label, List<Stmt> body, Pos pos) implements Stmt {}

  record Break(Var label, Pos pos) implements Stmt {}

  record Continue(Var label, Pos pos) implements Stmt {}

  record Return(@Nullable Expr value, Pos pos) implements Stmt {}

  /** Does an operation that takes and gives nothing. */
  static Stmt of(Op op, Pos pos) {
    return new Evaluate(Expr.apply(op, Type.Primitive.VOID, pos), pos);
  }

  /** Returns {@code value}, or only evaluates it if {@code result} is void. */
  static List<Stmt> returning(Expr value, Type result, Pos pos) {
    return result == Type.Primitive.VOID
        ? List.of(new Evaluate(value, pos), new Return(null, pos))
        : List.of(new Return(Expr.convert(value, result, pos), pos));
  }
}
