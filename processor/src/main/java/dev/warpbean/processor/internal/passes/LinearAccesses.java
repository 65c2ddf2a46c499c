package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The accesses in some code that one test before it can check for every value of a counter: those
 * whose array does not change, and whose index is {@code a * counter + b}. Such an index, if it is
 * in bounds at both ends without wrapping, is in bounds all the way.
 */
final class LinearAccesses {
  private static final Set<Op> LINEAR = Set.of(Op.Binary.ADD, Op.Binary.SUBTRACT, Op.Unary.NEGATE);
  private static final Pattern HARMLESS_OWNERS =
      Pattern.compile(
          "dev\\.warpbean\\.device\\.(ThreadIdx|BlockIdx|BlockDim|GridDim|GlobalIdx|Team)");

  /** Bounds the size of an index once its variables are written out, which can double with each. */
  private static final int MOST_NODES = 64;

  private final Var counter;
  private final Set<Var> changing;
  private final Map<Var, Expr> definitions = new HashMap<>();
  private final Set<Expr.Apply> found = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Access> accesses = new ArrayList<>();
  private final List<Stmt> body;

  /** Both are in terms of the counter and of variables from outside. */
  private record Access(Expr length, Expr index) {}

  LinearAccesses(List<Stmt> body, Var counter) {
    this.body = body;
    this.counter = counter;
    Nodes nodes = Nodes.in(body);
    Set<Var> assigned = nodes.assigned();
    this.changing = new HashSet<>(assigned);
    for (Stmt.Declare declare : nodes.ofKind(Stmt.Declare.class)) {
      changing.add(declare.variable());
      if (declare.value() != null && !assigned.contains(declare.variable())) {
        writtenOut(declare.value()).ifPresent(value -> definitions.put(declare.variable(), value));
      }
    }
    if (!assigned.contains(counter)) {
      search(body);
    }
  }

  boolean isEmpty() {
    return accesses.isEmpty();
  }

  /** The code without the checks that {@link #test} makes. */
  List<Stmt> unchecked() {
    return new Rewriter() {
      @Override
      public Expr expr(Expr given) {
        Expr expr = super.expr(given);
        return found.contains(given) && expr instanceof Expr.Apply access
            ? new Expr.Apply(access.op(), access.operands(), access.type(), access.pos(), false)
            : expr;
      }
    }.body(body);
  }

  /**
   * Whether all are in bounds while the counter goes from {@code first} to {@code last}. It cannot
   * fault.
   */
  Expr test(Expr first, Expr last, Pos pos) {
    Op within =
        Op.Intrinsic.pure(
            new MethodRef("", "", ""),
            "wb::stays_within($0, $1, $2, $3, $4)",
            List.of("warpbean/arithmetic.cuh"));
    Expr next = Expr.apply(Op.Binary.ADD, Type.Primitive.INT, pos, first, Expr.of(1));
    return accesses.stream()
        .<Expr>map(
            access ->
                Expr.apply(
                    within,
                    Type.Primitive.BOOLEAN,
                    pos,
                    at(first, access.index),
                    at(next, access.index),
                    first,
                    last,
                    access.length))
        .reduce((left, right) -> Expr.and(left, right, pos))
        .orElseThrow();
  }

  /**
   * Looks only at code that runs on every pass. An access under a condition may well be out of
   * bounds where that is false, and would then cost the others their place. Returns false after a
   * jump.
   */
  private boolean search(List<Stmt> statements) {
    for (Stmt stmt : statements) {
      if (stmt instanceof Stmt.Block block && block.label() == null) {
        if (!search(block.body())) {
          return false;
        }
        continue;
      }
      Expr value =
          stmt instanceof Stmt.Declare declare
              ? declare.value()
              : stmt instanceof Stmt.Assign assign
                  ? assign.value()
                  : stmt instanceof Stmt.Evaluate evaluate
                      ? evaluate.value()
                      : stmt instanceof Stmt.Return exit
                          ? exit.value()
                          : stmt instanceof Stmt.If branch ? branch.condition() : null;
      if (value != null) {
        search(value);
      }
      if (Nodes.in(List.of(stmt)).ofKind(Stmt.class).stream()
          .anyMatch(
              inner ->
                  inner instanceof Stmt.Return
                      || inner instanceof Stmt.Break
                      || inner instanceof Stmt.Continue)) {
        return false;
      }
    }
    return true;
  }

  private void search(Expr expr) {
    if (expr instanceof Expr.Sequence sequence) {
      search(sequence.before());
      search(sequence.value());
    } else if (expr instanceof Expr.Conditional choice) {
      search(choice.condition());
    } else if (expr instanceof Expr.Apply apply) {
      apply.operands().forEach(this::search);
      if (apply.checked()
          && (apply.op() == Op.Simple.LOAD || apply.op() == Op.Simple.STORE)
          && apply.operand(0).type() instanceof Type.Array) {
        add(apply);
      }
    }
  }

  private void add(Expr.Apply access) {
    Optional<Expr> array = writtenOut(access.operand(0)).filter(view -> !usesCounter(view));
    Optional<Expr> index = writtenOut(access.operand(1)).filter(this::isLinear);
    if (array.isPresent() && index.isPresent()) {
      found.add(access);
      accesses.add(
          new Access(
              Expr.apply(Op.Simple.LENGTH, Type.Primitive.INT, access.pos(), array.get()),
              index.get()));
    }
  }

  /**
   * With the variables from inside replaced by their values, if it can then be evaluated earlier.
   * An array is good only for its length, which is the same in every row.
   */
  private Optional<Expr> writtenOut(Expr expr) {
    if (expr instanceof Expr.Read read) {
      return changing.contains(read.variable())
          ? Optional.ofNullable(definitions.get(read.variable()))
          : Optional.of(read);
    } else if (!(expr instanceof Expr.Apply apply)) {
      return Optional.of(expr).filter(Expr.Const.class::isInstance);
    } else if (apply.op() == Op.Simple.LOAD && apply.type().isView()) {
      return writtenOut(apply.operand(0))
          .map(rows -> Expr.apply(Op.Simple.LOAD, apply.type(), apply.pos(), rows, Expr.of(0)));
    } else if (apply.checked() || !isHarmless(apply.op())) {
      return Optional.empty();
    } else {
      List<Expr> operands =
          apply.operands().stream().flatMap(operand -> writtenOut(operand).stream()).toList();
      return Optional.<Expr>of(apply.withOperands(operands))
          .filter(
              whole ->
                  operands.size() == apply.operands().size()
                      && Nodes.in(whole).ofKind(Expr.class).size() <= MOST_NODES);
    }
  }

  private static boolean isHarmless(Op op) {
    return op instanceof Op.Unary
        || op instanceof Op.Binary
        || op instanceof Op.Field
        || op instanceof Op.SharedArray
        || op == Op.Simple.CAST
        || op == Op.Simple.LENGTH
        || op == Op.Simple.DYNAMIC_SHARED
        || (op instanceof Op.Intrinsic intrinsic
            && intrinsic.effect() == Op.Effect.NONE
            && HARMLESS_OWNERS.matcher(intrinsic.source().owner()).matches());
  }

  /** Wrapping on the way does no harm: modulo 2^32 the index is still linear. */
  private boolean isLinear(Expr index) {
    if (!usesCounter(index) || !(index instanceof Expr.Apply apply)) {
      return true;
    }
    boolean scales =
        (apply.op() == Op.Binary.MULTIPLY && !usesCounter(apply.operand(0)))
            || ((apply.op() == Op.Binary.MULTIPLY || apply.op() == Op.Binary.SHIFT_LEFT)
                && !usesCounter(apply.operand(1)));
    return apply.type() == Type.Primitive.INT
        && (scales || LINEAR.contains(apply.op()))
        && apply.operands().stream().allMatch(this::isLinear);
  }

  private boolean usesCounter(Expr expr) {
    return Nodes.in(expr).read().contains(counter);
  }

  private Expr at(Expr value, Expr index) {
    return new Rewriter() {
      @Override
      public Expr expr(Expr expr) {
        return expr instanceof Expr.Read read && read.variable().equals(counter)
            ? value
            : super.expr(expr);
      }
    }.expr(index);
  }
}
