package dev.warpbean.processor.internal.ir;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** All the nodes of some code, parents first. Does not enter the bodies of lambdas. */
public final class Nodes {
  private final List<Object> all = new ArrayList<>();

  private final Rewriter collector =
      new Rewriter() {
        @Override
        public Expr expr(Expr expr) {
          all.add(expr);
          return super.expr(expr);
        }

        @Override
        public Stmt stmt(Stmt stmt) {
          all.add(stmt);
          return super.stmt(stmt);
        }
      };

  private Nodes() {}

  public static Nodes in(List<Stmt> body) {
    Nodes nodes = new Nodes();
    nodes.collector.body(body);
    return nodes;
  }

  public static Nodes in(Expr expr) {
    Nodes nodes = new Nodes();
    nodes.collector.expr(expr);
    return nodes;
  }

  public <T> List<T> ofKind(Class<T> kind) {
    return all.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public List<Expr.Apply> applications() {
    return ofKind(Expr.Apply.class);
  }

  public Set<Var> assigned() {
    return ofKind(Stmt.Assign.class).stream()
        .map(Stmt.Assign::variable)
        .collect(Collectors.toSet());
  }

  /** The variables that are assigned or declared. */
  public Set<Var> changing() {
    Set<Var> changing = new HashSet<>(assigned());
    ofKind(Stmt.Declare.class).forEach(declare -> changing.add(declare.variable()));
    return changing;
  }

  public boolean continues(Stmt.Loop loop) {
    return ofKind(Stmt.Continue.class).stream().anyMatch(jump -> jump.label().equals(loop.label()));
  }

  public Set<Var> read() {
    return ofKind(Expr.Read.class).stream().map(Expr.Read::variable).collect(Collectors.toSet());
  }
}
