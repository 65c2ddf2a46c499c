package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Template;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/**
 * Specialises calls of bound C++, which knows nothing of null, unions or references. An opaque
 * object that such code changes is stored like any other that changes, and the code gets the object
 * itself.
 */
final class BoundCalls {
  private static final String OPAQUE_FIELD = "value";

  private final Instantiation in;
  private final Assumptions assumptions;

  BoundCalls(Instantiation in) {
    this.in = in;
    this.assumptions = in.specializer.assumptions();
  }

  Expr of(Op.Intrinsic given, Expr.Apply apply, List<Type> declared) {
    Pos pos = apply.pos();
    Op.Intrinsic op =
        given.withCode(
            in.mode.arithmetic() == Mode.Arithmetic.FAST && !given.fastCode().isEmpty()
                ? given.fastCode()
                : given.code());
    boolean exchanges = op.has(Trait.EXCHANGES_VALUES);
    Type result = exchanges ? exchanged(op, apply) : in.concrete(apply.type());
    if (exchanges && !result.isPlain()) {
      throw Problem.COLLECTIVE_VALUE.at(pos, op.source().label(), result.label());
    } else if (op.scratch() > 0) {
      ArrayOperations.requirePlain(result, pos);
    }
    List<Expr> operands = new ArrayList<>();
    for (Expr operand : apply.operands()) {
      operands.add(
          isCallback(operand)
              ? operand
              : exchanges
                      && isPassedOn(op, apply, operands.size())
                      && isValueOf(result, operand.type())
                  ? in.conversions.convert(operand, result, pos)
                  : definite(operand, declared.get(operands.size()), pos));
    }
    Expr.Apply call = new Expr.Apply(op, operands, result, pos);
    if (Instantiation.typesOf(operands).contains(Type.Union.NEVER)) {
      return Operations.unreached(call);
    }
    int several =
        op.source().equals(MethodRef.GENERATED)
            ? -1
            : indexOfChoice(operands, exchanges ? result : Type.Union.NEVER);
    return several >= 0
        ? in.conversions.byOperand(
            call, several, one -> of(op, one, Instantiation.typesOf(one.operands())))
        : withObjects(op, call);
  }

  /** Of an operand that may be one of several types, such as a table or a device array. */
  private static int indexOfChoice(List<Expr> operands, Type exchanged) {
    return IntStream.range(0, operands.size())
        .filter(
            i ->
                operands.get(i).type() instanceof Type.Union union
                    && !union.equals(exchanged)
                    && !isCallback(operands.get(i)))
        .findFirst()
        .orElse(-1);
  }

  /** A shuffle passes on whatever it is given, and a lambda may add to that. */
  private Type exchanged(Op.Intrinsic op, Expr.Apply apply) {
    Type declared = TypeBindings.fill(apply.type(), in.bindings);
    List<Expr> values =
        IntStream.range(0, apply.operands().size())
            .filter(i -> isPassedOn(op, apply, i))
            .mapToObj(apply::operand)
            .filter(value -> mayBeResult(value.type(), declared))
            .toList();
    return declared instanceof Type.Primitive
            || values.isEmpty()
            || apply.operands().stream().anyMatch(BoundCalls::isCallback)
        ? in.exchanged(declared, Joins.of(values))
        : Joins.of(values);
  }

  /** A user's collective may take one record and give another. */
  private boolean mayBeResult(Type value, Type declared) {
    return declared instanceof Type.Variable
        || value.cases().stream()
            .anyMatch(
                type ->
                    type == Type.Null.NULL
                        || in.specializer.hierarchy.mayBe(type, Hierarchy.className(declared)));
  }

  /** A number is passed on if it is a box, and not if it is a mask or a lane. */
  private static boolean isPassedOn(Op.Intrinsic op, Expr.Apply apply, int index) {
    Expr operand = apply.operand(index);
    List<String> parameters = op.source().parameterDescriptors();
    int parameter = index - (apply.operands().size() - parameters.size());
    return !isCallback(operand)
        && operand.type().cases().stream()
            .anyMatch(
                type ->
                    isUsersValue(type)
                        || (type instanceof Type.Primitive
                            && parameter >= 0
                            && parameters.get(parameter).startsWith("L")));
  }

  static boolean isUsersValue(Type type) {
    return !(type instanceof Type.Primitive || type instanceof Type.Foreign || type.isView());
  }

  private static boolean isValueOf(Type result, Type operand) {
    return !(result instanceof Type.Primitive)
        && operand.cases().stream()
            .map(each -> each instanceof Type.Reference object ? object.target() : each)
            .anyMatch(each -> Joins.indexOfKind(each, result.cases()) >= 0);
  }

  private Expr definite(Expr operand, Type declared, Pos pos) {
    if (operand.type().cases().stream().anyMatch(Strings::isString)) {
      throw Problem.STRING.at(pos, "Passing a String to bound code");
    }
    return declared instanceof Type.Primitive
            || declared instanceof Type.Union
            || (declared instanceof Type.Struct && declared.isPlain())
        ? in.conversions.convert(operand, declared, pos)
        : in.conversions.nonNull(operand, pos);
  }

  private Expr withObjects(Op.Intrinsic op, Expr.Apply call) {
    Pos pos = call.pos();
    List<Type> types = new ArrayList<>(Instantiation.typesOf(call.operands()));
    if (op.has(Trait.CHANGES_OBJECTS)) {
      types.stream()
          .filter(in.specializer.builtins::isChangeable)
          .forEach(type -> assumptions.needReference(Hierarchy.className(type)));
    }
    types.add(call.type());
    if (types.stream().noneMatch(this::holdsStoredObject)) {
      return call;
    }
    for (Type type : types) {
      if (holdsStoredObject(type) && !isOpaque(type)) {
        throw Problem.UNSUPPORTED.at(
            pos, "Bound code on " + type.label() + ", which is or holds an object that changes,");
      }
    }
    String code =
        Template.PLACEHOLDER
            .matcher(op.code())
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        match.group(3) != null
                                && types.get(Integer.parseInt(match.group(3)))
                                    instanceof Type.Reference
                            ? "(" + match.group() + "->" + OPAQUE_FIELD + ")"
                            : match.group()));
    List<Trait> traits =
        op.has(Trait.CHANGES_OBJECTS)
            ? List.of(Trait.READS_MEMORY, Trait.WRITES_MEMORY)
            : List.of(Trait.READS_MEMORY);
    Expr.Apply made = call.withOp(op.withCode(code).with(traits));
    if (!(holdsStoredObject(made.type()) && made.type() instanceof Type.Foreign opaque)) {
      return made;
    }
    Type.Struct holder =
        new Type.Struct(opaque.name(), List.of(new Type.Field(OPAQUE_FIELD, opaque)));
    return new ObjectOperations(in)
        .stored(opaque, Operations.struct(holder, List.of(made), pos), pos);
  }

  boolean holdsStoredObject(Type type) {
    return type.contains(
        part ->
            part instanceof Type.Reference
                || (part instanceof Type.Foreign opaque
                    && assumptions.isByReference(opaque.name())));
  }

  static boolean isOpaque(Type type) {
    return type instanceof Type.Foreign
        || (type instanceof Type.Reference object
            && object.target().parts().size() == 1
            && object.target().parts().get(0) instanceof Type.Foreign opaque
            && opaque.name().equals(object.target().name()));
  }

  static boolean isCallback(Expr operand) {
    return operand instanceof Expr.Apply apply && apply.op() instanceof Op.Callback;
  }
}
