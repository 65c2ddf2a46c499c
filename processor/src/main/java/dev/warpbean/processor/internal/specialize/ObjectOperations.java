package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes objects, and reads and writes their fields. An object that nothing changes or compares with
 * {@code ==} is a struct, since nothing can tell its copies apart. Any other is stored, and what
 * goes round is a reference.
 */
final class ObjectOperations {
  private final Instantiation in;
  private final Assumptions assumptions;

  ObjectOperations(Instantiation in) {
    this.in = in;
    this.assumptions = in.specializer.assumptions();
  }

  Expr of(Expr.Apply apply) {
    if (apply.op() instanceof Op.Member member) {
      return read(apply, member.owner(), member.name());
    } else if (apply.op() instanceof Op.SetMember member) {
      return in.conversions.byReceiver(
          apply,
          member.owner(),
          "assign field \"" + member.name() + "\" of the object",
          one -> write(one, member.name()));
    }
    return create((Op.New) apply.op(), apply);
  }

  Expr component(Expr.Apply apply, Type.Struct record, int index) {
    return apply.operand(0).type() instanceof Type.Struct struct
            && struct.name().equals(record.name())
        ? apply.withType(struct.fields().get(index).type())
        : read(apply, record.name(), record.fields().get(index).name());
  }

  /** A reference to {@code value}, the fields of a new object of the class {@code declared}. */
  Expr stored(Type declared, Expr value, Pos pos) {
    Type.Reference reference = assumptions.reference(declared, (Type.Struct) value.type(), pos);
    return Expr.apply(
        new Op.Box(in.specializer.nextId()),
        reference,
        pos,
        in.conversions.convert(value, reference.target(), pos));
  }

  private Expr read(Expr.Apply apply, String owner, String name) {
    return in.conversions.byReceiver(
        apply,
        owner,
        "read field \"" + name + "\" of the object",
        one -> {
          Type object = one.operand(0).type();
          Type target = object instanceof Type.Reference reference ? reference.target() : object;
          if (!(target instanceof Type.Struct fields) || fields.indexOf(name) < 0) {
            throw Problem.UNSUPPORTED.at(
                apply.pos(), "The field " + name + " of " + object.label());
          }
          int index = fields.indexOf(name);
          if (fields.parts().get(index) instanceof Type.Struct part && part.isUnknown()) {
            throw part.isChanging()
                ? changingConstant(part.label(), apply.pos())
                : Problem.UNKNOWN_CONSTANT.at(apply.pos(), part.label());
          }

          return one.withOp(
                  object instanceof Type.Reference ? new Op.Get(index) : new Op.Field(index))
              .withType(fields.fields().get(index).type());
        });
  }

  private Expr write(Expr.Apply apply, String name) {
    Pos pos = apply.pos();
    Type type = apply.operand(0).type();
    if (!(type instanceof Type.Reference object)) {
      if (assumptions.needReference(Hierarchy.className(type))) {
        return Expr.zero(Type.Primitive.VOID);
      } else if (type.parts().stream()
          .anyMatch(part -> part instanceof Type.Struct gap && gap.isChanging())) {
        throw changingConstant(type.label() + "." + name, pos);
      }
      throw Problem.COPIED_OBJECT.at(
          pos,
          type.label(),
          "the kernel also stores such objects in an array from the host, which may be the same"
              + " one");
    }
    int index = object.target().indexOf(name);
    if (index < 0) {
      throw Problem.UNSUPPORTED.at(pos, "The field " + name + " of " + object.label());
    }
    assumptions.noteField(object, index, apply.operand(1).type(), pos);
    Type field = object.target().fields().get(index).type();
    return apply
        .withOp(new Op.Put(index))
        .withOperand(1, in.conversions.convert(apply.operand(1), field, pos));
  }

  private static Refusal changingConstant(String field, Pos pos) {
    return Problem.MUTABLE_STATIC.at(
        pos, field, "a field of a static object", "Use a class that cannot change");
  }

  private Expr create(Op.New op, Expr.Apply apply) {
    Pos pos = apply.pos();
    String className = op.constructor().owner();
    Type declared = TypeBindings.fill(apply.type(), in.bindings);
    List<Type.Field> fields = in.specializer.hierarchy.requireInfo(className, pos).fields();
    Optional<MethodRef> asValue = in.specializer.constructors.asValue(op.constructor());
    if (asValue.isPresent()) {
      Expr value =
          new CallResolver(in).resolve(apply.withOp(new Op.Call(asValue.get(), op.signature())));
      return assumptions.isByReference(className) && value.type() instanceof Type.Struct
          ? stored(declared, value, pos)
          : value;
    }
    // Its constructor lets other code see the unfinished object.
    assumptions.needReference(className);
    Expr blank =
        Operations.struct(
            new Type.Struct(className, fields),
            fields.stream().map(ValueConstructors::blank).toList(),
            pos);
    Temporaries steps = in.temporaries(pos);
    List<Expr> operands = new ArrayList<>(steps.stable(apply.operands()));
    operands.add(0, steps.save("made", stored(declared, blank, pos)));
    Expr call =
        new CallResolver(in)
            .resolve(
                new Expr.Apply(
                    new Op.Call(op.constructor(), op.signature()),
                    operands,
                    Type.Primitive.VOID,
                    pos));
    steps.add(new Stmt.Evaluate(call, pos));
    return steps.then(operands.get(0));
  }
}
