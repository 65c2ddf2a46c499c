package dev.warpbean.processor.internal.emit;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Type;
import java.math.BigDecimal;
import java.math.MathContext;

/** C++ literals with exactly the type and bits of Java's. */
final class Literals {
  private Literals() {}

  static String of(Type.Primitive type, Expr.Const constant) {
    long bits = constant.bits();
    return switch (type) {
      case VOID -> "void()";
      case BOOLEAN -> bits != 0 ? "true" : "false";
      case BYTE, CHAR, SHORT -> "(" + CppTypes.name(type) + ") " + bits;
      // The most negative value is a minus and a number that does not fit.
      case INT -> bits == Integer.MIN_VALUE ? "(-2147483647 - 1)" : Long.toString(bits);
      case LONG -> bits == Long.MIN_VALUE ? "(-9223372036854775807LL - 1)" : bits + "LL";
      case FLOAT -> floating(Constants.number(constant).doubleValue(), "f");
      case DOUBLE -> floating(Constants.number(constant).doubleValue(), "");
    };
  }

  private static String floating(double value, String suffix) {
    boolean single = !suffix.isEmpty();
    double size = Math.abs(value);
    String sign = Math.copySign(1, value) < 0 ? "-" : "";
    if (Double.isNaN(value)) {
      return "__builtin_nan" + suffix + "(\"0\")";
    } else if (Double.isInfinite(value)) {
      return sign + "__builtin_huge_val" + suffix + "()";
    } else if (size != 0 && size < (single ? Float.MIN_NORMAL : Double.MIN_NORMAL)) {
      return sign + (single ? Float.toHexString((float) size) : Double.toHexString(size)) + suffix;
    }
    return sign + shortest(size, single) + suffix;
  }

  /** {@code toString} picks different digits on different JDKs. */
  private static String shortest(double size, boolean single) {
    for (int digits = 1; ; digits++) {
      BigDecimal decimal = new BigDecimal(size).round(new MathContext(digits)).stripTrailingZeros();
      String text = Math.abs(decimal.scale()) <= 12 ? decimal.toPlainString() : decimal.toString();
      double parsed = Double.parseDouble(text);
      // A compiler may round once or twice on the way to a float.
      if (single ? (float) parsed == size && Float.parseFloat(text) == size : parsed == size) {
        return text.matches("[0-9]+") ? text + ".0" : text;
      }
    }
  }
}
