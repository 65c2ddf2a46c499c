package dev.warpbean.processor.internal.ranges;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a loop's variables are at the start of each pass, and how many passes there are.
 */
final class Passes {
  private final Stmt.Loop loop;
  private final Walk walk;
  private final State entry;
  private final List<Induction> inductions;
  private final Set<Var> changing;
  private final Induction.@Nullable Limit limit;
  private Term.@Nullable Counter counter;
  private @Nullable BigInteger most;

  /** Moves the walk from just before the loop to any test of its condition. */
  Passes(Stmt.Loop loop, Walk walk) {
    this.loop = loop;
    this.walk = walk;
    this.entry = walk.state;
    this.inductions = Induction.in(loop);
    this.changing = Nodes.in(List.of(loop)).changing();
    this.limit = Induction.limit(loop, inductions).orElse(null);
    walk.state = entry.forgetting(changing);
    if (limit != null) {
      count(limit);
    }
    inductions.stream().filter(induction -> !induction.isLinear()).forEach(this::scale);
  }

  /**
   * Empty unless the loop is sure to end, whatever values a failed check gives it. One that counts
   * through the longs never does, unless an array's length holds it.
   */
  Optional<BigInteger> most() {
    return Optional.ofNullable(most)
        .filter(
            passes ->
                passes.bitLength() <= Integer.SIZE + 1
                    || (counter != null && entry.facts.isBelowSomeLength(counter)));
  }

  /** Whether an int counter alone decides how many passes there are, before the first. */
  boolean areFixed() {
    return counter != null
        && limit != null
        && counter.type() == Type.Primitive.INT
        && Induction.conjuncts(loop.condition()).size() == 1
        && counter
            .bound()
            .equals(
                invariant(limit.bound(), new Walk(walk.reach, walk.function, entry, false, null)))
        && !leavesEarly();
  }

  /** Moves the walk on from a condition that has held, to the body. */
  void enterBody() {
    if (counter == null || limit == null) {
      return;
    }
    Facts facts = walk.state.facts;
    walk.state.assign(counter.variable(), counter);
    facts.assume(walk.peek(loop.condition()), true);
    facts.assumeExact(walk.peek(limit.counter().step()));
    for (Induction other : inductions) {
      if (!other.equals(limit.counter()) && other.isLinear()) {
        follow(other, counter);
      }
    }
  }

  private void count(Induction.Limit limit) {
    Induction induction = limit.counter();
    Type type = induction.variable().type();
    Facts facts = walk.state.facts;
    Term step = walk.peek(induction.amount());
    if (limit.up() != (induction.op() == Op.Binary.ADD)) {
      step =
          step instanceof Term.Constant constant
                  && Range.of(-constant.value(), -constant.value()).fits(type)
              ? new Term.Constant(-constant.value(), type)
              : new Term.Unknown(type);
    }
    Term.Counter candidate =
        new Term.Counter(
            walk.function.ref(),
            induction.variable().variable(),
            first(induction),
            invariant(limit.bound(), walk),
            step,
            limit.up(),
            limit.offset(),
            limit.strict());
    if (!facts.isSteady(candidate)) {
      walk.hoisting().ifPresent(hoist -> hoist.steady(candidate));
    }
    if (facts.isSteady(candidate)) {
      counter = candidate;
      Range first = facts.range(candidate.first());
      Range values = facts.range(candidate);
      walk.state.assign(
          candidate.variable(),
          new Term.Unknown(
              type,
              limit.up() ? Range.of(type).from(first.low()) : Range.of(type).upTo(first.high())));
      BigInteger distance =
          limit.up()
              ? facts.excess(candidate.bound(), candidate.first())
              : facts.excess(candidate.first(), candidate.bound());
      most =
          distance
              .subtract(BigInteger.valueOf(candidate.gap()))
              .min(values.high().subtract(values.low()))
              .max(BigInteger.ZERO)
              .divide(facts.range(step).low().max(BigInteger.ONE))
              .add(BigInteger.ONE);
    }
  }

  /** Another variable that goes in even steps is a function of the counter. */
  private void follow(Induction other, Term.Counter counter) {
    Facts facts = walk.state.facts;
    Type type = counter.type();
    Term amount = walk.peek(other.amount());
    boolean even =
        amount.equals(walk.peek(other.amount()))
            && limit != null
            && walk.peek(limit.counter().amount()).equals(counter.step());
    if (even
        && counter.up()
        && other.variable().type() == type
        && facts.range(counter.first()).isAtLeast(0)) {
      Term distance = new Term.Binary(Op.Binary.SUBTRACT, counter, counter.first(), type);
      Term passes = new Term.Binary(Op.Binary.DIVIDE, distance, counter.step(), type);
      Term moved = new Term.Binary(Op.Binary.MULTIPLY, passes, amount, type);
      walk.state.assign(
          other.variable().variable(),
          Terms.bounded(new Term.Binary(other.op(), first(other), moved, type), facts));
    }
  }

  /**
   * A variable that is halved stays between 0 and its start; one that is doubled, above its start.
   */
  private void scale(Induction induction) {
    Type type = induction.variable().type();
    Range first = walk.state.facts.range(first(induction));
    boolean grows = induction.op() == Op.Binary.MULTIPLY || induction.op() == Op.Binary.SHIFT_LEFT;
    Term guess =
        new Term.Unknown(
            type,
            grows ? Range.of(type).from(first.low()) : new Range(BigInteger.ZERO, first.high()));
    if (!first.isAtLeast(grows ? 1 : 0)) {
      return;
    }
    Walk trial = walk.again(false, null);
    Facts facts = trial.state.facts;
    trial.state.assign(induction.variable().variable(), guess);
    facts.assume(trial.peek(loop.condition()), true);
    if (trial.peek(induction.step()) instanceof Term.Binary step
        && step.left() == guess
        && step.right() instanceof Term.Constant by
        && switch (step.op()) {
          case MULTIPLY -> by.value() >= 2 && facts.isExact(step);
          case DIVIDE -> by.value() >= 2;
          case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> by.value() >= 1;
          default -> false;
        }) {
      walk.state.assign(induction.variable().variable(), guess);
      if (facts.range(guess).isAtLeast(1)) {
        most = BigInteger.valueOf(facts.range(guess).high().bitLength());
      }
    }
  }

  private Term first(Induction induction) {
    return entry.value(induction.variable().variable(), induction.variable().type());
  }

  /** What is loaded, or made of variables that change, is a new unknown each time. */
  private Term invariant(Expr expr, Walk from) {
    return Collections.disjoint(Nodes.in(expr).read(), changing)
        ? from.peek(expr)
        : new Term.Unknown(expr.type());
  }

  private boolean leavesEarly() {
    Nodes inside = Nodes.in(loop.body());
    Set<Var> inner = new HashSet<>();
    inside.ofKind(Stmt.Loop.class).forEach(other -> inner.add(other.label()));
    inside.ofKind(Stmt.Switch.class).forEach(other -> inner.add(other.label()));
    inside.ofKind(Stmt.Block.class).forEach(other -> inner.add(other.label()));
    return !inside.ofKind(Stmt.Return.class).isEmpty()
        || inside.ofKind(Stmt.Break.class).stream().anyMatch(jump -> !inner.contains(jump.label()))
        || inside.ofKind(Stmt.Continue.class).stream()
            .anyMatch(jump -> !inner.contains(jump.label()) && !jump.label().equals(loop.label()));
  }
}
