package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Declares each variable in the innermost list of statements that has all its uses. */
final class Scoping extends Rewriter {
  /** Deeper code would overflow the stacks of nvcc's stages. */
  private static final int MOST_NESTING = 400;

  private final Map<Var, Type> variables;

  /** For each variable, the way to the statement that it is declared before. */
  private final Map<Var, List<Place>> homes = new LinkedHashMap<>();

  private final Map<Place, List<Var>> declared = new HashMap<>();
  private final List<Place> here = new ArrayList<>();
  private int lists;
  private int nesting;

  /** A statement, by the number of its list. */
  private record Place(int list, int index) {}

  private Scoping(Map<Var, Type> variables) {
    this.variables = variables;
  }

  /**
   * A value that a loop carries round is also assigned before the loop, or the JVM would not verify
   * it. So no such variable ends up inside.
   */
  static List<Stmt> declare(List<Stmt> body, Map<Var, Type> variables) {
    Scoping scoping = new Scoping(variables);
    scoping.body(body);
    scoping.homes.forEach(
        (variable, way) ->
            scoping
                .declared
                .computeIfAbsent(way.get(way.size() - 1), absent -> new ArrayList<>())
                .add(variable));
    scoping.lists = 0;
    return scoping.body(body);
  }

  @Override
  public List<Stmt> body(List<Stmt> body) {
    int list = lists++;
    List<Stmt> scoped = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      Place place = new Place(list, i);
      here.add(place);
      Stmt stmt = stmt(body.get(i));
      here.remove(here.size() - 1);
      Stmt last = stmt;
      for (Var variable : declared.getOrDefault(place, List.of())) {
        Type type = requireNonNull(variables.get(variable));
        if (stmt instanceof Stmt.Assign assign && assign.variable().equals(variable)) {
          last = new Stmt.Declare(variable, type, assign.value(), stmt.pos());
        } else {
          scoped.add(new Stmt.Declare(variable, type, null, stmt.pos()));
        }
      }
      scoped.add(last);
    }
    return scoped;
  }

  @Override
  public Stmt stmt(Stmt stmt) {
    if (stmt instanceof Stmt.Assign assign) {
      use(assign.variable());
    }
    return nested(() -> super.stmt(stmt));
  }

  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Expr.Read read) {
      use(read.variable());
    } else if (expr instanceof Expr.Lambda lambda) {
      lambda.captures().forEach(read -> use(read.variable()));
    }
    return nested(() -> super.expr(expr));
  }

  private <T> T nested(Supplier<T> step) {
    if (++nesting > MOST_NESTING) {
      throw new UnusableCode(
          Problem.TOO_COMPLEX, "The nesting of this code", MOST_NESTING + " levels");
    }
    T result = step.get();
    nesting--;
    return result;
  }

  private void use(Var variable) {
    if (variables.containsKey(variable)) {
      List<Place> home = homes.computeIfAbsent(variable, absent -> List.copyOf(here));
      int shared = 1;
      while (shared < Math.min(home.size(), here.size())
          && home.get(shared).list == here.get(shared).list) {
        shared++;
      }
      homes.put(variable, home.subList(0, shared));
    }
  }
}
