package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.builtins.JdkMethods;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Upgrades a function from format 1, which held the C++ of Warpbean's intrinsics and of the JDK's
 * methods, and before each call the checks of its preconditions. Only the method's name is kept, so
 * that it gets today's code and today's checks.
 */
final class Format1 extends Rewriter {
  /** No method of these that format 1 could hold gives a boolean. */
  private static final Set<String> WITH_PRECONDITIONS =
      Set.of("java.lang.Math", "java.lang.Integer", "java.lang.Long");

  private Format1() {}

  static Function upgrade(Function function, Declarations declarations) {
    return fromTheJvm(function, declarations).orElseGet(() -> new Format1().function(function));
  }

  /** It also held a field's initialiser, which need not give the value that the JVM has. */
  private static Optional<Function> fromTheJvm(Function stored, Declarations declarations) {
    List<Op> steps = Nodes.in(stored.body()).applications().stream().map(Expr.Apply::op).toList();
    if (!stored.ref().descriptor().equals(MethodRef.FIELD)
        || steps.stream().allMatch(FieldReads::isArithmetic)) {
      return Optional.empty();
    }
    List<Integer> sizes = steps.get(0) instanceof Op.Table table ? table.sizes() : List.of();
    return declarations
        .field(stored.ref())
        .flatMap(field -> new FieldReads(declarations).fromOutside(field, sizes, stored.pos()));
  }

  @Override
  public List<Stmt> body(List<Stmt> body) {
    return super.body(body.stream().filter(stmt -> !checksPrecondition(stmt)).toList());
  }

  @Override
  public Expr expr(Expr stored) {
    Expr expr = super.expr(stored);
    if (expr instanceof Expr.Lambda lambda) {
      return new Expr.Lambda(function(lambda.body()), lambda.captures(), lambda.type());
    } else if (expr instanceof Expr.Apply apply
        && apply.op() instanceof Op.Intrinsic intrinsic
        && (Declarations.isOwn(intrinsic.source().owner()) || JdkMethods.has(intrinsic.source()))) {
      return apply.withOp(
          new Op.Builtin(testsChildShape(intrinsic) ? Builtins.VALID_CHILD : intrinsic.source()));
    }
    return expr;
  }

  /** None of the intrinsics of that time was both pure and boolean. */
  private static boolean checksPrecondition(Stmt stmt) {
    return stmt instanceof Stmt.If branch
        && branch.condition() instanceof Expr.Apply not
        && not.op() == Op.Unary.NOT
        && not.operand(0) instanceof Expr.Apply holds
        && holds.op() instanceof Op.Intrinsic test
        && test.effect() == Op.Effect.NONE
        && !testsChildShape(test)
        && (Declarations.isOwn(test.source().owner())
            || WITH_PRECONDITIONS.contains(test.source().owner()));
  }

  /** That test stood under the name of the launch itself, and is still the front end's to make. */
  private static boolean testsChildShape(Op.Intrinsic intrinsic) {
    return intrinsic.source().owner().equals(Builtins.VALID_CHILD.owner())
        && intrinsic.source().name().equals("run");
  }
}
