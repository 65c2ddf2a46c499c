package dev.warpbean.processor.internal.builtins;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import java.util.Set;

/** The methods of {@code java.util.Objects} that deal with null. */
final class ObjectsMethods {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final Set<String> METHODS =
      Set.of(
          "requireNonNull(" + OBJECT + ")",
          "requireNonNull(" + OBJECT + "Ljava/lang/String;)",
          "requireNonNullElse(" + OBJECT + OBJECT + ")",
          "isNull(" + OBJECT + ")",
          "nonNull(" + OBJECT + ")",
          "equals(" + OBJECT + OBJECT + ")",
          "hashCode(" + OBJECT + ")");

  private ObjectsMethods() {}

  static boolean has(MethodRef ref) {
    return ref.owner().equals("java.util.Objects")
        && METHODS.contains(ref.name() + ref.descriptor());
  }

  static Expr call(MethodRef ref, List<Expr> given, Type result, Temporaries steps, Pos pos) {
    List<Expr> operands = steps.stable(given);
    Expr first = operands.get(0);
    Expr last = operands.get(operands.size() - 1);
    return steps.then(
        switch (ref.name()) {
          case "isNull" -> Expr.isNull(first, pos);
          case "nonNull" -> Expr.not(Expr.isNull(first, pos), pos);
          // Each test is written out, so that an element which was never written is a real null.
          case "equals" ->
              new Expr.Conditional(
                  Expr.isNull(first, pos),
                  Expr.isNull(last, pos),
                  new Expr.Apply(Op.OnReferences.EQUALS, operands, result, pos),
                  result,
                  pos);
          case "hashCode" ->
              new Expr.Conditional(
                  Expr.isNull(first, pos),
                  Expr.of(0),
                  new Expr.Apply(Op.OnReferences.HASH, operands, result, pos),
                  result,
                  pos);
          case "requireNonNullElse" ->
              new Expr.Conditional(
                  Expr.isNull(first, pos),
                  required(last, Expr.text("defaultObj"), result, pos),
                  nonNull(first, result, pos),
                  result,
                  pos);
          default -> required(first, operands.size() == 1 ? Expr.NULL : last, result, pos);
        });
  }

  /** Unlike the language's own checks, this one stays with checks off. */
  private static Expr required(Expr value, Expr message, Type result, Pos pos) {
    return new Expr.Sequence(
        List.of(
            new Stmt.If(
                Expr.isNull(value, pos), Stmt.throwing(NullPointerException.class, pos, message))),
        nonNull(value, result, pos));
  }

  private static Expr nonNull(Expr value, Type result, Pos pos) {
    return Expr.apply(Op.OnReferences.NON_NULL, result, pos, value);
  }
}
