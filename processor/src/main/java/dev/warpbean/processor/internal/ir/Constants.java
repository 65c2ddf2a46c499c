package dev.warpbean.processor.internal.ir;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Evaluates constant expressions, by doing in Java what they say. */
public final class Constants {
  private Constants() {}

  /** From the box that javac gives for a literal or a constant. */
  public static Expr.Const of(Object value, Type.Primitive type, @Nullable String name) {
    Number number =
        value instanceof Boolean flag
            ? Integer.valueOf(flag ? 1 : 0)
            : value instanceof Character letter ? Integer.valueOf(letter) : (Number) value;
    return new Expr.Const(type, bits(number, type), name);
  }

  public static Number number(Expr.Const constant) {
    if (constant.type() == Type.Primitive.FLOAT) {
      return Float.intBitsToFloat((int) constant.bits());
    } else if (constant.type() == Type.Primitive.DOUBLE) {
      return Double.longBitsToDouble(constant.bits());
    }
    return constant.bits();
  }

  /** The value of an integral constant expression. */
  public static Optional<Long> integer(Expr expr) {
    return fold(expr).map(Expr.Const::bits);
  }

  public static Optional<Expr.Const> fold(Expr expr) {
    if (expr instanceof Expr.Const constant) {
      return constant.type() instanceof Type.Primitive
              || constant.type() instanceof Type.Enumeration
          ? Optional.of(constant)
          : Optional.empty();
    } else if (expr instanceof Expr.Conditional choice) {
      return integer(choice.condition())
          .flatMap(bit -> fold(bit != 0 ? choice.whenTrue() : choice.whenFalse()));
    } else if (expr instanceof Expr.Apply apply && apply.type() instanceof Type.Primitive type) {
      return evaluate(apply).map(value -> of(value, type, null));
    }
    return Optional.empty();
  }

  private static Optional<Object> evaluate(Expr.Apply apply) {
    if (apply.op() == Op.Simple.CAST) {
      return fold(apply.operand(0)).map(Constants::number);
    } else if (apply.op() instanceof Op.Unary op) {
      return fold(apply.operand(0)).map(operand -> unary(op, operand));
    } else if (apply.op() instanceof Op.Binary op) {
      return fold(apply.operand(0))
          .flatMap(left -> fold(apply.operand(1)).map(right -> binary(op, left, right)));
    }
    return Optional.empty();
  }

  private static Object unary(Op.Unary op, Expr.Const operand) {
    long bits = operand.bits();
    if (operand.type() instanceof Type.Primitive type && type.isFloating()) {
      return -number(operand).doubleValue();
    }
    return switch (op) {
      case NEGATE -> -bits;
      case NOT -> bits ^ 1;
      case COMPLEMENT -> ~bits;
    };
  }

  private static @Nullable Object binary(Op.Binary op, Expr.Const left, Expr.Const right) {
    if (left.type() instanceof Type.Primitive type && type.isFloating()) {
      // A double holds enough digits that rounding its result to float is the float result.
      return floating(op, number(left).doubleValue(), number(right).doubleValue());
    }
    boolean wide = left.type() == Type.Primitive.LONG;
    long a = left.bits();
    long b = op.isShift() ? right.bits() & (wide ? 63 : 31) : right.bits();
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> b == 0 ? null : a / b;
      case REMAINDER -> b == 0 ? null : a % b;
      case SHIFT_LEFT -> a << b;
      case SHIFT_RIGHT -> a >> b;
      case SHIFT_RIGHT_UNSIGNED -> (wide ? a : a & 0xFFFFFFFFL) >>> b;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      default -> floating(op, Long.compare(a, b), 0);
    };
  }

  private static Object floating(Op.Binary op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
      case EQUAL -> a == b;
      case NOT_EQUAL -> a != b;
      case LESS -> a < b;
      case LESS_OR_EQUAL -> a <= b;
      case GREATER -> a > b;
      case GREATER_OR_EQUAL -> a >= b;
      default -> throw new IllegalArgumentException(op + " takes no floating-point operands");
    };
  }

  private static long bits(Number value, Type.Primitive type) {
    return switch (type) {
      case BYTE -> (byte) value.intValue();
      case CHAR -> (char) value.intValue();
      case SHORT -> (short) value.intValue();
      case VOID, BOOLEAN, INT -> value.intValue();
      case LONG -> value.longValue();
      case FLOAT -> Float.floatToIntBits(value.floatValue());
      case DOUBLE -> Double.doubleToLongBits(value.doubleValue());
    };
  }
}
