package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;

/** Translates operators and assignments, making Java's promotions and narrowings explicit. */
final class Operators {
  private final Translation in;

  Operators(Translation in) {
    this.in = in;
  }

  Expr unary(UnaryTree tree) {
    Pos pos = in.pos(tree);
    Expr operand = in.expressions.unboxed(tree.getExpression());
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
      return joined(
          in.expressions.translate(tree.getLeftOperand()),
          in.expressions.translate(tree.getRightOperand()),
          pos);
    } else if ((tree.getKind() == Tree.Kind.EQUAL_TO || tree.getKind() == Tree.Kind.NOT_EQUAL_TO)
        && !in.mirror(tree.getLeftOperand()).getKind().isPrimitive()
        && !in.mirror(tree.getRightOperand()).getKind().isPrimitive()) {
      Expr same =
          Expr.apply(
              Op.OnReferences.SAME,
              Type.Primitive.BOOLEAN,
              pos,
              compared(tree.getLeftOperand()),
              compared(tree.getRightOperand()));
      return tree.getKind() == Tree.Kind.EQUAL_TO ? same : Expr.not(same, pos);
    }
    Expr left = in.expressions.unboxed(tree.getLeftOperand());
    Expr right = in.expressions.unboxed(tree.getRightOperand());

    if (tree.getKind() == Tree.Kind.CONDITIONAL_AND) {
      return Expr.and(left, right, pos);
    } else if (tree.getKind() == Tree.Kind.CONDITIONAL_OR) {
      return new Expr.Conditional(left, Expr.TRUE, right, Type.Primitive.BOOLEAN, pos);
    }
    return arithmetic(operator(tree), left, right, tree);
  }

  private static Expr joined(Expr left, Expr right, Pos pos) {
    return constantText(left)
        .flatMap(first -> constantText(right).<Expr>map(second -> Expr.text(first + second)))
        .orElseGet(() -> Expr.apply(Op.OnReferences.CONCAT, Type.Open.STRING, pos, left, right));
  }

  private static Optional<String> constantText(Expr value) {
    if (value instanceof Expr.Const && value.type() instanceof Type.Text text) {
      return Optional.of(text.text());
    }
    return Constants.fold(value)
        .filter(constant -> constant.type() instanceof Type.Primitive)
        .map(
            constant ->
                constant.type() == Type.Primitive.CHAR
                    ? String.valueOf((char) constant.bits())
                    : constant.type() == Type.Primitive.BOOLEAN
                        ? String.valueOf(constant.bits() != 0)
                        : Constants.number(constant).toString());
  }

  /** The device has no {@code Class} objects, but it can tell whether two would be the same. */
  private Expr compared(ExpressionTree given) {
    ExpressionTree tree = Expressions.withoutParentheses(given);
    if (tree instanceof MemberSelectTree literal
        && literal.getIdentifier().contentEquals("class")
        && in.mirror(literal.getExpression()).getKind() == TypeKind.DECLARED) {
      return Expr.classNamed(in.className(in.mirror(literal.getExpression())));
    } else if (tree instanceof MethodInvocationTree call
        && call.getArguments().isEmpty()
        && in.element(call.getMethodSelect()).getSimpleName().contentEquals("getClass")) {
      Expr object =
          call.getMethodSelect() instanceof MemberSelectTree method
              ? in.expressions.translate(method.getExpression())
              : in.instances.of(in.owner, tree);
      return Expr.apply(Op.OnReferences.CLASS_OF, Type.Open.OBJECT, in.pos(tree), object);
    }
    return in.expressions.translate(given);
  }

  /** Empty if {@code tree} assigns nothing. */
  Optional<Expr> assignment(ExpressionTree tree, boolean valueUsed) {
    if (tree instanceof AssignmentTree plain) {
      return Optional.of(assign(plain, valueUsed));
    } else if (tree instanceof CompoundAssignmentTree compound) {
      if (in.isString(in.mirror(tree))) {
        throw Problem.STRING.at(in.pos(tree), "+= on a String");
      }
      return Optional.of(
          update(
              tree,
              compound.getVariable(),
              () -> in.expressions.unboxed(compound.getExpression()),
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
    Expr place = place(tree.getVariable());
    Supplier<Expr> converted =
        () -> in.expressions.assigned(tree.getExpression(), in.mirror(tree.getVariable()));
    Expr value =
        in.elementIfAny(Expressions.withoutParentheses(tree.getVariable()))
            .filter(VariableElement.class::isInstance)
            .map(variable -> in.arrays.madeFor(variable, tree, converted))
            .orElseGet(converted);
    Pos pos = in.pos(tree);
    Temporaries steps = in.temporaries(pos);
    return store(valueUsed ? stable(place, value, steps) : place, value, valueUsed, steps, pos);
  }

  private Expr update(
      ExpressionTree tree, ExpressionTree variable, Supplier<Expr> operand, boolean valueUsed) {
    Pos pos = in.pos(tree);
    Temporaries steps = in.temporaries(pos);
    Expr given = place(variable);
    Expr right = operand.get();
    Expr place = stable(given, right, steps);
    Expr old = Expressions.unboxed(place, in.mirror(variable), pos);

    boolean givesOld = valueUsed && tree.getKind().name().startsWith("POSTFIX");
    if (givesOld) {
      old = steps.save("old", old);
    }
    Expr updated = Expr.convert(arithmetic(operator(tree), old, right, tree), place.type(), pos);
    Expr stored = store(place, updated, valueUsed && !givesOld, steps, pos);
    return givesOld ? steps.then(old) : stored;
  }

  private static Expr stable(Expr place, Expr later, Temporaries steps) {
    if (!(place instanceof Expr.Apply access)) {
      return place;
    }
    List<Expr> operands = new ArrayList<>(access.operands());
    operands.add(later);
    for (int i = 0; i < access.operands().size(); i++) {
      String name = access.op() != Op.Simple.LOAD ? "object" : i == 0 ? "array" : "index";
      operands.set(
          i, steps.stable(name, operands.get(i), operands.subList(i + 1, operands.size())));
    }
    return access.withOperands(List.copyOf(operands.subList(0, access.operands().size())));
  }

  private static Expr store(Expr place, Expr value, boolean valueUsed, Temporaries steps, Pos pos) {
    if (!(place instanceof Expr.Apply access)) {
      steps.add(new Stmt.Assign(((Expr.Read) place).variable(), value, pos));
      return steps.then(valueUsed ? place : Expr.zero(Type.Primitive.VOID));
    }
    Expr stored = valueUsed ? steps.stable("value", value, List.of()) : value;
    List<Expr> operands = new ArrayList<>(access.operands());
    operands.add(stored);
    Op op =
        access.op() instanceof Op.Member field
            ? new Op.SetMember(field.owner(), field.name())
            : Op.Simple.STORE;
    steps.add(new Stmt.Evaluate(new Expr.Apply(op, operands, Type.Primitive.VOID, pos), pos));
    return steps.then(valueUsed ? stored : Expr.zero(Type.Primitive.VOID));
  }

  /** Something assignable, as the expression that reads it: a local, an element or a field. */
  private Expr place(ExpressionTree tree) {
    Expr target = in.expressions.translate(tree);
    if (target.type().equals(Type.Open.INVALID)) {
      throw in.unsupported(tree);
    } else if (target instanceof Expr.Apply load && load.op() == Op.Simple.LOAD) {
      if (load.type() instanceof Type.Array) {
        throw Problem.ROW_ASSIGNMENT.at(in.pos(tree));
      }
    } else if (!(target instanceof Expr.Read
        || (target instanceof Expr.Apply field && field.op() instanceof Op.Member))) {
      // Everything else that translates is final.
      throw new Javac.Unattributed();
    }
    return target;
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
