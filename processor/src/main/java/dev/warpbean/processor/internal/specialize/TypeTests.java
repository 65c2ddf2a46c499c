package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Specialises {@code instanceof}, casts, and {@code ==} on references. */
final class TypeTests {
  /** A last field, whose type says which constant an object is. */
  private static final String IDENTITY = "constant#";

  private final Instantiation in;
  private final Hierarchy hierarchy;

  TypeTests(Instantiation in) {
    this.in = in;
    this.hierarchy = in.specializer.hierarchy;
  }

  Expr instanceOf(Expr value, String className, Pos pos) {
    noteNullTest(value);
    return in.conversions.byCase(
        value,
        each ->
            constant(
                each.type() != Type.Null.NULL && hierarchy.isInstance(each.type(), className, pos),
                List.of(each),
                pos),
        pos);
  }

  Expr cast(Expr value, String className, Pos pos) {
    return cast(
        value,
        className,
        type ->
            in.specializer.deferred(type).isPresent() || hierarchy.isInstance(type, className, pos),
        pos);
  }

  /** Only an unchecked cast or a raw type can make it fail. */
  Expr asDeclared(Expr value, Type declared, Pos pos) {
    if (declared instanceof Type.Variable || declared instanceof Type.Union || declared.isView()) {
      return value;
    }
    String className = Hierarchy.className(declared);
    return cast(
        value,
        className,
        type ->
            Hierarchy.className(type).equals(className)
                || hierarchy.mayBe(type, className)
                || hierarchy.info(className).isEmpty(),
        pos);
  }

  private Expr cast(Expr value, String className, Predicate<Type> isInstance, Pos pos) {
    Predicate<Type> fits = type -> type == Type.Null.NULL || isInstance.test(type);
    return value.type().cases().stream().allMatch(fits)
        ? value
        : in.conversions.byCase(
            value,
            each ->
                fits.test(each.type())
                    ? each
                    : Conversions.after(
                        List.of(each), in.conversions.castFault(each.type(), className, pos), pos),
            pos);
  }

  /** A constant stays a value. Only where its class is compared does it say which one it is. */
  Expr identified(Expr value, String constant, Pos pos) {
    if (!(value.type() instanceof Type.Struct struct)
        || !in.specializer.assumptions().isByReference(struct.name())) {
      return value;
    }
    List<Type.Field> fields = new ArrayList<>(struct.fields());
    fields.add(new Type.Field(IDENTITY, new Type.Text(constant, false)));
    return withFields(value, new Type.Struct(struct.name(), fields), pos);
  }

  static boolean isIdentified(Type type) {
    return type instanceof Type.Struct struct && struct.indexOf(IDENTITY) >= 0;
  }

  /** Takes back what {@link #identified} has added. */
  Expr anonymous(Expr value, Pos pos) {
    Type.Struct struct = (Type.Struct) value.type();
    return withFields(
        value,
        new Type.Struct(struct.name(), struct.fields().subList(0, struct.indexOf(IDENTITY))),
        pos);
  }

  private Expr withFields(Expr value, Type.Struct wanted, Pos pos) {
    Temporaries steps = in.temporaries(pos);
    Expr held = steps.stable("constant", value, List.of());
    List<Expr> parts = new ArrayList<>();
    for (Type part : wanted.parts()) {
      parts.add(
          parts.size() < held.type().parts().size()
              ? Expr.apply(new Op.Field(parts.size()), part, pos, held)
              : Expr.zero(part));
    }
    return steps.then(new Expr.Apply(Op.Simple.NEW_STRUCT, parts, wanted, pos));
  }

  private static Expr identity(Expr constant, Pos pos) {
    int index = ((Type.Struct) constant.type()).indexOf(IDENTITY);
    return Expr.apply(new Op.Field(index), constant.type().parts().get(index), pos, constant);
  }

  Expr classOf(Expr.Apply apply) {
    return in.conversions.byReceiver(
        apply,
        "java.lang.Object",
        "invoke \"getClass\" on the object",
        one -> {
          Type type = one.operand(0).type();
          if (type instanceof Type.Enumeration || type instanceof Type.Foreign || type.isView()) {
            // These may be of a subclass, and nothing says which.
            throw Problem.UNSUPPORTED.at(apply.pos(), "getClass() on " + type.label());
          }
          return Conversions.after(
              one.operands(), Expr.classNamed(Hierarchy.className(type)), apply.pos());
        });
  }

  Expr same(Expr.Apply apply) {
    int nullAt = Instantiation.typesOf(apply.operands()).indexOf(Type.Null.NULL);
    if (nullAt < 0) {
      return in.conversions.byOperand(
          apply, 0, left -> in.conversions.byOperand(left, 1, this::sameCases));
    }
    Temporaries steps = in.temporaries(apply.pos());
    List<Expr> operands =
        apply.operand(nullAt) instanceof Expr.Const
            ? apply.operands()
            : steps.stable(apply.operands());
    return steps.then(isNull(operands.get(1 - nullAt), apply.pos()));
  }

  Expr isNull(Expr value, Pos pos) {
    noteNullTest(value);
    Type type = value.type();
    if (type instanceof Type.Union && type.cases().stream().noneMatch(Type::isView)) {
      return type.cases().contains(Type.Null.NULL)
          ? Conversions.hasTag(value, 0, pos)
          : constant(false, List.of(value), pos);
    }
    return in.conversions.byCase(
        value,
        each ->
            each.type().isView()
                ? Expr.apply(Op.Simple.NULL_TEST, Type.Primitive.BOOLEAN, pos, each)
                : constant(each.type() == Type.Null.NULL, List.of(each), pos),
        pos);
  }

  private void noteNullTest(Expr value) {
    in.specializer.assumptions().noteNullTest(value.type());
  }

  /** Each operand has one case. */
  Expr sameCases(Expr.Apply apply) {
    Type left = apply.operand(0).type();
    Type right = apply.operand(1).type();
    Pos pos = apply.pos();
    if (left.isSingleValue() && right.isSingleValue()) {
      return constant(left.equals(right), apply.operands(), pos);
    } else if (!Hierarchy.className(left).equals(Hierarchy.className(right))
        && !(left.isView() && right.isView())) {
      return constant(false, apply.operands(), pos);
    } else if (left instanceof Type.Enumeration
        || (left instanceof Type.Reference && right instanceof Type.Reference)) {
      return left.equals(right)
          ? Expr.compare(Op.Binary.EQUAL, apply.operand(0), apply.operand(1), pos)
          : constant(false, apply.operands(), pos);
    } else if (isIdentified(left) && isIdentified(right)) {
      return same(
          apply
              .withOp(Op.OnReferences.SAME)
              .withOperands(
                  List.of(identity(apply.operand(0), pos), identity(apply.operand(1), pos))));
    } else if ((isIdentified(left) && right instanceof Type.Reference)
        || (isIdentified(right) && left instanceof Type.Reference)) {
      return constant(false, apply.operands(), pos);
    } else if (hierarchy.isObject(left)) {
      if (in.specializer.assumptions().needReference(Hierarchy.className(left))) {
        return Expr.FALSE;
      }
      throw Problem.IDENTITY.at(
          pos, "This comparison", "a " + left.label() + " that is copied from the host");
    }
    throw Problem.IDENTITY.at(
        pos, "This comparison", Specializer.isClosure(left) ? "a lambda" : left.label());
  }

  static Expr constant(boolean truth, List<Expr> operands, Pos pos) {
    return Conversions.after(operands, truth ? Expr.TRUE : Expr.FALSE, pos);
  }
}
