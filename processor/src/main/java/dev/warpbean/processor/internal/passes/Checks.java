package dev.warpbean.processor.internal.passes;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Check;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;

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
    if (expr instanceof Expr.Apply apply && on && canFault(apply)) {
      // All failed threads would contend for an atomic's element 0, which may also be a lock or a
      // flag.
      return apply.with(apply.has(Trait.ATOMIC) ? Check.IMMEDIATE : Check.DEFERRED);
    }
    return expr;
  }

  private static boolean canFault(Expr.Apply apply) {
    if (apply.op() instanceof Op.Binary op && op.divides()) {
      return !((Type.Primitive) apply.type()).isFloating()
          && Constants.integer(apply.operand(1)).orElse(0L) == 0;
    }
    return apply.has(Trait.CAN_FAULT);
  }
}
