package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds the ints that are really booleans, and takes out conversions that undo each other. */
final class Booleans extends Rewriter {
  private final Set<Var> flags;

  private Booleans(Set<Var> flags) {
    this.flags = flags;
  }

  static List<Stmt> recover(List<Stmt> body, MethodTranslation in) {
    Nodes nodes = Nodes.in(body);
    List<Stmt.Assign> assignments = nodes.ofKind(Stmt.Assign.class);
    // A variable that is only ever 0 or 1 may as well be a number, unless it is tested or is a
    // test.
    Set<Var> flags = new HashSet<>();
    assignments.stream()
        .filter(assign -> !(assign.value() instanceof Expr.Const))
        .forEach(assign -> flags.add(assign.variable()));
    nodes.applications().stream()
        .filter(Booleans::isEquality)
        .forEach(test -> flags.addAll(Nodes.in(test).read()));
    flags.removeIf(
        variable ->
            in.variables.get(variable) != Type.Primitive.INT || in.captured.contains(variable));
    Booleans booleans = new Booleans(flags);
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Stmt.Assign assign : assignments) {
        changed |=
            flags.contains(assign.variable())
                && truth(booleans.expr(assign.value())).isEmpty()
                && flags.remove(assign.variable());
      }
    }
    flags.forEach(flag -> in.variables.put(flag, Type.Primitive.BOOLEAN));
    return booleans.body(body);
  }

  @Override
  public Stmt stmt(Stmt given) {
    Stmt stmt = super.stmt(given);
    return stmt instanceof Stmt.Assign assign && flags.contains(assign.variable())
        ? new Stmt.Assign(assign.variable(), truth(assign.value()).orElseThrow(), assign.pos())
        : stmt;
  }

  @Override
  public Expr expr(Expr given) {
    Expr expr = super.expr(given);
    if (expr instanceof Expr.Read read && flags.contains(read.variable())) {
      return Arithmetic.widened(
          new Expr.Read(read.variable(), Type.Primitive.BOOLEAN), new Pos("", 0));
    } else if (expr instanceof Expr.Apply test && isEquality(test)) {
      return truth(test.operand(0))
          .flatMap(left -> truth(test.operand(1)).map(right -> comparison(test, left, right)))
          .orElse(test);
    } else if (expr instanceof Expr.Apply cast
        && cast.op() == Op.Simple.CAST
        && cast.operand(0) instanceof Expr.Apply inner
        && inner.op() == Op.Simple.CAST
        && inner.type() == Type.Primitive.INT
        && inner.operand(0).type() instanceof Type.Primitive narrow
        && narrow.promoted() == Type.Primitive.INT) {
      return Expr.convert(inner.operand(0), cast.type(), cast.pos());
    }
    return expr;
  }

  private static boolean isEquality(Expr.Apply apply) {
    return (apply.op() == Op.Binary.EQUAL || apply.op() == Op.Binary.NOT_EQUAL)
        && apply.operand(0).type() == Type.Primitive.INT;
  }

  private static Expr comparison(Expr.Apply test, Expr left, Expr right) {
    if (!(right instanceof Expr.Const)) {
      return test.withOperands(List.of(left, right));
    }
    return right.equals(Expr.TRUE) == (test.op() == Op.Binary.EQUAL)
        ? left
        : Conditions.not(left, test.pos());
  }

  /** Empty unless the int is sure to be 0 or 1. */
  private static Optional<Expr> truth(Expr value) {
    if (value.equals(Expr.of(0)) || value.equals(Expr.of(1))) {
      return Optional.of(value.equals(Expr.of(0)) ? Expr.FALSE : Expr.TRUE);
    } else if (value instanceof Expr.Conditional choice) {
      return truth(choice.whenTrue())
          .flatMap(
              one ->
                  truth(choice.whenFalse())
                      .map(
                          other ->
                              Conditions.choose(choice.condition(), one, other, choice.pos())));
    } else if (value instanceof Expr.Apply apply
        && Set.of(Op.Binary.AND, Op.Binary.OR, Op.Binary.XOR).contains(apply.op())) {
      return truth(apply.operand(0))
          .flatMap(
              left ->
                  truth(apply.operand(1))
                      .map(
                          right ->
                              Expr.apply(
                                  apply.op(), Type.Primitive.BOOLEAN, apply.pos(), left, right)));
    }
    return Optional.empty();
  }
}
