package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;

/**
 * Translates a constructor of an ordinary class, with all that javac puts into it, in Java's order.
 */
final class ClassConstructor {
  private final Translation in;
  private final MethodTree tree;
  private final Function.Parameter self;

  ClassConstructor(Translation in, MethodTree tree) {
    this.in = in;
    this.tree = tree;
    this.self = in.declareSelf(in.owner, tree);
  }

  /** It takes the object, what the class captures, and then its own parameters. */
  Function function() {
    List<Function.Parameter> parameters = new ArrayList<>(List.of(self));
    List<? extends StatementTree> statements = tree.getBody().getStatements();
    boolean delegates = statements.stream().anyMatch(statement -> Methods.calls(statement, "this"));
    List<Stmt> body = new ArrayList<>();
    for (Element captured : in.captures.of(in.owner)) {
      Function.Parameter parameter = in.declare(captured, tree);
      parameters.add(parameter);
      if (!delegates) {
        body.add(assignment(in.captures.fieldName(in.owner, captured), parameter.read(), tree));
      }
    }
    tree.getParameters()
        .forEach(parameter -> parameters.add(in.declare(in.element(parameter), parameter)));
    for (StatementTree statement : statements) {
      boolean callsSuper = Methods.calls(statement, "super");
      if (!callsSuper
          || !Declarations.EMPTY_CLASSES.contains(in.className(in.owner.getSuperclass()))) {
        body.addAll(in.statements.all(List.of(statement)));
      }
      if (callsSuper) {
        body.addAll(initialisers());
      }
    }
    return new Function(in.ref, parameters, Type.Primitive.VOID, body, in.pos(tree));
  }

  private List<Stmt> initialisers() {
    List<Stmt> body = new ArrayList<>();
    for (Tree member : ((ClassTree) in.javac.declaration(in.owner).getLeaf()).getMembers()) {
      if (member instanceof BlockTree block && !block.isStatic()) {
        requireValid(block);
        body.addAll(in.statements.all(List.of(block)));
      } else if (member instanceof VariableTree variable
          && variable.getInitializer() != null
          && in.element(variable) instanceof VariableElement field
          && !Declarations.has(field, Modifier.STATIC)) {
        requireValid(variable);
        Expr value =
            in.arrays.madeFor(
                field,
                variable,
                () -> in.expressions.assigned(variable.getInitializer(), field.asType()));
        body.add(assignment(in.declarations.fieldName(field), value, variable));
      }
    }
    return body;
  }

  private void requireValid(Tree member) {
    if (in.javac.hasErrors(in.path(member))) {
      throw new Javac.Unattributed();
    }
  }

  private Stmt assignment(String field, Expr value, Tree at) {
    Pos pos = in.pos(at);
    return new Stmt.Evaluate(
        Expr.apply(
            new Op.SetMember(in.ref.owner(), field), Type.Primitive.VOID, pos, self.read(), value),
        pos);
  }
}
