package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The instance methods that the JDK gives to boxes and enums. */
final class ValueMethods {
  private static final Map<String, String> FUNCTIONS =
      Map.of(
          "compareTo",
          "wb::compare($0, $1)",
          "equals",
          "wb::same_value($0, $1)",
          "hashCode",
          "wb::hash_code($0)",
          "isNaN",
          "wb::is_nan($0)",
          "isInfinite",
          "wb::is_infinite($0)");

  private ValueMethods() {}

  static Optional<Expr> find(MethodRef method, Expr.Apply call) {
    Expr receiver = call.operand(0);
    Pos pos = call.pos();
    if (!method.owner().startsWith("java.lang.") && !isEquals(method)) {
      return Optional.empty();
    } else if (isEquals(method) && !receiver.type().equals(call.operand(1).type())) {
      return Optional.of(
          new Expr.Sequence(
              call.operands().stream()
                  .<Stmt>map(operand -> new Stmt.Evaluate(operand, pos))
                  .toList(),
              Expr.FALSE));
    } else if (receiver.type() instanceof Type.Primitive) {
      if (method.name().endsWith("Value")) {
        return Optional.of(Expr.convert(receiver, call.type(), pos));
      }
      return Optional.ofNullable(FUNCTIONS.get(method.name()))
          .map(
              code ->
                  new Expr.Apply(
                      Op.Intrinsic.pure(method, code, List.of("warpbean/bits.cuh")),
                      call.operands(),
                      call.type(),
                      pos));
    } else if (receiver.type() instanceof Type.Enumeration) {
      List<Expr> ordinals =
          call.operands().stream()
              .map(operand -> Expr.convert(operand, Type.Primitive.INT, pos))
              .toList();
      return switch (method.name()) {
        case "ordinal" -> Optional.of(ordinals.get(0));
        case "compareTo" ->
            Optional.of(new Expr.Apply(Op.Binary.SUBTRACT, ordinals, Type.Primitive.INT, pos));
        case "equals" ->
            Optional.of(
                new Expr.Apply(Op.Binary.EQUAL, call.operands(), Type.Primitive.BOOLEAN, pos));
        default -> Optional.empty();
      };
    }
    return Optional.empty();
  }

  private static boolean isEquals(MethodRef method) {
    return method.name().equals("equals") && method.descriptor().equals("(Ljava/lang/Object;)");
  }
}
