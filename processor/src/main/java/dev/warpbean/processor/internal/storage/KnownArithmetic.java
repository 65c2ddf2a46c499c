package dev.warpbean.processor.internal.storage;

import dev.warpbean.processor.internal.builtins.JdkMethods;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Type;
import java.util.Collections;
import java.util.List;

/** Works out operators and the JDK's functions on what is known of their operands. */
final class KnownArithmetic {
  private KnownArithmetic() {}

  static Known of(Expr.Apply apply, List<Known> operands) {
    Op op = apply.op();
    MethodRef method =
        op instanceof Op.Builtin builtin
            ? builtin.method()
            : op instanceof Op.Intrinsic intrinsic ? intrinsic.source() : MethodRef.GENERATED;
    if (operands.stream().allMatch(Known.Exactly.class::isInstance)) {
      List<Expr> constants =
          operands.stream().<Expr>map(each -> ((Known.Exactly) each).value()).toList();
      return (JdkMethods.has(method)
              ? JdkMethods.evaluate(method, constants, apply.type())
              : Constants.fold(apply.withOperands(constants)))
          .<Known>map(Known.Exactly::new)
          .orElse(Known.Extreme.ANY);
    }
    List<Integer> bounds = operands.stream().flatMap(each -> each.bound().stream()).toList();
    boolean signed = operands.stream().anyMatch(Known::mayBeNegative);
    if (apply.type() != Type.Primitive.INT || bounds.isEmpty()) {
      return Known.Extreme.ANY;
    } else if (JdkMethods.has(method) && method.name().equals("min")) {
      return new Known.AtMost(Collections.min(bounds), signed);
    }
    // These keep the order of their bounds.
    boolean rises =
        op == Op.Binary.ADD
            || (op == Op.Binary.MULTIPLY && !operands.stream().allMatch(Known::mayBeNegative))
            || ((op == Op.Binary.SUBTRACT || op == Op.Binary.DIVIDE)
                && operands.get(1) instanceof Known.Exactly);
    if (!rises || bounds.size() < 2 || Collections.min(bounds) < 0) {
      return Known.Extreme.ANY;
    }
    return Constants.integer(
            apply.withOperands(List.of(Expr.of(bounds.get(0)), Expr.of(bounds.get(1)))))
        .filter(most -> most >= 0)
        .<Known>map(most -> new Known.AtMost(most.intValue(), signed || op == Op.Binary.SUBTRACT))
        .orElse(Known.Extreme.ANY);
  }
}
