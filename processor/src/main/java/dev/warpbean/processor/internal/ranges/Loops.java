package dev.warpbean.processor.internal.ranges;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Stmt;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rewrites a loop: as one, or as a test, a fast version and a checked one. */
final class Loops {
  /** A loop this short may as well finish after a fault, and unrolls better with no exit in it. */
  private static final BigInteger SHORT_LOOP = BigInteger.valueOf(1024);

  private Loops() {}

  static List<Stmt> rewrite(Stmt.Loop loop, Walk walk) {
    List<Stmt> rewritten =
        survey(loop, walk)
            .map(test -> split(loop, walk, test))
            .orElseGet(() -> version(loop, walk.again(walk.splitsLoops, walk.survey), false));
    walk.state = walk.state.forgetting(Nodes.in(List.of(loop)).assigned());
    return rewritten;
  }

  private static Optional<LoopTest> survey(Stmt.Loop loop, Walk walk) {
    if (!walk.splitsLoops || Induction.limit(loop, Induction.in(loop)).isEmpty()) {
      return Optional.empty();
    }
    Extent extent = walk.reach.extent(List.of(loop));
    if (extent.isTooLargeToSplit()) {
      return Optional.empty();
    }
    // Threads that wait for each other must all be in the same version.
    LoopTest test = new LoopTest(walk.state, extent.waits(), walk.reach.knowsBlock(), loop.pos());
    Walk survey = walk.again(false, test);
    survey.state = survey.state.unguarded();
    version(loop, survey, false);
    return Optional.of(test).filter(LoopTest::isWorthIt);
  }

  private static List<Stmt> split(Stmt.Loop loop, Walk walk, LoopTest test) {
    Walk fast = walk.again(true, null);
    fast.state = test.passed(walk.state);
    Versions versions =
        new Versions(
            test.condition(),
            version(loop, fast, false),
            version(loop, walk.again(false, null), true),
            loop.pos());
    return test.worksInRegisters()
        ? versions.sharingTheirEnd().orElseGet(versions::apart)
        : versions.apart();
  }

  /** A {@code spare} version is kept small, unless its unrolling may keep an array in registers. */
  private static List<Stmt> version(Stmt.Loop loop, Walk walk, boolean spare) {
    Passes passes = new Passes(loop, walk);
    long weight =
        passes
            .most()
            .map(most -> most.min(BigInteger.valueOf(LoopTest.MANY_PASSES)).longValue())
            .orElse(LoopTest.MANY_PASSES);
    Stmt.Loop rewritten =
        walk.survey == null
            ? inside(loop, walk, passes)
            : walk.survey.repeating((double) weight, () -> inside(loop, walk, passes));
    boolean isShort = passes.most().filter(most -> most.compareTo(SHORT_LOOP) <= 0).isPresent();
    if (spare && !isShort && loop.unroll() != 0) {
      rewritten = rewritten.unrolled(1);
    }
    List<Stmt> body = rewritten.body();
    if (passes.most().isEmpty()
        || body.isEmpty()
        || !body.get(0).equals(Stmt.of(Op.Simple.WATCH, loop.pos()))) {
      return List.of(rewritten);
    }
    Stmt poll = Stmt.of(Op.Simple.POLL, loop.pos());
    List<Stmt> rest = new ArrayList<>(body.subList(1, body.size()));
    // After a fault, fixed passes take no longer than they do in the threads that have none.
    boolean pollsBefore = !isShort && walk.splitsLoops && passes.areFixed();
    if (!isShort && !pollsBefore) {
      rest.add(0, poll);
    }
    Stmt polled = rewritten.with(rewritten.condition(), rest, rewritten.update());
    return pollsBefore ? List.of(poll, polled) : List.of(polled);
  }

  private static Stmt.Loop inside(Stmt.Loop loop, Walk walk, Passes passes) {
    Expr condition = loop.condition();
    if (loop.testFirst()) {
      Walk.Value tested = walk.evaluate(condition);
      condition = tested.expr();
      walk.state.facts.assume(tested.term(), true);
      passes.enterBody();
    }
    Nodes nodes = Nodes.in(loop.body());
    State continued = nodes.continues(loop) ? walk.state.forgetting(nodes.assigned()) : null;
    List<Stmt> body = walk.body(loop.body());
    if (continued != null) {
      walk.state = continued;
    }
    if (!loop.testFirst()) {
      condition = walk.evaluate(condition).expr();
    }
    return loop.with(condition, body, walk.body(loop.update()));
  }
}
