package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.RETURN;

import dev.warpbean.processor.internal.ir.Completion;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes out the jumps that {@link Structure} has written and a source would not have. It gives
 * loops their conditions and updates back, by which range analysis knows a counted loop.
 */
final class Jumps {
  /** What a jump does, whatever its place. */
  private record Way(Class<?> kind, @Nullable Var label) {
    static final Way RETURN = new Way(Stmt.Return.class, null);

    static Optional<Way> of(Stmt stmt) {
      if (stmt instanceof Stmt.Break jump) {
        return Optional.of(new Way(Stmt.Break.class, jump.label()));
      } else if (stmt instanceof Stmt.Continue jump) {
        return Optional.of(new Way(Stmt.Continue.class, jump.label()));
      }
      return Optional.of(RETURN)
          .filter(unused -> stmt instanceof Stmt.Return exit && exit.value() == null);
    }
  }

  private Jumps() {}

  static List<Stmt> tidy(List<Stmt> body) {
    return tidy(body, Set.of(Way.RETURN));
  }

  /** {@code onward} are the jumps that lead where the end of the code does. */
  private static List<Stmt> tidy(List<Stmt> code, Set<Way> onward) {
    List<Stmt> tidied = new ArrayList<>();
    for (int i = 0; i < code.size(); i++) {
      tidied.addAll(statement(code.get(i), i == code.size() - 1 ? onward : Set.of()));
    }
    return tidied;
  }

  private static List<Stmt> statement(Stmt stmt, Set<Way> onward) {
    if (stmt instanceof Stmt.If branch) {
      return flattened(branch, tidy(branch.whenTrue(), onward), tidy(branch.whenFalse(), onward));
    } else if (stmt instanceof Stmt.Block block) {
      Set<Way> ends = new HashSet<>(onward);
      ends.add(new Way(Stmt.Break.class, block.label()));
      List<Stmt> body = tidy(block.body(), ends);
      return Completion.isLeft(block.label(), body)
          ? List.of(new Stmt.Block(block.label(), body, block.pos()))
          : body;
    } else if (stmt instanceof Stmt.Loop loop) {
      List<Stmt> body = replaced(loop.body(), onward, pos -> new Stmt.Break(loop.label(), pos));
      return List.of(shaped(loop, tidy(body, Set.of(new Way(Stmt.Continue.class, loop.label())))));
    } else if (stmt instanceof Stmt.Switch choice) {
      List<Stmt.Case> cases =
          choice.cases().stream()
              .map(
                  each ->
                      new Stmt.Case(
                          each.values(),
                          tidy(
                              replaced(
                                  each.body(), onward, pos -> new Stmt.Break(choice.label(), pos)),
                              Set.of())))
              .toList();
      return List.of(new Stmt.Switch(choice.label(), choice.selector(), cases, choice.pos()));
    }
    return Way.of(stmt).filter(onward::contains).isPresent() ? List.of() : List.of(stmt);
  }

  /** A branch that ends in a jump needs no {@code else}. */
  private static List<Stmt> flattened(Stmt.If branch, List<Stmt> whenTrue, List<Stmt> whenFalse) {
    boolean trueEnds = !Completion.completes(whenTrue);
    boolean falseEnds = !Completion.completes(whenFalse);
    boolean swaps =
        trueEnds == falseEnds
            ? (trueEnds ? whenFalse.size() < whenTrue.size() : whenTrue.isEmpty())
            : falseEnds;
    Expr condition = swaps ? Conditions.not(branch.condition(), branch.pos()) : branch.condition();
    List<Stmt> first = swaps ? whenFalse : whenTrue;
    List<Stmt> second = swaps ? whenTrue : whenFalse;
    boolean flat = trueEnds || falseEnds;
    List<Stmt> code =
        new ArrayList<>(
            List.of(new Stmt.If(condition, first, flat ? List.of() : second, branch.pos())));
    code.addAll(flat ? second : List.of());
    return code;
  }

  private static Stmt shaped(Stmt.Loop loop, List<Stmt> given) {
    List<Stmt> body = new ArrayList<>(given);
    Expr condition = Expr.TRUE;
    if (!body.isEmpty()
        && body.get(0) instanceof Stmt.If test
        && test.whenFalse().isEmpty()
        && test.whenTrue().size() == 1
        && test.whenTrue().get(0) instanceof Stmt.Break exit
        && exit.label().equals(loop.label())) {
      condition = Conditions.not(test.condition(), test.pos());
      body.remove(0);
    }
    List<Stmt> update = new ArrayList<>();
    Nodes nodes = Nodes.in(body);
    while (!nodes.continues(loop)
        && !body.isEmpty()
        && isStep(body.get(body.size() - 1), nodes.assigned())) {
      update.add(0, body.remove(body.size() - 1));
    }
    if (!body.isEmpty() && body.get(body.size() - 1) instanceof Stmt.Block last) {
      body.remove(body.size() - 1);
      body.addAll(
          replaced(
              last.body(),
              Set.of(new Way(Stmt.Break.class, last.label())),
              pos -> new Stmt.Continue(loop.label(), pos)));
    }
    return loop.with(condition, body, update);
  }

  /** Whether it moves a whole number on by an amount that the loop does not work out. */
  private static boolean isStep(Stmt stmt, Set<Var> changing) {
    return stmt instanceof Stmt.Assign assign
        && assign.value() instanceof Expr.Apply step
        && step.op() instanceof Op.Binary
        && (step.type() == Type.Primitive.INT || step.type() == Type.Primitive.LONG)
        && step.operand(0) instanceof Expr.Read old
        && old.variable().equals(assign.variable())
        && Collections.disjoint(Nodes.in(step.operand(1)).read(), changing);
  }

  private static List<Stmt> replaced(
      List<Stmt> code, Set<Way> ways, java.util.function.Function<Pos, Stmt> jump) {
    return new Rewriter() {
      @Override
      public Stmt stmt(Stmt stmt) {
        return Way.of(stmt).filter(way -> !way.equals(Way.RETURN) && ways.contains(way)).isPresent()
            ? jump.apply(stmt.pos())
            : super.stmt(stmt);
      }

      @Override
      public Expr expr(Expr expr) {
        return expr;
      }
    }.body(code);
  }
}
