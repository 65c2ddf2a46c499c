package dev.warpbean.processor.internal.ranges;

import dev.warpbean.processor.internal.ir.Check;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Template;
import dev.warpbean.processor.internal.ir.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;

/** Takes from one operation the bounds checks that cannot fail, and picks its fastest access. */
final class Accesses {
  private static final int RUN_BYTES = 16;

  private final Interpreter interpreter;
  private final Facts facts;
  private final Expr.Apply apply;
  private final List<Term> operands;
  private boolean mayFail;

  Accesses(Interpreter interpreter, Expr.Apply apply, List<Term> operands) {
    this.interpreter = interpreter;
    this.facts = interpreter.state.facts;
    this.apply = apply;
    this.operands = operands;
  }

  Expr.Apply rewritten() {
    Op op = apply.op();
    List<Expr> given = new ArrayList<>(apply.operands());
    if (op == Op.Simple.LOAD || op == Op.Simple.STORE) {
      access(operands.get(0), operands.get(1), 1, op == Op.Simple.STORE);

      if (operands.get(0).whole() instanceof Term.Static table && isBroadcast(table)) {
        op = new Op.Broadcast(table.field());
      } else if (interpreter.context.isUsual()
          && operands.get(0).whole() instanceof Term.Parameter) {
        // nvcc itself knows that it is read-only, and then moves and merges its loads better.
        given.set(0, apply.type().isView() ? given.get(0) : UsualVersion.flat(given.get(0)));

      } else if (!mayFail
          && operands.get(0) instanceof Term.Storage rows
          && rows.shared()
          && rows.sizes().size() == 2) {
        op =
            Op.Intrinsic.generated(
                "wb::row<" + rows.sizes().get(1) + ">($0, $1)",
                "warpbean/arrays.cuh",
                Op.Effect.NONE);
      }

    } else if (op == Op.Simple.ADDRESS) {
      access(operands.get(0), operands.get(1), 1, true);
    } else if (op instanceof Op.Intrinsic intrinsic && Template.indexes(intrinsic.code())) {
      op =
          intrinsic.withCode(
              Template.PLACEHOLDER
                  .matcher(intrinsic.code())
                  .replaceAll(match -> Matcher.quoteReplacement(placeholder(match, intrinsic))));
    } else {
      if (op instanceof Op.Guard) {
        interpreter.context.polls.noteCheck();
      }
      return apply;
    }
    Check check =
        !mayFail
            ? Check.NONE
            : interpreter.context.polls.stopsAtChecks() ? Check.IMMEDIATE : apply.check();
    return new Expr.Apply(op, given, apply.type(), apply.pos(), check);
  }

  /** Constant memory serves a warp at once only if its threads ask for the same element. */
  private boolean isBroadcast(Term.Static table) {
    return !table.field().sizes().isEmpty()
        && table.type().parts().get(0).isPlain()
        && apply.type().isPlain()
        && operands.stream()
            .noneMatch(
                operand ->
                    operand.contains(
                        part ->
                            part instanceof Term.Unknown
                                || (part instanceof Term.Index index
                                    && Indices.isPerThread(index))));
  }

  private String placeholder(MatchResult match, Op.Intrinsic intrinsic) {
    if (match.group(1) == null) {
      return match.group();
    }
    Term view = operands.get(Integer.parseInt(match.group(1)));
    Term index = operands.get(Integer.parseInt(match.group(2)));
    boolean writes = intrinsic.has(Trait.WRITES_MEMORY);
    if (!Template.isRun(match)) {
      access(view, index, 1, writes);
      return match.group();
    }
    int width = (int) (RUN_BYTES / Layout.of(view.type().indexed()).bytes());
    int zeros = Integer.numberOfTrailingZeros(width);
    access(view, index, width, writes);
    String run =
        !writes && isReadOnly(view) ? "wb::read_only(" + match.group() + ")" : match.group();
    if (facts.isAligned(view) && facts.zeros(index) >= zeros) {
      return "wb::aligned(" + run + ")";
    }
    interpreter.hoisting().ifPresent(hoist -> hoist.aligned(view, index, zeros));
    return run;
  }

  private void access(Term view, Term index, int width, boolean writes) {
    interpreter.context.noteIndex(index);
    interpreter.context.unrolling.noteAccess(view, index);
    boolean fails =
        apply.checked()
            && !facts.isWithin(index, view.length(0), width)
            && !interpreter.context.launchThat(
                launch -> launch.keepsWithin(index, view.length(0), width, interpreter.state));
    mayFail |= fails;
    if (fails) {
      interpreter.context.polls.noteCheck();
      interpreter.context.noteCheck(view, index, interpreter.versionsLoops);
    }
    interpreter
        .hoisting()
        .ifPresent(
            hoist -> {
              if (fails) {
                hoist.within(index, view.length(0), width);
              } else {
                hoist.exact(index);
              }
            });
    if (interpreter.dryRun != null && writes && interpreter.context.mayBeWritten(view)) {
      interpreter.dryRun.noteWrite();
    } else if (interpreter.dryRun != null
        && writes
        && view.whole() instanceof Term.Storage storage
        && !storage.shared()) {
      interpreter.dryRun.noteLocalStore();
    }
  }

  private boolean isReadOnly(Term view) {
    KernelContext.Reading reading = interpreter.context.reading(view);
    if (reading == KernelContext.Reading.ONLY_IF_APART
        && !facts.isApart()
        && interpreter.dryRun != null) {
      interpreter.dryRun.wantApart();
    }
    return interpreter.context.isReadOnly(view, facts);
  }
}
