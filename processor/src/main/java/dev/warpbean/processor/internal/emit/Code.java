package dev.warpbean.processor.internal.emit;

import java.util.List;
import java.util.stream.Collectors;

/** A C++ expression, and how tightly its outermost operator binds. */
record Code(String text, Binding binding) {
  /** Loosest first. Shifts are calls, and bitwise operators always get parentheses. */
  enum Binding {
    CONDITIONAL,
    OR,
    AND,
    BITWISE,
    COMPARISON,
    SUM,
    PRODUCT,
    PREFIX,
    PRIMARY
  }

  static Code primary(String text) {
    return new Code(text, Binding.PRIMARY);
  }

  static Code call(String function, List<Code> arguments) {
    return primary(function + "(" + list(arguments) + ")");
  }

  static String list(List<Code> items) {
    return items.stream().map(Code::text).collect(Collectors.joining(", "));
  }

  static Code prefix(String operator, Code operand) {
    return new Code(
        operator + operand.within(operator.equals("-") ? Binding.PRIMARY : Binding.PREFIX),
        Binding.PREFIX);
  }

  static Code infix(Code left, String operator, Code right, Binding binding) {
    Binding tighter =
        switch (binding) {
          case OR -> Binding.AND;
          case AND -> Binding.COMPARISON;
          case COMPARISON -> Binding.SUM;
          case SUM -> Binding.PRODUCT;
          default -> Binding.PREFIX;
        };
    boolean chains = binding != Binding.BITWISE && binding != Binding.COMPARISON;
    return new Code(
        left.within(chains ? binding : tighter) + " " + operator + " " + right.within(tighter),
        binding);
  }

  /** In parentheses if it binds less tightly than {@code needed}. */
  String within(Binding needed) {
    return binding.compareTo(needed) < 0 ? "(" + text + ")" : text;
  }
}
