package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Translates operators and assignments, making Java's promotions and narrowings explicit. */
final class Operators {
  private final Translation in;

  /** Something assignable: an array's element if it has an index, or else a local. */
  private record Place(Expr base, @Nullable Expr index, Type type) {}

  Operators(Translation in) {
    this.in = in;
  }

  Expr unary(UnaryTree tree) {
    Pos pos = in.pos(tree);
    Expr operand = in.expressions.translate(tree.getExpression());
    Type type = primitive(operand, tree).promoted();
    Expr promoted = Expr.convert(operand, type, pos);
    return switch (tree.getKind()) {
      case UNARY_MINUS -> Expr.apply(Op.Unary.NEGATE, type, pos, promoted);
      case BITWISE_COMPLEMENT -> Expr.apply(Op.Unary.COMPLEMENT, type, pos, promoted);
      case LOGICAL_COMPLEMENT -> Expr.not(promoted, pos);
      default -> promoted;
    };
  }

  Expr binary(BinaryTree tree) {
    Pos pos = in.pos(tree);
    if (in.isString(in.mirror(tree))) {
      throw Problem.STRING.at(pos, "String concatenation");
    }
    Expr left = in.expressions.translate(tree.getLeftOperand());
    Expr right = in.expressions.translate(tree.getRightOperand());
    if (tree.getKind() == Tree.Kind.CONDITIONAL_AND) {
      return Expr.and(left, right, pos);
    } else if (tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
      return new Expr.Conditional(left, Expr.TRUE, right, Type.Primitive.BOOLEAN, pos);
    }
    Op.Binary op = operator(tree);
    boolean references =
        !in.mirror(tree.getLeftOperand()).getKind().isPrimitive()
            && !in.mirror(tree.getRightOperand()).getKind().isPrimitive();
    if (references && (op == Op.Binary.EQUAL || op == Op.Binary.NOT_EQUAL)) {
      if (!(left.type() instanceof Type.Enumeration && left.type().equals(right.type()))) {
        throw Problem.IDENTITY.at(
            pos, (op == Op.Binary.EQUAL ? "==" : "!=") + " on " + in.mirror(tree.getLeftOperand()));
      }
      return Expr.apply(op, Type.Primitive.BOOLEAN, pos, left, right);
    }
    return arithmetic(op, left, right, tree);
  }

  /** Empty if {@code tree} assigns nothing. */
  Optional<Expr> assignment(ExpressionTree tree, boolean valueUsed) {
    if (tree instanceof AssignmentTree plain) {
      return Optional.of(assign(plain, valueUsed));
    } else if (tree instanceof CompoundAssignmentTree compound) {
      return Optional.of(
          update(
              tree,
              compound.getVariable(),
              () -> in.expressions.translate(compound.getExpression()),
              valueUsed));
    } else if (tree instanceof UnaryTree step && isStep(tree)) {
      return Optional.of(update(tree, step.getExpression(), () -> Expr.of(1), valueUsed));
    }
    return Optional.empty();
  }

  /** Whether it is {@code ++} or {@code --}. */
  static boolean isStep(Tree tree) {
    return tree.getKind().name().endsWith("CREMENT");
  }

  private Expr assign(AssignmentTree tree, boolean valueUsed) {
    Place place = place(tree.getVariable());
    Expr value = in.expressions.as(tree.getExpression(), place.type);
    Pos pos = in.pos(tree);
    Temporaries steps = in.temporaries(pos);
    return store(valueUsed ? stable(place, value, steps) : place, value, valueUsed, steps, pos);
  }

  private Expr update(
      ExpressionTree tree, ExpressionTree variable, Supplier<Expr> operand, boolean valueUsed) {
    Pos pos = in.pos(tree);
    Temporaries steps = in.temporaries(pos);
    Place given = place(variable);
    Expr right = operand.get();
    Place place = stable(given, right, steps);
    Expr old =
        place.index == null
            ? place.base
            : Expr.apply(Op.Simple.LOAD, place.type, pos, place.base, place.index);
    boolean givesOld = valueUsed && tree.getKind().name().startsWith("POSTFIX");
    if (givesOld) {
      old = steps.save("old", old);
    }
    Expr updated = Expr.convert(arithmetic(operator(tree), old, right, tree), place.type, pos);
    Expr stored = store(place, updated, valueUsed && !givesOld, steps, pos);
    return givesOld ? steps.then(old) : stored;
  }

  private static Place stable(Place place, Expr later, Temporaries steps) {
    if (place.index == null) {
      return place;
    }
    return new Place(
        steps.stable("array", place.base, List.of(place.index, later)),
        steps.stable("index", place.index, List.of(later)),
        place.type);
  }

  private static Expr store(
      Place place, Expr value, boolean valueUsed, Temporaries steps, Pos pos) {
    if (place.index == null) {
      steps.add(new Stmt.Assign(((Expr.Read) place.base).variable(), value, pos));
      return steps.then(valueUsed ? place.base : Expr.zero(Type.Primitive.VOID));
    }
    Expr stored = valueUsed ? steps.stable("value", value, List.of()) : value;
    steps.add(
        new Stmt.Evaluate(
            Expr.apply(Op.Simple.STORE, Type.Primitive.VOID, pos, place.base, place.index, stored),
            pos));
    return steps.then(valueUsed ? stored : Expr.zero(Type.Primitive.VOID));
  }

  private Place place(ExpressionTree tree) {
    Expr target = in.expressions.translate(tree);
    if (target instanceof Expr.Read && !target.type().equals(Type.Open.INVALID)) {
      return new Place(target, null, target.type());
    } else if (target instanceof Expr.Apply load && load.op() == Op.Simple.LOAD) {
      if (load.type() instanceof Type.Array) {
        throw Problem.ROW_ASSIGNMENT.at(in.pos(tree));
      }
      return new Place(load.operand(0), load.operand(1), load.type());
    }
    if (!target.type().equals(Type.Open.INVALID)) {
      // Everything else that translates is final.
      throw new Javac.Unattributed();
    }
    throw in.unsupported(tree);
  }

  private Expr arithmetic(Op.Binary op, Expr left, Expr right, Tree at) {
    Pos pos = in.pos(at);
    Type.Primitive leftType = primitive(left, at);
    Type.Primitive rightType = primitive(right, at);
    Type type = op.isShift() ? leftType.promoted() : leftType.promotedWith(rightType);
    return Expr.apply(
        op,
        op.isComparison() ? Type.Primitive.BOOLEAN : type,
        pos,
        Expr.convert(left, type, pos),
        Expr.convert(right, op.isShift() ? Type.Primitive.INT : type, pos));
  }

  private Type.Primitive primitive(Expr operand, Tree at) {
    if (operand.type() instanceof Type.Primitive primitive) {
      return primitive;
    }
    throw Problem.UNSUPPORTED.at(in.pos(at), "This operator on " + operand.type().label());
  }

  private Op.Binary operator(Tree tree) {
    return switch (tree.getKind()) {
      case PLUS, PLUS_ASSIGNMENT, PREFIX_INCREMENT, POSTFIX_INCREMENT -> Op.Binary.ADD;
      case MINUS, MINUS_ASSIGNMENT, PREFIX_DECREMENT, POSTFIX_DECREMENT -> Op.Binary.SUBTRACT;
      case MULTIPLY, MULTIPLY_ASSIGNMENT -> Op.Binary.MULTIPLY;
      case DIVIDE, DIVIDE_ASSIGNMENT -> Op.Binary.DIVIDE;
      case REMAINDER, REMAINDER_ASSIGNMENT -> Op.Binary.REMAINDER;
      case LEFT_SHIFT, LEFT_SHIFT_ASSIGNMENT -> Op.Binary.SHIFT_LEFT;
      case RIGHT_SHIFT, RIGHT_SHIFT_ASSIGNMENT -> Op.Binary.SHIFT_RIGHT;
      case UNSIGNED_RIGHT_SHIFT, UNSIGNED_RIGHT_SHIFT_ASSIGNMENT -> Op.Binary.SHIFT_RIGHT_UNSIGNED;
      case AND, AND_ASSIGNMENT -> Op.Binary.AND;
      case OR, OR_ASSIGNMENT -> Op.Binary.OR;
      case XOR, XOR_ASSIGNMENT -> Op.Binary.XOR;
      case EQUAL_TO -> Op.Binary.EQUAL;
      case NOT_EQUAL_TO -> Op.Binary.NOT_EQUAL;
      case LESS_THAN -> Op.Binary.LESS;
      case LESS_THAN_EQUAL -> Op.Binary.LESS_OR_EQUAL;
      case GREATER_THAN -> Op.Binary.GREATER;
      case GREATER_THAN_EQUAL -> Op.Binary.GREATER_OR_EQUAL;
      default -> throw in.unsupported(tree);
    };
  }
}
