package dev.warpbean.processor.internal.emit;

import dev.warpbean.processor.internal.ir.Check;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Template;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the placeholders of bound C++. */
final class BoundCodeWriter {
  private static final Pattern NAME = Pattern.compile("[\\w:.]+");
  private static final Pattern BEFORE_ARGUMENT = Pattern.compile("[(,]\\s*\\z");
  private static final Pattern AFTER_ARGUMENT = Pattern.compile("\\s*[,)]");

  private final Unit unit;
  private final Function function;

  BoundCodeWriter(Unit unit, Function function) {
    this.unit = unit;
    this.function = function;
  }

  Code write(Op.Intrinsic op, Expr.Apply apply, List<Code> operands) {
    unit.includes.addAll(op.includes());
    if (op.code().contains("\n") || op.code().contains("//") || Template.isStatements(op.code())) {
      return asFunction(op, apply, operands);
    }
    String text = fill(op, apply, operands);
    boolean simple =
        NAME.matcher(text).matches() || Template.evaluatesLikeCall(op.code(), operands.size());
    Code code = new Code(text, simple ? Code.Binding.PRIMARY : Code.Binding.CONDITIONAL);
    // CUDA's own functions return unsigned values, and ints for truth.
    boolean typed = simple && text.startsWith("wb::");
    return apply.type() instanceof Type.Primitive type && type != Type.Primitive.VOID && !typed
        ? ArithmeticWriter.plainCast(type, code)
        : code;
  }

  private Code asFunction(Op.Intrinsic op, Expr.Apply apply, List<Code> operands) {
    boolean usesThread = apply.checked() || op.has(Trait.USES_THREAD);
    boolean takesCall = apply.checked() && unit.takesCall(function.ref());
    List<Type> types = apply.operands().stream().map(Expr::type).toList();
    // A checked one has its call's line built in.
    Object key =
        List.of(
            op, types, apply.type(), apply.checked() ? List.of(function.ref(), apply.pos()) : "");
    String name =
        unit.global(
            key,
            op.source().name(),
            own -> {
              List<String> templates = new ArrayList<>();
              List<String> parameters =
                  new ArrayList<>(usesThread ? List.of("wb::Thread& thread") : List.of());
              parameters.addAll(takesCall ? List.of("int " + Unit.CALL) : List.of());
              List<Code> names = new ArrayList<>();
              for (Expr operand : apply.operands()) {
                String parameter = "wb_" + names.size();
                boolean callback =
                    operand instanceof Expr.Apply inner && inner.op() instanceof Op.Callback;
                if (callback) {
                  templates.add("class " + parameter + "_t");
                }
                parameters.add(
                    (callback ? parameter + "_t" : unit.types.name(operand.type()))
                        + " "
                        + parameter);
                names.add(Code.primary(parameter));
              }
              String body = fill(op, apply, names);
              return (templates.isEmpty()
                      ? ""
                      : "template <" + String.join(", ", templates) + ">\n")
                  + "static __device__ "
                  + unit.types.name(apply.type())
                  + " "
                  + own
                  + "("
                  + String.join(", ", parameters)
                  + ") {\n"
                  + (Template.isStatements(op.code()) ? body : "return " + body + "\n;").indent(2)
                  + "}";
            });
    List<Code> arguments =
        new ArrayList<>(usesThread ? List.of(Code.primary("thread")) : List.of());
    arguments.addAll(takesCall ? List.of(Code.primary(Unit.CALL)) : List.of());
    arguments.addAll(operands);
    return Code.call(name, arguments);
  }

  private String fill(Op.Intrinsic op, Expr.Apply apply, List<Code> operands) {
    String code = op.code();
    return Template.PLACEHOLDER
        .matcher(code)
        .replaceAll(
            match -> {
              String text;
              if (match.group(1) != null) {
                int array = Integer.parseInt(match.group(1));
                Type type = apply.operand(array).type();
                Code index = operands.get(Integer.parseInt(match.group(2)));
                text =
                    (Template.isRun(match)
                            ? run(apply, type, operands.get(array), index)
                            : element(apply, type, operands.get(array), index))
                        .text();
              } else if (match.group(3) != null) {
                boolean alone =
                    BEFORE_ARGUMENT.matcher(code).region(0, match.start()).find()
                        && AFTER_ARGUMENT
                            .matcher(code)
                            .region(match.end(), code.length())
                            .lookingAt();
                text =
                    operands
                        .get(Integer.parseInt(match.group(3)))
                        .within(alone ? Code.Binding.CONDITIONAL : Code.Binding.PRIMARY);
              } else {
                text =
                    switch (match.group(4)) {
                      case "scratch" -> unit.shared(apply) + ".data";
                      case "result" -> unit.types.name(apply.type());
                      default -> match.group(4);
                    };
              }
              return Matcher.quoteReplacement(text);
            });
  }

  /** An array's element, as something that can also be assigned. */
  Code element(Expr.Apply access, Type arrayType, Code array, Code index) {
    if (!access.checked()) {
      return Code.primary(array.within(Code.Binding.PRIMARY) + "[" + index.text() + "]");
    }
    return Code.call(
        access.check() == Check.IMMEDIATE ? "thread.at_or_stop" : "thread.at",
        List.of(array, index, site(access, arrayType)));
  }

  private Code run(Expr.Apply access, Type arrayType, Code array, Code index) {
    unit.includes.add("warpbean/vectors.cuh");
    return Code.call(
        "wb::run",
        access.checked()
            ? List.of(array, index, Code.primary("thread"), site(access, arrayType))
            : List.of(array, index));
  }

  private Code site(Expr.Apply access, Type arrayType) {
    return unit.site(unit.sites.index(arrayType, function.ref(), access.pos()), function.ref());
  }
}
