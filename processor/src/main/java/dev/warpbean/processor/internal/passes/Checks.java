package dev.warpbean.processor.internal.passes;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Check;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Trait;

/** Marks the indexings and divisions that can fault. */
final class Checks extends Rewriter {
  private final boolean on;

  private Checks(boolean on) {
    this.on = on;
  }

  static Function apply(Function function) {
    return new Checks(requireNonNull(function.mode()).checks()).function(function);
  }

  @Override
  public Expr expr(Expr given) {
    Expr expr = super.expr(given);
    if (expr instanceof Expr.Apply apply && on && apply.canFault()) {
      // All failed threads would contend for an atomic's element 0, which may also be a lock or a
      // flag.
      return apply.with(apply.has(Trait.ATOMIC) ? Check.IMMEDIATE : Check.DEFERRED);
    }
    return expr;
  }
}
