package dev.warpbean.processor.internal.tiles;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.storage.ArrayFlow;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;

/** The pass that this package makes. */
public final class Tiles {
  private final Program program;
  private final ArrayFlow arrays;
  private final IntSupplier ids;
  private final BiConsumer<Refusal, MethodRef> report;
  private final Map<MethodRef, Boolean> needsOwnCode = new HashMap<>();
  private final Map<MethodRef, Function> functions;
  private final Map<MethodRef, TilePlan> plans = new HashMap<>();
  private int refusals;

  /** A kernel that was refused has no plan. */
  public record Result(Program program, Map<MethodRef, TilePlan> plans) {}

  private Tiles(
      Program program, ArrayFlow arrays, IntSupplier ids, BiConsumer<Refusal, MethodRef> report) {
    this.program = program;
    this.arrays = arrays;
    this.ids = ids;
    this.report = report.andThen((refusal, function) -> refusals++);
    this.functions = new LinkedHashMap<>(program.functions());
  }

  /** {@code kernels} are the tile kernels among the program's entries. */
  public static Result apply(
      Program program,
      Set<MethodRef> kernels,
      ArrayFlow arrays,
      IntSupplier ids,
      BiConsumer<Refusal, MethodRef> report) {
    Tiles tiles = new Tiles(program, arrays, ids, report);
    for (MethodRef kernel : kernels) {
      try {
        tiles.lower(kernel);
      } catch (Refusal refusal) {
        report.accept(refusal, kernel);
      }
    }

    return new Result(
        new Program(tiles.functions, program.kernels(), program.children()).withoutUnused(),
        tiles.plans);
  }

  private void lower(MethodRef kernel) {
    int earlier = refusals;

    TileFlow flow = new TileFlow(program, kernel, this::needsOwnCode);
    new TileRules(arrays, report).checkFlow(flow);
    if (refusals > earlier) {
      return;
    }
    Layouts layouts = new Layouts(flow);
    layouts.requireRoom(report);
    if (refusals > earlier) {
      return;
    }
    StepCode code = new StepCode(flow, layouts, this::mayFail, ids);
    Lowering lowering = new Lowering(flow, arrays, code, ids, functions);
    Function entry = lowering.entry(layouts);
    functions.remove(kernel);
    functions.put(kernel, entry);
    ArrayFlow.Access access = arrays.access(kernel);
    TilePlan plan =
        code.plan(
            lowering.assignsElements || !Collections.disjoint(access.read(), access.written()));
    if (plan.leastSharedBytes() > TilePlan.MOST_SHARED_BYTES) {
      throw Problem.TILES_TOO_LARGE.at(
          entry.pos(),
          "This kernel's tiles need "
              + plan.leastSharedBytes()
              + " bytes of shared memory, and no card gives a block more than "
              + TilePlan.MOST_SHARED_BYTES,
          "Use smaller tiles for the factors of products, as with a shorter step along the inner"
              + " axis, and for transpositions.");
    }
    plans.put(kernel, plan);
  }

  private boolean needsOwnCode(MethodRef ref) {
    return needsOwnCode.computeIfAbsent(
        ref,
        absent ->
            arrays.changesWhatItIsGiven(ref)
                || program.function(ref).parameters().stream()
                    .anyMatch(parameter -> Activation.countTiles(parameter.type()) > 0)
                || program.applicationsIn(program.reachedFrom(ref, false)).stream()
                    .anyMatch(
                        apply ->
                            apply.op() instanceof Op.Tiled
                                || apply.has(Trait.PRINTS)
                                || apply.meaning() == Meaning.BLOCK_INDEX
                                || Activation.countTiles(apply.type()) > 0));
  }

  private boolean mayFail(Expr operand) {
    if (!(operand instanceof Expr.Apply given && given.op() instanceof Op.Callback callback)) {
      return false;
    }
    Program soFar = new Program(functions, program.kernels(), program.children());
    return soFar.reachedFrom(callback.method(), false).stream()
        .map(soFar::function)
        .anyMatch(
            function ->
                Nodes.in(function.body()).applications().stream()
                    .anyMatch(
                        apply ->
                            apply.has(Trait.THROWS)
                                || (requireNonNull(function.mode()).checks() && apply.canFault())));
  }
}
