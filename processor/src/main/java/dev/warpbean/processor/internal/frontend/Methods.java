package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** Translates whole methods and record constructors. */
final class Methods {
  private final Translation in;

  Methods(Translation in) {
    this.in = in;
  }

  Function method(ExecutableElement method, MethodTree tree) {
    List<Function.Parameter> parameters = new ArrayList<>();
    if (!Declarations.has(method, Modifier.STATIC)) {
      parameters.add(in.declareSelf(Declarations.ownerOf(method), tree));
    }
    parameters.addAll(parameters(tree));
    in.result = method.getReturnType();
    Type result = in.recover(() -> in.type(in.result, tree), Type.Open.INVALID);
    if (Declarations.has(method, Modifier.SYNCHRONIZED)) {
      in.refusals.add(Problem.SYNCHRONIZED.at(in.pos(tree)));
    }
    if (in.declarations.hidesWithoutOverriding(method)) {
      in.refusals.add(
          Problem.UNSUPPORTED.at(
              in.pos(tree),
              "A method that is like a package-private one of its superclass, and cannot override"
                  + " it,"));
    }
    List<Stmt> body =
        new ArrayList<>(
            in.ref.isSuperCall()
                ? List.of()
                : new Enums(in).overridesOf(method, parameters, result, in.pos(tree)));
    body.addAll(in.statements.body(tree.getBody()));
    Mode mode = Annotated.kernel(method).map(Annotated::mode).orElse(null);
    return new Function(
        in.ref,
        parameters,
        result,
        body,
        in.pos(tree),
        mode,
        Annotated.find(method, Annotated.NO_INLINE).isPresent());
  }

  /** A record's constructor is a function that returns its record. */
  Function constructor(ExecutableElement constructor, MethodTree tree) {
    TypeElement record = Declarations.ownerOf(constructor);
    if (record.getKind() != ElementKind.RECORD) {
      return new ClassConstructor(in, tree).function();
    }
    Pos pos = in.pos(tree);
    List<Function.Parameter> parameters = parameters(tree);
    Type type = in.recover(() -> in.type(record.asType(), tree), Type.Open.INVALID);
    List<Stmt> body = new ArrayList<>();
    List<? extends StatementTree> statements = tree.getBody().getStatements();
    Expr result =
        constructor.equals(in.declarations.canonicalConstructor(record))
            ? canonical(record, type, parameters, statements, body, pos)
            : delegating(type, statements, body, pos);
    Rewriter returnsRecord =
        new Rewriter() {
          @Override
          public Stmt stmt(Stmt stmt) {
            return stmt instanceof Stmt.Return
                ? new Stmt.Return(result, stmt.pos())
                : super.stmt(stmt);
          }
        };
    body.add(new Stmt.Return(null, pos));
    return new Function(in.ref, parameters, type, returnsRecord.body(body), pos);
  }

  private List<Function.Parameter> parameters(MethodTree tree) {
    return tree.getParameters().stream()
        .map(parameter -> in.declare(in.element(parameter), parameter))
        .toList();
  }

  private Expr canonical(
      TypeElement record,
      Type type,
      List<Function.Parameter> parameters,
      List<? extends StatementTree> statements,
      List<Stmt> body,
      Pos pos) {
    List<Function.Parameter> fields = new ArrayList<>();
    for (VariableElement field : ElementFilter.fieldsIn(record.getEnclosedElements())) {
      if (!Declarations.has(field, Modifier.STATIC)) {
        fields.add(in.declare(field, parameters.get(fields.size()).type()));
      }
    }
    in.self = () -> struct(fields, type, pos);
    List<Stmt> own =
        in.statements.all(
            statements.stream().filter(statement -> !callsConstructor(statement)).toList());
    Nodes nodes = Nodes.in(own);
    Set<Var> assigned = nodes.assigned();
    Set<Var> read = nodes.read();
    fields.stream()
        .filter(field -> assigned.contains(field.variable()) || read.contains(field.variable()))
        .forEach(field -> body.add(new Stmt.Declare(field.variable(), field.type(), null, pos)));
    body.addAll(own);
    // javac adds the assignments of a compact or implicit constructor only later.
    return struct(
        fields.stream().anyMatch(field -> assigned.contains(field.variable()))
            ? fields
            : parameters,
        type,
        pos);
  }

  private Expr delegating(
      Type type, List<? extends StatementTree> statements, List<Stmt> body, Pos pos) {
    Expr.Read self = new Expr.Read(in.newVar("self"), type);
    in.self = () -> self;
    for (StatementTree statement : statements) {
      if (callsConstructor(statement)) {
        body.add(
            new Stmt.Declare(
                self.variable(),
                type,
                in.expressions.translate(((ExpressionStatementTree) statement).getExpression()),
                pos));
      } else {
        body.addAll(in.statements.all(List.of(statement)));
      }
    }
    return self;
  }

  static boolean callsConstructor(StatementTree statement) {
    return calls(statement, "this") || calls(statement, "super");
  }

  /** {@code keyword} is {@code this} or {@code super}. */
  static boolean calls(StatementTree statement, String keyword) {
    return statement instanceof ExpressionStatementTree expression
        && expression.getExpression() instanceof MethodInvocationTree call
        && (call.getMethodSelect() instanceof IdentifierTree name
                ? name.getName()
                : ((MemberSelectTree) call.getMethodSelect()).getIdentifier())
            .contentEquals(keyword);
  }

  private static Expr struct(List<Function.Parameter> components, Type type, Pos pos) {
    return new Expr.Apply(
        Op.Simple.NEW_STRUCT,
        components.stream().<Expr>map(Function.Parameter::read).toList(),
        type,
        pos);
  }
}
