package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.library.Library;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes an {@link Op.Deferred} value. The host gets its operands only later, so it keeps a copy of
 * what could change by then: an object's fields, and the first elements of an array.
 */
final class Snapshots {
  /** How many elements an array keeps, by the number of objects and arrays around it. */
  private static final List<Integer> ELEMENTS = List.of(8, 4);

  private static final int MOST_DEPTH = 3;

  private final Instantiation in;
  private final Pos pos;

  Snapshots(Instantiation in, Pos pos) {
    this.in = in;
    this.pos = pos;
  }

  Expr deferred(Op.Deferred op, List<Expr> operands) {
    Temporaries steps = in.temporaries(pos);
    List<Expr> stable =
        operands.stream().allMatch(operand -> isReady(operand.type()))
            ? operands
            : steps.stable(operands);
    return Conversions.then(
        steps, made(op, stable.stream().map(operand -> of(operand, 0)).toList()));
  }

  private boolean isReady(Type type) {
    return type instanceof Type.Union
        ? type.cases().stream().allMatch(this::isReady)
        : type instanceof Type.Primitive
            || type instanceof Type.Enumeration
            || type.isSingleValue()
            || in.specializer.deferred(type).isPresent();
  }

  private Expr of(Expr given, int depth) {
    Type type = given.type();
    if (isReady(type)) {
      return given;
    } else if (type instanceof Type.Union) {
      return in.conversions.byCase(given, each -> of(each, depth), pos);
    }
    Temporaries steps = in.temporaries(pos);
    Expr value = steps.stable("value", given, List.of());
    Type target =
        type instanceof Type.Reference reference && !BoundCalls.isOpaque(type)
            ? reference.target()
            : type;
    if (target instanceof Type.Array && depth < ELEMENTS.size()) {
      return Conversions.then(steps, array(value, depth));
    }
    return Conversions.then(
        steps,
        target instanceof Type.Struct struct
                && !struct.isUnknown()
                && !Specializer.isClosure(struct)
            ? object(value, struct, depth)
            : missing());
  }

  private Expr array(Expr array, int depth) {
    Type element = array.type().indexed();
    Expr length = Expr.apply(Op.Simple.LENGTH, Type.Primitive.INT, pos, array);
    List<Expr> elements = new ArrayList<>();
    for (int i = 0; i < ELEMENTS.get(depth); i++) {
      Expr value = of(Expr.apply(Op.Simple.LOAD, element, pos, array, Expr.of(i)), depth + 1);
      elements.add(
          new Expr.Conditional(
              Expr.compare(Op.Binary.LESS, Expr.of(i), length, pos),
              value,
              Expr.zero(value.type()),
              value.type(),
              pos));
    }
    String descriptor =
        element instanceof Type.Primitive primitive ? primitive.descriptor() : "Ljava/lang/Object;";
    // Each kind of array has its own, so that the two operands always go together.
    return made(
        new Op.Deferred(Op.Step.FIRST, "", String.valueOf(depth), descriptor, 2),
        List.of(
            length,
            made(
                new Op.Deferred(Op.Step.ARRAY, "", "", "[" + descriptor, elements.size()),
                elements)));
  }

  private Expr object(Expr object, Type.Struct struct, int depth) {
    boolean joined = Strings.isString(struct);
    if (!joined && ClassPath.isJdk(struct.name())) {
      // The host cannot fill in the JDK's objects, but messages only ever show them.
      boolean shown =
          depth == 0
              && in.specializer.library.find(Strings.TO_STRING.in(struct.name()))
                  instanceof Library.Found;
      Expr text = shown ? new Strings(in).ownText(object, pos) : missing();
      return text.type().equals(Type.Open.INVALID) ? text : of(text, 1);
    } else if (!joined && depth >= MOST_DEPTH) {
      return missing();
    }
    List<Type.Field> fields =
        struct
            .fields()
            .subList(0, struct.fields().size() - (TypeTests.isIdentified(struct) ? 1 : 0));
    List<Expr> parts =
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    of(
                        Expr.apply(
                            object.type() instanceof Type.Reference
                                ? new Op.Get(i)
                                : new Op.Field(i),
                            fields.get(i).type(),
                            pos,
                            object),
                        joined ? depth : depth + 1))
            .toList();
    String names = fields.stream().map(Type.Field::name).collect(Collectors.joining(";"));
    return made(
        joined
            ? Op.Deferred.of(Op.Step.JOIN, parts.size())
            : new Op.Deferred(Op.Step.OBJECT, struct.name(), names, "", parts.size()),
        parts);
  }

  private Expr missing() {
    return made(Op.Deferred.of(Op.Step.MISSING, 0), List.of());
  }

  private Expr made(Op.Deferred op, List<Expr> operands) {
    return Instantiation.typesOf(operands).contains(Type.Open.INVALID)
        ? Expr.INVALID
        : Operations.struct(in.specializer.deferredType(op), operands, pos);
  }
}
