package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.NewArrays;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.List;
import java.util.Optional;

/** Specialises the making of arrays, and what is done with them. */
final class ArrayOperations {
  private final Instantiation in;
  private final Assumptions assumptions;
  private final Hierarchy hierarchy;

  ArrayOperations(Instantiation in) {
    this.in = in;
    this.assumptions = in.specializer.assumptions();
    this.hierarchy = in.specializer.hierarchy;
  }

  Expr creation(Expr.Apply apply) {
    Type.Array declared = (Type.Array) apply.type();
    Pos pos = apply.pos();
    boolean sized = apply.op() instanceof Op.SizedArray;
    Type element = element(apply, sized ? List.of() : apply.operands());
    if (!(apply.op() instanceof Op.LocalArray
        || (apply.op() instanceof Op.SizedArray array && array.site().isEmpty()))) {
      requirePlain(element, pos);
    }
    Type operand = sized ? Type.Primitive.INT : element;
    List<Expr> operands =
        apply.operands().stream().map(each -> in.conversions.convert(each, operand, pos)).toList();
    if (apply.op() instanceof Op.Table table) {
      operands =
          operands.stream()
              .map(
                  value ->
                      constant(value)
                          .orElseThrow(
                              () -> Problem.UNSUPPORTED.at(pos, "This element of " + table.name())))
              .toList();
    }
    return new Expr.Apply(apply.op(), operands, new Type.Array(element, declared.rank()), pos);
  }

  static void requirePlain(Type element, Pos pos) {
    if (!element.isPlain()) {
      throw Problem.UNSUPPORTED_TYPE.at(
          pos,
          Type.Union.of(element.cases().stream().filter(each -> each != Type.Null.NULL).toList())
                  .label()
              + " in an array that threads share");
    }
  }

  private Type element(Expr.Apply creation, List<Expr> listed) {
    Type declared = ((Type.Array) creation.type()).element();
    Type filled = TypeBindings.fill(declared, in.bindings);
    if (declared instanceof Type.Primitive) {
      return declared;
    } else if (creation.op() instanceof Op.Table) {
      return Joins.of(listed);
    } else if (creation.op() instanceof Op.LocalArray array && array.sizes().contains(0)) {
      // Nothing can be stored in it, and it may tell C++ a type.
      Type closed = hierarchy.closed(filled);
      return closed.isPlain() ? closed : Type.Null.NULL;
    }
    Type blank =
        filled instanceof Type.Open box && TypeMapper.isBox(box.name())
            ? hierarchy.closed(box)
            : filled;
    return assumptions.element(
        filled,
        Hierarchy.className(declared instanceof Type.Variable ? Type.Open.OBJECT : declared),
        !listed.isEmpty() ? Joins.of(listed) : blank.isPlain() ? blank : Type.Null.NULL,
        listed.isEmpty());
  }

  private static Optional<Expr> constant(Expr value) {
    if (value instanceof Expr.Apply struct && struct.op() == Op.Simple.NEW_STRUCT) {
      List<Expr> fields =
          struct.operands().stream().flatMap(field -> constant(field).stream()).toList();
      return fields.size() == struct.operands().size()
          ? Optional.of(struct.withOperands(fields))
          : Optional.empty();
    }
    return Constants.fold(value).map(folded -> new Expr.Const(folded.type(), folded.bits(), null));
  }

  Expr access(Expr.Apply given) {
    Pos pos = given.pos();
    Expr.Apply apply =
        given.operands().size() > 1 && given.operand(1).type() instanceof Type.Union
            ? given.withOperand(1, in.conversions.nonNull(given.operand(1), pos))
            : given;
    return in.conversions.byOperand(
        apply,
        0,
        one -> {
          Type array = one.operand(0).type();
          if (!array.isView()) {
            return array == Type.Null.NULL
                ? in.conversions.nullFault("use the array", pos)
                : in.conversions.castFault(array, "array", pos);
          } else if (one.op() == Op.OnReferences.ARRAY_KIND) {
            return Conversions.after(
                one.operands(),
                Expr.text(
                    array.indexed() instanceof Type.Primitive element
                        ? element.label()
                        : "object array"),
                pos);
          } else if (one.op() == Op.OnReferences.ARRAY_LIKE) {
            Type like =
                array.indexed() instanceof Type.Primitive
                    ? array
                    : new Type.Array(Type.Open.OBJECT, 1);
            return Conversions.after(
                List.of(one.operand(0)),
                creation(
                    Expr.apply(
                        new Op.SizedArray("copy", "", NewArrays.NO_LIMIT),
                        like,
                        pos,
                        one.operand(1))),
                pos);
          } else if (one.op() instanceof Op.Clone clone) {
            return copy(clone, one.operand(0), pos);
          }
          return one.op() == Op.Simple.LOAD
              ? load(one)
              : one.op() == Op.Simple.STORE ? store(one) : one;
        });
  }

  private Expr load(Expr.Apply apply) {
    Type element = apply.operand(0).type().indexed();
    return element instanceof Type.Struct object
            && isChanged(object)
            && !assumptions.isReplaced(object.name())
        ? apply.withOp(Op.Simple.ADDRESS).withType(assumptions.inArray(object))
        : apply.withType(element);
  }

  private Expr store(Expr.Apply apply) {
    Pos pos = apply.pos();
    Type element = apply.operand(0).type().indexed();
    Expr value = apply.operand(2);
    if (element.isView()) {
      throw Problem.ROW_ASSIGNMENT.at(pos);
    } else if (element instanceof Type.Struct object && isChanged(object)) {
      assumptions.noteReplaced(object.name());
    }
    if (!Joins.of(element, value.type()).equals(element)) {
      assumptions.noteStore(element, value.type(), pos);
    }
    return apply.withOperand(
        2,
        in.conversions.convert(
            value,
            element,
            type ->
                type == Type.Null.NULL
                    ? in.conversions.fault(
                        NullPointerException.class, "A device holds no null in this array", pos)
                    : in.conversions.fault(
                        ArrayStoreException.class, Hierarchy.className(type), pos),
            pos));
  }

  /** Only an array from the host holds such objects themselves, and not references to them. */
  private boolean isChanged(Type.Struct object) {
    return assumptions.isByReference(object.name()) && hierarchy.hasChangeableFields(object);
  }

  private Expr copy(Op.Clone clone, Expr given, Pos pos) {
    Type element = given.type().indexed();
    if (element.isView()) {
      throw Problem.UNSUPPORTED.at(pos, "clone() of an array of rows, which the copy would share,");
    } else if (element instanceof Type.Struct object && isChanged(object)) {
      throw Problem.UNSUPPORTED.at(
          pos, "clone() of an array of objects that change, which the copy would share,");
    }
    Temporaries steps = in.temporaries(pos);
    Expr source = steps.save("original", given);
    Expr length = Expr.apply(Op.Simple.LENGTH, Type.Primitive.INT, pos, source);
    Expr copy =
        steps.save(
            clone.name(),
            Expr.apply(
                new Op.SizedArray(clone.name(), "", clone.most()), source.type(), pos, length));
    Expr.Read index = new Expr.Read(in.newVar("index"), Type.Primitive.INT);
    Expr move =
        Expr.apply(
            Op.Simple.STORE,
            Type.Primitive.VOID,
            pos,
            copy,
            index,
            Expr.apply(Op.Simple.LOAD, element, pos, source, index));
    steps.add(
        Stmt.counting(
            index,
            length,
            in.newVar("loop"),
            List.of(new Stmt.Evaluate(move, pos)),
            Stmt.Loop.NO_HINT,
            pos));
    return steps.then(copy);
  }
}
