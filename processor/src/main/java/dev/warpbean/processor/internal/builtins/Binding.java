package dev.warpbean.processor.internal.builtins;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Template;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;

/** The C++ that a method stands for, and what must hold before it runs. */
public record Binding(Op.Intrinsic op, List<Precondition> preconditions) {
  private static final Set<String> NAMES = Set.of("$", "thread", "scratch", "result");
  private static final Pattern OPERAND = Pattern.compile("\\$(\\$|this\\b|[0-9]{1,3})");

  /** What a method's {@code CudaCode} says. */
  public static Binding of(MethodRef ref, ExecutableElement method, Annotated annotation) {
    int receivers = Declarations.has(method, Modifier.STATIC) ? 0 : 1;
    UnaryOperator<String> code = key -> withReceiverFirst(annotation.text(key).strip(), receivers);
    String requires = code.apply("requires");
    return new Binding(
        Op.Intrinsic.of(
            ref,
            code.apply("value"),
            code.apply("fast"),
            annotation.list("include", String.class),
            annotation.choice("effect", Op.Effect.WRITE),
            annotation.get("scratch", Integer.class, 0)),
        requires.isEmpty()
            ? List.of()
            : List.of(
                new Precondition(
                    requires,
                    IllegalArgumentException.class,
                    List.of(annotation.text("otherwise")))));
  }

  public Binding with(Op.Intrinsic newOp) {
    return new Binding(newOp, preconditions);
  }

  /** Refuses what is wrong with a user's binding. */
  public void validate(List<Expr> operands, Type result, Pos pos) {
    MethodRef ref = op.source();
    check(op.code(), operands, ref, pos);
    check(op.fastCode(), operands, ref, pos);
    preconditions.forEach(each -> check(each.condition(), operands, ref, pos));
    if (op.code().isEmpty()) {
      throw Problem.BAD_BINDING.at(pos, ref.label(), "it is empty");
    } else if (op.includes().stream().anyMatch(header -> !header.matches("[^\"\\p{Cntrl}]+"))) {
      throw Problem.BAD_BINDING.at(
          pos, ref.label(), "a header's name is empty, or has a quote or a line break");
    } else if (op.scratch() < 0
        || (op.scratch() > 0) != Template.mentions(op.code(), "scratch")
        || (op.scratch() > 0 && result == Type.Primitive.VOID)) {
      throw Problem.BAD_BINDING.at(
          pos, ref.label(), "$scratch needs a positive scratch size and a result type");
    }
  }

  private static void check(String code, List<Expr> operands, MethodRef ref, Pos pos) {
    if (Template.operands(code).stream().anyMatch(operand -> operand >= operands.size())) {
      throw Problem.BAD_BINDING.at(
          pos, ref.label(), "it uses an argument that the method does not have");
    }
    Template.PLACEHOLDER
        .matcher(code)
        .results()
        .forEach(
            match -> {
              if (match.group(4) != null && !NAMES.contains(match.group(4))) {
                throw Problem.BAD_BINDING.at(
                    pos, ref.label(), match.group() + " means nothing here");
              } else if (match.group(1) != null
                  && !operands.get(Integer.parseInt(match.group(1))).type().isView()) {
                throw Problem.BAD_BINDING.at(
                    pos, ref.label(), "it indexes something that is not an array or a span");
              } else if (Template.isRun(match)
                  && !(operands.get(Integer.parseInt(match.group(1))).type()
                          instanceof Type.Array array
                      && (array.indexed() instanceof Type.Primitive
                          || Builtins.isNarrowFloat(array.indexed())))) {
                throw Problem.BAD_BINDING.at(
                    pos,
                    ref.label(),
                    match.group() + " needs an array of primitives, Halfs or BFloat16s");
              }
            });
  }

  /** A call with these operands, after the checks of its preconditions. */
  public Expr call(List<Expr> given, Type result, IntSupplier ids, Pos pos) {
    Temporaries steps = new Temporaries(ids, pos);
    List<Expr> operands = preconditions.isEmpty() ? given : steps.stable(given);
    preconditions.forEach(precondition -> steps.add(precondition.check(op, operands, pos)));
    return steps.then(new Expr.Apply(op, operands, result, pos));
  }

  /**
   * The same, for a method that returns one of its operands, as a builder's do. C++ would give a
   * copy, and a chained call would change that.
   */
  public Expr call(List<Expr> given, OptionalInt returned, Type result, IntSupplier ids, Pos pos) {
    if (!(result instanceof Type.Foreign) || !op.has(Trait.CHANGES_OBJECTS) || returned.isEmpty()) {
      return call(given, result, ids, pos);
    }
    Temporaries steps = new Temporaries(ids, pos);
    List<Expr> stable = steps.stable(given);
    steps.add(new Stmt.Evaluate(call(stable, result, ids, pos), pos));
    return steps.then(stable.get(returned.getAsInt()));
  }

  /** In the IR a receiver is operand 0. */
  private static String withReceiverFirst(String code, int receivers) {
    return OPERAND
        .matcher(code)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    switch (match.group(1)) {
                      case "$" -> match.group();
                      case "this" -> receivers == 0 ? match.group() : "$0";
                      default -> "$" + (Integer.parseInt(match.group(1)) + receivers);
                    }));
  }
}
