package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.library.FieldReads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts a temporary's value back where it is used, if that keeps the order of evaluation. It also
 * finds array initialisers, which javac writes as one store for each element.
 */
final class Inlining {
  private final MethodTranslation in;
  private final Map<Var, Integer> reads = new HashMap<>();
  private final Map<Var, Integer> assignments = new HashMap<>();

  Inlining(MethodTranslation in, List<BasicBlock> blocks) {
    this.in = in;
    for (BasicBlock block : blocks) {
      Nodes nodes = Nodes.in(withTest(block));
      nodes.ofKind(Expr.Read.class).forEach(read -> reads.merge(read.variable(), 1, Integer::sum));
      nodes
          .ofKind(Stmt.Assign.class)
          .forEach(assign -> assignments.merge(assign.variable(), 1, Integer::sum));
    }
  }

  /** Whether it has changed anything. */
  boolean apply(BasicBlock block) {
    List<Stmt> given = withTest(block);
    List<Stmt> done = new ArrayList<>();
    for (Stmt statement : given) {
      Stmt current = statement;
      while (!done.isEmpty()
          && done.get(done.size() - 1) instanceof Stmt.Assign last
          && isTemporary(last.variable())
          && reads.getOrDefault(last.variable(), 0) == 1) {
        Substitution substitution = new Substitution(last);
        Stmt inlined = substitution.stmt(current);
        if (!substitution.done) {
          break;
        }
        done.remove(done.size() - 1);
        current = inlined;
      }
      done.add(current);
      gatherInitialiser(done);
    }
    boolean changed = done.size() < given.size();
    if (block.test != null) {
      block.test = ((Stmt.Return) done.remove(done.size() - 1)).value();
    }
    block.statements = done;
    return changed;
  }

  private static List<Stmt> withTest(BasicBlock block) {
    List<Stmt> all = new ArrayList<>(block.statements);
    if (block.test != null) {
      all.add(new Stmt.Return(block.test, block.pos));
    }
    return all;
  }

  private boolean isTemporary(Var variable) {
    return in.temporaries.contains(variable) && assignments.getOrDefault(variable, 0) == 1;
  }

  /** If the statements end with a new array and a store to each of its elements in turn. */
  private void gatherInitialiser(List<Stmt> done) {
    Expr.Apply lastStore = storeIn(done.get(done.size() - 1));
    long count = lastStore == null ? 0 : ((Expr.Const) lastStore.operand(1)).bits() + 1;
    if (count < 1 || count >= done.size()) {
      return;
    }
    List<Stmt> all = done.subList(done.size() - (int) count - 1, done.size());
    if (!(all.get(0) instanceof Stmt.Assign start
        && isTemporary(start.variable())
        && withoutCast(start.value()) instanceof Expr.Apply array
        && array.op() instanceof Op.LocalArray blank
        && array.operands().isEmpty()
        && blank.sizes().equals(List.of((int) count)))) {
      return;
    }
    List<Expr> elements = new ArrayList<>();
    for (Stmt statement : all.subList(1, all.size())) {
      Expr.Apply store = storeIn(statement);
      if (store == null
          || !((Expr.Read) store.operand(0)).variable().equals(start.variable())
          || !store.operand(1).equals(Expr.of(elements.size()))
          || Nodes.in(store.operand(2)).read().contains(start.variable())) {
        return;
      }
      elements.add(store.operand(2));
    }
    reads.merge(start.variable(), -elements.size(), Integer::sum);
    Expr listed =
        rectangle(elements, start.value().type(), array.pos()).orElse(array.withOperands(elements));
    all.clear();
    done.add(new Stmt.Assign(start.variable(), listed, start.pos()));
  }

  /** Empty unless the elements are rows that are listed too, and all of one shape. */
  private static Optional<Expr> rectangle(List<Expr> rows, Type declared, Pos pos) {
    List<Expr.Apply> listed =
        rows.stream()
            .flatMap(
                row ->
                    row instanceof Expr.Apply apply
                            && apply.op() instanceof Op.LocalArray
                            && !apply.operands().isEmpty()
                        ? Stream.of(apply)
                        : Stream.empty())
            .toList();
    if (listed.size() < rows.size()
        || !(declared instanceof Type.Array whole
            && listed.get(0).type() instanceof Type.Array row
            && whole.rank() == row.rank() + 1)
        || listed.stream()
            .anyMatch(each -> !each.op().equals(listed.get(0).op()) || !each.type().equals(row))) {
      return Optional.empty();
    }
    List<Integer> sizes = new ArrayList<>(((Op.LocalArray) listed.get(0).op()).sizes());
    sizes.add(0, rows.size());
    return Optional.of(
        new Expr.Apply(
            new Op.LocalArray(Hints.ARRAY, sizes),
            listed.stream().flatMap(each -> each.operands().stream()).toList(),
            new Type.Array(row.element(), whole.rank()),
            pos));
  }

  private static Expr withoutCast(Expr value) {
    return value instanceof Expr.Apply cast && cast.op() == Op.OnReferences.ERASED_CAST
        ? cast.operand(0)
        : value;
  }

  /** Null unless it stores in a variable's array, at a constant index. */
  private static Expr.@Nullable Apply storeIn(Stmt statement) {
    return statement instanceof Stmt.Evaluate evaluate
            && evaluate.value() instanceof Expr.Apply store
            && store.op() == Op.Simple.STORE
            && store.operand(0) instanceof Expr.Read
            && store.operand(1) instanceof Expr.Const
        ? store
        : null;
  }

  /** Replaces the read, unless something that the value must stay ahead of comes first. */
  private static final class Substitution extends Rewriter {
    private final Stmt.Assign assignment;
    private boolean done;
    private boolean tooLate;

    Substitution(Stmt.Assign assignment) {
      this.assignment = assignment;
    }

    @Override
    public Expr expr(Expr expr) {
      if (done || tooLate) {
        return expr;
      } else if (expr instanceof Expr.Read read && read.variable().equals(assignment.variable())) {
        done = true;
        return assignment.value();
      } else if (expr instanceof Expr.Conditional choice) {
        Expr condition = expr(choice.condition());
        tooLate |=
            !(choice.whenTrue() instanceof Expr.Const && choice.whenFalse() instanceof Expr.Const);
        return new Expr.Conditional(
            condition, choice.whenTrue(), choice.whenFalse(), choice.type(), choice.pos());
      }
      tooLate = expr instanceof Expr.Sequence;
      Expr rewritten = tooLate ? expr : super.expr(expr);
      tooLate |= expr instanceof Expr.Apply apply && !isHarmless(apply);
      return rewritten;
    }

    private static boolean isHarmless(Expr.Apply apply) {
      return apply.op() instanceof Op.Callback
          || (apply.op() == Op.OnReferences.ERASED_CAST
              && apply.operand(0).type() instanceof Type.Primitive)
          || (FieldReads.isArithmetic(apply.op())
              && apply.operand(0).type() instanceof Type.Primitive
              && !apply.has(Trait.CAN_FAULT));
    }
  }
}
