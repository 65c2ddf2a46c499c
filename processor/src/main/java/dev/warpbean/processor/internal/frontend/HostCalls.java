package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.AssertTree;
import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ThrowTree;
import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import org.jspecify.annotations.Nullable;

/** Translates what the host finishes: prints, {@code throw} and {@code assert}. */
final class HostCalls {

  private final Translation in;

  HostCalls(Translation in) {
    this.in = in;
  }

  /** Empty if the call is not on {@code System.out} or {@code System.err}. */
  Optional<Expr> print(
      ExecutableElement method, @Nullable ExpressionTree qualifier, MethodInvocationTree tree) {
    if (qualifier == null
        || !(in.elementIfAny(qualifier).orElse(null) instanceof VariableElement stream)
        || stream.getKind() != ElementKind.FIELD
        || !in.declarations.fieldRef(stream).owner().equals("java.lang.System")) {
      return Optional.empty();
    }
    MethodRef ref = in.declarations.ref(method);
    Op.Action action = Op.Action.ofPrint(ref.name(), ref.descriptor()).orElse(null);
    if (action == null) {
      throw Problem.UNSUPPORTED.at(
          in.pos(tree), "This form of System." + stream.getSimpleName() + "." + ref.name());
    }
    List<Expr> values = new ArrayList<>();
    List<List<Op.Piece>> arguments =
        tree.getArguments().stream().map(argument -> pieces(argument, values)).toList();
    return Optional.of(
        new Expr.Apply(
            new Op.HostCall(action, stream.getSimpleName().toString(), "", arguments),
            values,
            Type.Primitive.VOID,
            in.pos(tree)));
  }

  Stmt throwing(ThrowTree tree) {
    Pos pos = in.pos(tree);
    if (!(Expressions.withoutParentheses(tree.getExpression()) instanceof NewClassTree creation
        && in.element(creation) instanceof ExecutableElement constructor
        && takesOnlyText(constructor))) {
      return new Stmt.Evaluate(
          Expr.apply(
              Op.HostCall.throwingOperand(),
              Type.Primitive.VOID,
              pos,
              in.expressions.translate(tree.getExpression())),
          pos);
    }
    TypeElement type = Declarations.ownerOf(constructor);
    String descriptor = in.declarations.descriptor(constructor);

    List<Expr> values = new ArrayList<>();
    List<List<Op.Piece>> arguments =
        creation.getArguments().stream().map(argument -> pieces(argument, values)).toList();
    Op.HostCall call =
        new Op.HostCall(
            Op.Action.THROW, in.declarations.binaryName(type), descriptor + "V", arguments);
    return new Stmt.Evaluate(new Expr.Apply(call, values, Type.Primitive.VOID, pos), pos);
  }

  /** Empty unless the call makes an exception or text, which is left to the host. */
  Optional<Expr> deferred(ExecutableElement method, List<Expr> operands, Type result, Pos pos) {
    MethodRef ref = in.declarations.ref(method);
    TypeElement owner = Declarations.ownerOf(method);
    if (method.getKind() == ElementKind.CONSTRUCTOR && in.declarations.isThrowable(owner)) {
      if (needsInstance(owner)) {
        throw Problem.THROW.at(pos);
      }
      return Optional.of(
          new Expr.Apply(
              new Op.Deferred(
                  Op.Step.NEW, ref.owner(), ref.name(), ref.descriptor() + "V", operands.size()),
              operands,
              result,
              pos));
    } else if (!formats(method)) {
      return Optional.empty();
    }
    Op.Step step = Declarations.has(method, Modifier.STATIC) ? Op.Step.STATIC : Op.Step.VIRTUAL;
    return Optional.of(
        new Expr.Apply(
            new Op.Deferred(
                step,
                ref.owner(),
                ref.name(),
                ref.descriptor() + "Ljava/lang/String;",
                operands.size()),
            operands,
            result,
            pos));
  }

  boolean formats(ExecutableElement method) {
    return in.isString(method.getReturnType()) && HostWork.formats(in.declarations.ref(method));
  }

  private boolean takesOnlyText(ExecutableElement constructor) {
    return !needsInstance(Declarations.ownerOf(constructor))
        && in.declarations
            .descriptor(constructor)
            .matches("\\(([ZBCSIJFD]|Ljava/lang/(String|Object);)*\\)");
  }

  private static boolean needsInstance(TypeElement type) {
    return type.getNestingKind() != NestingKind.TOP_LEVEL
        && !Declarations.has(type, Modifier.STATIC);
  }

  Stmt assertion(AssertTree tree) {
    Pos pos = in.pos(tree);
    Expr holds = in.expressions.as(tree.getCondition(), Type.Primitive.BOOLEAN);
    List<Expr> values = new ArrayList<>();
    List<List<Op.Piece>> detail =
        tree.getDetail() == null ? List.of() : List.of(pieces(tree.getDetail(), values));
    Op.HostCall call =
        new Op.HostCall(
            Op.Action.THROW,
            AssertionError.class.getName(),
            detail.isEmpty() ? "()V" : "(Ljava/lang/Object;)V",
            detail);
    Expr fails =
        Expr.and(
            Expr.apply(Op.Simple.ASSERTS_ENABLED, Type.Primitive.BOOLEAN, pos),
            Expr.not(holds, pos),
            pos);
    return new Stmt.If(
        fails, new Stmt.Evaluate(new Expr.Apply(call, values, Type.Primitive.VOID, pos), pos));
  }

  /** Splits an argument into text and values, adding the values' expressions to {@code values}. */
  private List<Op.Piece> pieces(ExpressionTree given, List<Expr> values) {
    ExpressionTree tree = Expressions.withoutParentheses(given);
    Optional<String> constant = constantText(tree);
    if (constant.isPresent()) {
      return List.of(new Op.Text(constant.get()));
    } else if (tree instanceof BinaryTree join && in.isString(in.mirror(tree))) {
      List<Op.Piece> joined =
          new ArrayList<>(
              in.nested(tree, () -> pieces(join.getLeftOperand(), values), List.<Op.Piece>of()));
      joined.addAll(pieces(join.getRightOperand(), values));
      return joined;
    }

    if (tree instanceof MethodInvocationTree call
        && call.getMethodSelect() instanceof MemberSelectTree method
        && method.getIdentifier().contentEquals("name")
        && call.getArguments().isEmpty()
        && in.mapped(in.mirror(method.getExpression())).orElse(null)
            instanceof Type.Enumeration enumeration) {
      values.add(in.expressions.as(method.getExpression(), Type.Primitive.INT));
      return List.of(new Op.Choice(enumeration.constants()));
    }
    values.add(in.expressions.translate(tree));
    return List.of(new Op.Value());
  }

  private Optional<String> constantText(ExpressionTree given) {
    ExpressionTree tree = Expressions.withoutParentheses(given);
    Object value = null;
    if (tree instanceof LiteralTree literal) {
      value = literal.getValue();
    } else if ((tree instanceof IdentifierTree || tree instanceof MemberSelectTree)
        && in.elementIfAny(tree).orElse(null) instanceof VariableElement variable) {
      value = variable.getConstantValue();
    }
    return value instanceof String text ? Optional.of(text) : Optional.empty();
  }
}
