package dev.warpbean.processor.internal.emit;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.UnknownNodeException;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one function's expressions, in which the order of evaluation no longer matters. */
final class ExpressionWriter {
  private static final Code THREAD = Code.primary("thread");

  private final Unit unit;
  private final Function function;
  private final ArithmeticWriter arithmetic;
  private final BoundCodeWriter boundCode;
  private final Map<Var, String> variables = new HashMap<>();

  /** By operation, which the versions of a loop share, since only one of them runs. */
  private final IdentityHashMap<Op, String> localStorage = new IdentityHashMap<>();

  ExpressionWriter(Unit unit, Function function) {
    this.unit = unit;
    this.function = function;
    this.arithmetic = new ArithmeticWriter(unit, function);
    this.boundCode = new BoundCodeWriter(unit, function);
  }

  String declare(Var variable, Type type) {
    String typeName = unit.types.name(type);
    variables.put(variable, unit.names.local(variable.name()));
    return typeName + " " + name(variable);
  }

  String name(Var variable) {
    return requireNonNull(variables.get(variable));
  }

  /** The declarations of the function's local arrays, which outlive the blocks that make them. */
  List<String> declareLocalArrays() {
    List<String> declarations = new ArrayList<>();
    for (Expr.Apply apply : Nodes.in(function.body()).applications()) {
      Op op = apply.op();
      boolean ownRoom = op instanceof Op.Box && apply.operands().size() == 1;
      if ((op instanceof Op.LocalArray || op instanceof Op.Reserve || ownRoom)
          && !localStorage.containsKey(op)) {
        String element =
            unit.types.name(ownRoom ? apply.operand(0).type() : apply.type().parts().get(0));
        String wanted =
            op instanceof Op.LocalArray array
                ? array.name()
                : op instanceof Op.Reserve room ? room.name() : "object";
        String name = unit.names.local(wanted + "_local");
        localStorage.put(op, name);
        declarations.add(element + " " + name + "[" + Unit.capacity(sizesOf(op)) + "];");
      }
    }
    return declarations;
  }

  private static List<Integer> sizesOf(Op local) {
    return local instanceof Op.LocalArray array
        ? array.sizes()
        : List.of(local instanceof Op.Reserve room ? room.length() : 1);
  }

  Code write(Expr expr) {
    if (expr instanceof Expr.Const constant) {
      return constant(constant);
    } else if (expr instanceof Expr.Read read) {
      return Code.primary(name(read.variable()));
    } else if (expr instanceof Expr.Conditional choice) {
      return conditional(choice);
    } else if (expr instanceof Expr.Apply apply) {
      return apply(apply);
    }
    throw new UnknownNodeException(expr);
  }

  private Code constant(Expr.Const constant) {
    if (constant.type() instanceof Type.Enumeration) {
      return Code.primary(
          unit.types.name(constant.type())
              + "::"
              + unit.types.member(constant.type(), (int) constant.bits()));
    }
    if (!(constant.type() instanceof Type.Primitive type)) {
      return Code.primary("wb::zero<" + unit.types.name(constant.type()) + ">()");
    }
    String literal = Literals.of(type, constant);
    if (constant.name() != null) {
      return Code.primary(
          unit.global(
              constant,
              constant.name(),
              name -> "constexpr " + CppTypes.name(type) + " " + name + " = " + literal + ";"));
    }
    return new Code(
        literal,
        literal.startsWith("-") || (literal.startsWith("(") && !literal.endsWith(")"))
            ? Code.Binding.PREFIX
            : Code.Binding.PRIMARY);
  }

  private Code conditional(Expr.Conditional choice) {
    Code condition = write(choice.condition());
    if (choice.whenFalse().equals(Expr.FALSE)) {
      return Code.infix(condition, "&&", write(choice.whenTrue()), Code.Binding.AND);
    } else if (choice.whenTrue().equals(Expr.TRUE)) {
      return Code.infix(condition, "||", write(choice.whenFalse()), Code.Binding.OR);
    }
    return new Code(
        condition.within(Code.Binding.OR)
            + " ? "
            + write(choice.whenTrue()).within(Code.Binding.OR)
            + " : "
            + write(choice.whenFalse()).text(),
        Code.Binding.CONDITIONAL);
  }

  private Code apply(Expr.Apply apply) {
    Op op = apply.op();
    List<Code> operands = apply.operands().stream().map(this::write).toList();
    if (op instanceof Op.Unary unary) {
      return arithmetic.unary(unary, apply.type(), operands.get(0));
    } else if (op instanceof Op.Binary binary) {
      return arithmetic.binary(binary, apply, operands.get(0), operands.get(1));
    } else if (op instanceof Op.Exact exact) {
      return ArithmeticWriter.exact(exact.op(), operands.get(0), operands.get(1));
    } else if (op instanceof Op.Simple simple) {
      return simple(simple, apply, operands);
    } else if (op instanceof Op.Field field) {
      return member(apply.operand(0).type(), operands.get(0), field.index());
    } else if (op instanceof Op.Get get) {
      return member(apply.operand(0).type(), operands.get(0), get.index());
    } else if (op instanceof Op.Put put) {
      return assignment(
          member(apply.operand(0).type(), operands.get(0), put.index()), operands.get(1));
    } else if (op instanceof Op.Variant variant) {
      return Code.call(unit.types.maker(apply.type(), variant.tag()), operands);

    } else if (op instanceof Op.Broadcast load) {
      return unit.statics.broadcast(
          load.table(),
          apply.type(),
          boundCode.element(apply, apply.operand(0).type(), operands.get(0), operands.get(1)));
    } else if (op instanceof Op.Call call) {
      return call(call.target(), operands, apply.pos());
    } else if (op instanceof Op.Callback callback) {
      return callback(callback, operands.get(0), apply.pos());
    } else if (op instanceof Op.Intrinsic intrinsic) {
      return boundCode.write(intrinsic, apply, operands);
    } else if (op instanceof Op.HostCall call) {
      return hostCall(call, apply, operands);
    } else if (op instanceof Op.Guard guard) {
      int site = unit.sites.add(guard.failure(), List.of(), function.ref(), apply.pos());
      return Code.call("thread.fail_if", List.of(operands.get(0), unit.site(site, function.ref())));
    } else if (op instanceof Op.Spawn spawn) {
      unit.includes.add("warpbean/child.cuh");
      long leastShared = unit.needs(spawn.entry()).dynamicElementBytes();
      return Code.call(
          "wb::launch_child<" + unit.functionName(spawn.entry()) + ", " + leastShared + ">",
          prepend(THREAD, operands));
    }
    return array(apply, operands);
  }

  private Code simple(Op.Simple op, Expr.Apply apply, List<Code> operands) {
    return switch (op) {
      case CAST ->
          arithmetic.cast(apply.operand(0).type(), (Type.Primitive) apply.type(), operands.get(0));
      case LENGTH -> Code.primary(operands.get(0).within(Code.Binding.PRIMARY) + ".length");
      case LOAD ->
          boundCode.element(apply, apply.operand(0).type(), operands.get(0), operands.get(1));
      case STORE ->
          assignment(
              boundCode.element(apply, apply.operand(0).type(), operands.get(0), operands.get(1)),
              operands.get(2));
      case ADDRESS ->
          new Code(
              "&"
                  + boundCode
                      .element(apply, apply.operand(0).type(), operands.get(0), operands.get(1))
                      .text(),
              Code.Binding.PREFIX);
      case SNAPSHOT ->
          new Code("*" + operands.get(0).within(Code.Binding.PRIMARY), Code.Binding.PREFIX);
      case TAG -> Code.primary(operands.get(0).within(Code.Binding.PRIMARY) + ".wb_tag");
      case OPTIONAL -> Code.call("wb::optional<" + unit.types.name(apply.type()) + ">", operands);
      case NULL_TEST -> Code.call("wb::never_null", operands);

      case NEW_STRUCT ->
          Code.primary(unit.types.name(apply.type()) + "{" + Code.list(operands) + "}");
      case DYNAMIC_SHARED -> {
        unit.includes.add("warpbean/arrays.cuh");
        yield Code.call(
            "wb::dynamic_shared<" + unit.types.name(apply.type().indexed()) + ">", List.of(THREAD));
      }
      case ASSERTS_ENABLED -> Code.primary("thread.asserts()");
      case POLL -> Code.primary("thread.poll()");
      case WATCH -> Code.call("thread.watch", operands);
    };
  }

  private Code member(Type owner, Code value, int index) {
    return Code.primary(
        value.within(Code.Binding.PRIMARY)
            + (owner instanceof Type.Reference object
                ? "->" + unit.types.member(object.target(), index)
                : "." + unit.types.member(owner, index)));
  }

  private static Code assignment(Code place, Code value) {
    return new Code(place.text() + " = " + value.text(), Code.Binding.CONDITIONAL);
  }

  private Code call(MethodRef target, List<Code> given, Pos pos) {
    List<Code> arguments =
        unit.takesCall(target) ? prepend(unit.call(function.ref(), target, pos), given) : given;
    String name = unit.functionName(target);
    if (unit.recursive.contains(target)) {
      Code deeper =
          Code.call(
              "WB_DEEPER",
              List.of(unit.site(unit.sites.overflow(function.ref(), pos), function.ref())));
      Code call = Code.call(name, prepend(deeper, arguments));
      return unit.returningDepth.contains(target)
          ? Code.call("wb::resumed", List.of(THREAD, call))
          : call;
    }
    return Code.call(name, unit.takesThread(target) ? prepend(THREAD, arguments) : arguments);
  }

  /** The statement that leaves the function. */
  String exit(@Nullable String value) {
    if (!unit.returningDepth.contains(function.ref())) {
      return value == null ? "return;" : "return " + value + ";";
    }
    return value == null
        ? "return wb::returned(thread);"
        : "return wb::returned<" + unit.types.name(function.result()) + ">(thread, " + value + ");";
  }

  private Code callback(Op.Callback callback, Code closure, Pos pos) {
    List<String> parameters = new ArrayList<>();
    List<Code> arguments = new ArrayList<>(List.of(closure));
    for (Type type : callback.parameters()) {
      String typeName = unit.types.name(type);
      arguments.add(Code.primary(unit.names.local("operand")));
      parameters.add(typeName + " " + arguments.get(arguments.size() - 1).text());
    }
    return new Code(
        "[&]("
            + String.join(", ", parameters)
            + ") { return "
            + call(callback.method(), arguments, pos).text()
            + "; }",
        Code.Binding.CONDITIONAL);
  }

  private Code hostCall(Op.HostCall call, Expr.Apply apply, List<Code> values) {
    int site =
        unit.sites.add(
            call, apply.operands().stream().map(Expr::type).toList(), function.ref(), apply.pos());
    if (call.action() == Op.Action.THROW) {
      return Code.call("thread.raise", prepend(unit.site(site, function.ref()), values));
    }
    unit.includes.add("warpbean/print.cuh");
    return Code.call(
        "wb::print", prepend(THREAD, prepend(Code.primary(Integer.toString(site)), values)));
  }

  private Code array(Expr.Apply apply, List<Code> elements) {
    unit.includes.add("warpbean/arrays.cuh");
    if (apply.op() instanceof Op.SharedArray shared) {
      return view(Code.primary(unit.shared(apply) + ".data"), shared.sizes());
    } else if (apply.op() instanceof Op.Static field) {
      String symbol = unit.statics.symbol(field, apply.type());
      return field.sizes().isEmpty()
          ? Code.primary(symbol)
          : view(Code.primary("wb::in_global(" + symbol + ".data)"), field.sizes());
    } else if (apply.op() instanceof Op.Placed placed) {
      return view(
          elements.size() == 1
              ? Code.call("wb::zeroed<" + Unit.capacity(placed.sizes()) + ">", elements)
              : Code.call("wb::filled", elements),
          placed.sizes());
    } else if (apply.op() instanceof Op.Box && elements.size() == 2) {
      return Code.call("wb::filled", elements);
    } else if (localStorage.containsKey(apply.op())) {
      Code storage = Code.primary(localStorage.get(apply.op()));
      Code start =
          apply.op() instanceof Op.Reserve
              ? storage
              : Code.call(
                  elements.isEmpty() ? "wb::zeroed" : "wb::filled", prepend(storage, elements));
      return apply.op() instanceof Op.Box ? start : view(start, sizesOf(apply.op()));
    }

    if (!(apply.op() instanceof Op.Table table)) {
      throw new UnknownNodeException(apply.op());
    }
    String element = unit.types.name(apply.type().parts().get(0));
    String storage =
        unit.global(
            List.of(function.ref().owner(), table),
            table.name() + "_table",
            name ->
                "static __device__ const "
                    + element
                    + " "
                    + name
                    + "["
                    + Unit.capacity(table.sizes())
                    + "] = {"
                    + inRows(elements)
                    + "};");
    return view(Code.primary(storage), table.sizes());
  }

  /** Where there is no row 0 to go on with after a fault, it must look empty. */
  private static Code view(Code storage, List<Integer> sizes) {
    int firstEmpty = sizes.contains(0) ? sizes.indexOf(0) : sizes.size();
    return Code.call(
        "wb::view",
        prepend(
            storage,
            IntStream.range(0, sizes.size())
                .mapToObj(i -> Code.primary(Integer.toString(i < firstEmpty ? sizes.get(i) : 0)))
                .toList()));
  }

  private static String inRows(List<Code> elements) {
    int perRow = 8;
    return IntStream.iterate(0, first -> first < elements.size(), first -> first + perRow)
        .mapToObj(
            first ->
                "\n  "
                    + Code.list(elements.subList(first, Math.min(first + perRow, elements.size()))))
        .collect(Collectors.joining(","));
  }

  private static List<Code> prepend(Code first, List<Code> rest) {
    List<Code> all = new ArrayList<>(List.of(first));
    all.addAll(rest);
    return all;
  }
}
