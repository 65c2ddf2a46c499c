package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.model.Entry;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Refuses code that needs other threads where the threads that are running cannot give it. */
final class Placement {
  private static final String DEVICE = "dev.warpbean.device.";
  static final String TEAM = DEVICE + "Team";
  private static final Pattern ABOUT_THREADS =
      Pattern.compile(
          Pattern.quote(DEVICE)
              + "(ThreadIdx|BlockIdx|BlockDim|GridDim|GlobalIdx|Warp|Shuffles|Pipeline)");

  private final Program program;
  private final BiConsumer<Refusal, MethodRef> report;

  private Placement(Program program, BiConsumer<Refusal, MethodRef> report) {
    this.program = program;
    this.report = report;
  }

  static void check(
      Program program,
      List<Entry> entries,
      java.util.function.Function<MethodRef, Route> routes,
      Reporter reporter) {
    Placement placement =
        new Placement(
            program, (refusal, function) -> reporter.error(refusal, routes.apply(function)));
    for (int i = 0; i < entries.size(); i++) {
      MethodRef entry = program.kernels().get(i);
      Set<MethodRef> reached = program.reachedFrom(entry, false);
      reached.remove(entry);
      if (entries.get(i).role().isPattern()) {
        placement.refuse(reached, Placement::needsThreads, Problem.THREADS_IN_PATTERN);
      } else if (entries.get(i).role() == Entry.Role.TEAM) {
        placement.refuse(reached, Placement::needsPlainLaunch, Problem.NOT_IN_TEAM);
        program.applicationsIn(reached).forEach(placement::checkBodies);
      }
    }
  }

  static boolean isLaneRange(Expr.Apply apply) {
    return isOf(apply, "Team")
        && Set.of("lanes", "threadsAndLanes").contains(((Op.Intrinsic) apply.op()).source().name());
  }

  /**
   * Only some of a team run a body, so in it they can wait only for those that run it with them.
   */
  private void checkBodies(Expr.Apply outer) {
    if (!isOf(outer, "Team") && !isOf(outer, "Range")) {
      return;
    }
    boolean lanesStayTogether = isRange(outer, "OfThreads");
    for (Expr operand : outer.operands()) {
      if (operand instanceof Expr.Apply body && body.op() instanceof Op.Callback callback) {
        refuse(
            program.reachedFrom(callback.method(), false),
            inner ->
                isOf(inner, "Scratch")
                    || (waitsInTeam(inner) && !(lanesStayTogether && isAmongLanes(inner))),
            Problem.TEAM_NESTING);
      }
    }
  }

  private void refuse(Set<MethodRef> functions, Predicate<Expr.Apply> wrong, Problem problem) {
    for (MethodRef function : functions) {
      program.applicationsIn(Set.of(function)).stream()
          .filter(wrong)
          .forEach(apply -> report.accept(problem.at(apply.pos(), describe(apply)), function));
    }
  }

  private static boolean needsThreads(Expr.Apply apply) {
    return needsPlainLaunch(apply)
        || apply.op() instanceof Op.SharedArray
        || (apply.op() instanceof Op.Intrinsic intrinsic
            && (intrinsic.effect().atLeast(Op.Effect.COLLECTIVE)
                || intrinsic.scratch() > 0
                || ABOUT_THREADS.matcher(intrinsic.source().owner()).matches()));
  }

  private static boolean needsPlainLaunch(Expr.Apply apply) {
    return apply.op() == Op.Simple.DYNAMIC_SHARED
        || apply.op() instanceof Op.Spawn
        || (apply.op() instanceof Op.Intrinsic intrinsic && intrinsic.effect() == Op.Effect.GRID);
  }

  private static boolean waitsInTeam(Expr.Apply apply) {
    return (isOf(apply, "Team") || isOf(apply, "Range") || isOf(apply, "Block"))
        && ((Op.Intrinsic) apply.op()).effect().atLeast(Op.Effect.COLLECTIVE);
  }

  private static boolean isAmongLanes(Expr.Apply apply) {
    return isRange(apply, "OfLanes")
        || Set.of("oncePerThread", "broadcastToLanes")
            .contains(((Op.Intrinsic) apply.op()).source().name());
  }

  private static boolean isRange(Expr.Apply apply, String kind) {
    return isOf(apply, "Range") && apply.operand(0).type().label().equals(kind);
  }

  private static boolean isOf(Expr.Apply apply, String deviceClass) {
    return apply.op() instanceof Op.Intrinsic intrinsic
        && intrinsic.source().owner().equals(DEVICE + deviceClass);
  }

  private static String describe(Expr.Apply apply) {
    return apply.op() instanceof Op.Intrinsic intrinsic
        ? intrinsic.source().label()
        : apply.op() instanceof Op.Spawn
            ? "A child launch"
            : apply.op() instanceof Op.SharedArray
                ? "A shared array"
                : "The launch-sized shared array";
  }
}
