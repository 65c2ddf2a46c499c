package dev.warpbean.processor.internal.emit;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;

/**
 * Writes operators and casts: as C++'s own where they agree with Java's, and otherwise as calls.
 */
final class ArithmeticWriter {
  private final Unit unit;
  private final Function function;

  ArithmeticWriter(Unit unit, Function function) {
    this.unit = unit;
    this.function = function;
  }

  Code unary(Op.Unary op, Type type, Code operand) {
    return switch (op) {
      case NEGATE ->
          ((Type.Primitive) type).isFloating()
              ? Code.prefix("-", operand)
              : support("neg", operand);
      case NOT -> Code.prefix("!", operand);
      case COMPLEMENT -> Code.prefix("~", operand);
    };
  }

  static Code exact(Op.Binary op, Code left, Code right) {
    boolean sum = op == Op.Binary.ADD || op == Op.Binary.SUBTRACT;
    return Code.infix(left, operator(op), right, sum ? Code.Binding.SUM : Code.Binding.PRODUCT);
  }

  static String operator(Op.Binary op) {
    return switch (op) {
      case ADD -> "+";
      case SUBTRACT -> "-";
      case MULTIPLY -> "*";
      case DIVIDE -> "/";
      case REMAINDER -> "%";
      default -> throw new IllegalArgumentException(op + " is never exact");
    };
  }

  Code binary(Op.Binary op, Expr.Apply apply, Code left, Code right) {
    boolean floating = apply.type() instanceof Type.Primitive type && type.isFloating();
    boolean strict = requireNonNull(function.mode()).arithmetic() == Mode.Arithmetic.STRICT;
    return switch (op) {
      case ADD ->
          floating ? Code.infix(left, "+", right, Code.Binding.SUM) : support("add", left, right);
      case SUBTRACT ->
          floating ? Code.infix(left, "-", right, Code.Binding.SUM) : support("sub", left, right);
      case MULTIPLY ->
          floating && !strict
              ? Code.infix(left, "*", right, Code.Binding.PRODUCT)
              : support("mul", left, right);
      case DIVIDE ->
          floating
              ? floatingQuotient(apply.type(), left, right)
              : integerDivision(apply, "div", "/", left, right);
      case REMAINDER ->
          floating ? support("rem", left, right) : integerDivision(apply, "rem", "%", left, right);
      case SHIFT_LEFT -> support("shl", left, right);
      case SHIFT_RIGHT -> support("shr", left, right);
      case SHIFT_RIGHT_UNSIGNED -> support("ushr", left, right);
      case AND -> bitwise(apply.type(), left, "&", right);
      case OR -> bitwise(apply.type(), left, "|", right);
      case XOR -> bitwise(apply.type(), left, "^", right);
      case EQUAL -> Code.infix(left, "==", right, Code.Binding.COMPARISON);
      case NOT_EQUAL -> Code.infix(left, "!=", right, Code.Binding.COMPARISON);
      case LESS -> Code.infix(left, "<", right, Code.Binding.COMPARISON);
      case LESS_OR_EQUAL -> Code.infix(left, "<=", right, Code.Binding.COMPARISON);
      case GREATER -> Code.infix(left, ">", right, Code.Binding.COMPARISON);
      case GREATER_OR_EQUAL -> Code.infix(left, ">=", right, Code.Binding.COMPARISON);
    };
  }

  Code cast(Type from, Type.Primitive to, Code operand) {
    if (from instanceof Type.Primitive source && source.isFloating() && !to.isFloating()) {
      Code whole = support(to == Type.Primitive.LONG ? "to_long" : "to_int", operand);
      return to.promoted() == to ? whole : plainCast(to, whole);
    }
    return plainCast(to, operand);
  }

  static Code plainCast(Type.Primitive to, Code operand) {
    return Code.prefix("(" + CppTypes.name(to) + ") ", operand);
  }

  private Code floatingQuotient(Type type, Code left, Code right) {
    Mode.Arithmetic arithmetic = requireNonNull(function.mode()).arithmetic();
    if (arithmetic == Mode.Arithmetic.STRICT) {
      return support("div", left, right);
    }
    return type == Type.Primitive.FLOAT && arithmetic == Mode.Arithmetic.FAST
        ? support("approximate_div", left, right)
        : Code.infix(left, "/", right, Code.Binding.PRODUCT);
  }

  private Code integerDivision(
      Expr.Apply apply, String name, String operator, Code left, Code right) {
    if (apply.checked()) {
      return support(
          name,
          left,
          right,
          Code.primary("thread"),
          unit.site(unit.sites.division(function.ref(), apply.pos()), function.ref()));
    }
    boolean harmless =
        Constants.integer(apply.operand(1))
            .filter(divisor -> divisor != 0 && divisor != -1)
            .isPresent();
    return harmless
        ? Code.infix(left, operator, right, Code.Binding.PRODUCT)
        : support(name, left, right);
  }

  /** On bools C++ gives an int, which could pick the wrong overload. */
  private static Code bitwise(Type type, Code left, String operator, Code right) {
    Code code = Code.infix(left, operator, right, Code.Binding.BITWISE);
    return type == Type.Primitive.BOOLEAN ? plainCast(Type.Primitive.BOOLEAN, code) : code;
  }

  private Code support(String name, Code... operands) {
    unit.includes.add("warpbean/arithmetic.cuh");
    return Code.call("wb::" + name, List.of(operands));
  }
}
