package dev.warpbean.processor.internal.ir;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Operands are evaluated left to right, and every conversion is a node. */
public sealed interface Expr {
  Const TRUE = new Const(Type.Primitive.BOOLEAN, 1, null);
  Const FALSE = new Const(Type.Primitive.BOOLEAN, 0, null);

  Const NULL = new Const(Type.Null.NULL, 0, null);

  /** Stands where control never arrives. */
  Const NEVER = new Const(Type.Union.NEVER, 0, null);

  /** Stands for whatever has been refused. */
  Const INVALID = new Const(Type.Open.INVALID, 0, null);

  Type type();

  /**
   * A primitive or an enum constant. With any other type it is that type's zero.
   *
   * @param bits the value, an ordinal, or a float's or double's raw bits
   * @param name of the Java constant, if it is one
   */
  record Const(Type type, long bits, @Nullable String name) implements Expr {}

  record Read(Var variable, Type type) implements Expr {}

  /**
   * An operation on operands that are all evaluated first.
   *
   * @param check what it does about a bad index or divisor; set by a pass
   */
  record Apply(Op op, List<Expr> operands, Type type, Pos pos, Check check) implements Expr {
    public Apply(Op op, List<Expr> operands, Type type, Pos pos) {
      this(op, operands, type, pos, Check.NONE);
    }

    public boolean checked() {
      return check != Check.NONE;
    }

    /** Whether it needs a check, where checks are on. */
    public boolean canFault() {
      if (op instanceof Op.Binary binary && binary.divides()) {
        return !((Type.Primitive) type).isFloating()
            && Constants.integer(operand(1)).orElse(0L) == 0;
      }
      return has(Trait.CAN_FAULT);
    }

    public boolean has(Trait trait) {
      return op.has(trait);
    }

    public Meaning meaning() {
      return op instanceof Op.Intrinsic intrinsic ? intrinsic.meaning() : Meaning.OPAQUE;
    }

    public Expr operand(int index) {
      return operands.get(index);
    }

    public Apply withOperands(List<Expr> newOperands) {
      return new Apply(op, newOperands, type, pos, check);
    }

    public Apply withOperand(int index, Expr operand) {
      List<Expr> changed = new ArrayList<>(operands);
      changed.set(index, operand);
      return withOperands(List.copyOf(changed));
    }

    public Apply withType(Type newType) {
      return new Apply(op, operands, newType, pos, check);
    }

    public Apply withOp(Op newOp) {
      return new Apply(newOp, operands, type, pos, check);
    }

    public Apply with(Check newCheck) {
      return new Apply(op, operands, type, pos, newCheck);
    }
  }

  /** Also {@code &&} and {@code ||}, with a constant branch. */
  record Conditional(Expr condition, Expr whenTrue, Expr whenFalse, Type type, Pos pos)
      implements Expr {}

  /**
   * Statements, then a value. Only here does an expression assign locals. Sequencing removes it.
   */
  record Sequence(List<Stmt> before, Expr value) implements Expr {
    @Override
    public Type type() {
      return value.type();
    }
  }

  /** Specialisation turns this into a struct of its captures. */
  record Lambda(Function body, List<Read> captures, Type.Open type) implements Expr {}

  static Const of(int value) {
    return new Const(Type.Primitive.INT, value, null);
  }

  static Const zero(Type type) {
    return new Const(type, 0, null);
  }

  static Apply apply(Op op, Type type, Pos pos, Expr... operands) {
    return new Apply(op, List.of(operands), type, pos);
  }

  static Expr not(Expr condition, Pos pos) {
    return apply(Op.Unary.NOT, Type.Primitive.BOOLEAN, pos, condition);
  }

  static Expr text(String text) {
    return zero(new Type.Text(text, false));
  }

  static Expr classNamed(String binaryName) {
    return zero(new Type.Text(binaryName, true));
  }

  static Expr nonNull(Expr value, Pos pos) {
    return value.type().equals(Type.Open.INVALID)
        ? value
        : apply(Op.OnReferences.NON_NULL, value.type(), pos, value);
  }

  static Expr isNull(Expr value, Pos pos) {
    return apply(Op.OnReferences.SAME, Type.Primitive.BOOLEAN, pos, value, NULL);
  }

  static Expr compare(Op.Binary op, Expr left, Expr right, Pos pos) {
    return apply(op, Type.Primitive.BOOLEAN, pos, left, right);
  }

  static Expr and(Expr left, Expr right, Pos pos) {
    return new Conditional(left, right, FALSE, Type.Primitive.BOOLEAN, pos);
  }

  /** Only primitives convert: any other value is the same on the device under all its types. */
  static Expr convert(Expr value, Type target, Pos pos) {
    boolean needed =
        target instanceof Type.Primitive
            && !value.type().equals(target)
            && !value.type().equals(Type.Open.INVALID);
    return needed ? apply(Op.Simple.CAST, target, pos, value) : value;
  }
}
