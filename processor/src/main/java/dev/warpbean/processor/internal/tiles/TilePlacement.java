package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Refuses what a tile kernel's body cannot do, and tiles anywhere but in such a body's variables.
 */
public final class TilePlacement {
  private final Program program;
  private final BiConsumer<Refusal, MethodRef> report;

  private TilePlacement(Program program, BiConsumer<Refusal, MethodRef> report) {
    this.program = program;
    this.report = report;
  }

  /** {@code kernels} are the tile kernels among the program's entries. */
  public static void check(
      Program program, Set<MethodRef> kernels, BiConsumer<Refusal, MethodRef> report) {
    TilePlacement placement = new TilePlacement(program, report);
    kernels.forEach(placement::checkCode);
    if (program.applicationsIn(program.functions().keySet()).stream()
        .anyMatch(apply -> apply.op() instanceof Op.Tiled)) {
      program.entries().stream()
          .filter(entry -> !kernels.contains(entry))
          .forEach(placement::refuseTilesIn);
    }
  }

  private void refuseTilesIn(MethodRef entry) {
    for (MethodRef function : program.reachedFrom(entry, false)) {
      Optional<Expr.Apply> first =
          program.applicationsIn(Set.of(function)).stream()
              .filter(apply -> apply.op() instanceof Op.Tiled)
              .findFirst();
      if (first.isPresent()) {
        report.accept(
            Problem.TILE_OUTSIDE.at(
                first.get().pos(), "Code that runs in each thread", "Mark the kernel @GpuTiles."),
            function);
        return;
      }
    }
  }

  private void checkCode(MethodRef kernel) {
    Set<MethodRef> recursive = program.recursive();
    for (MethodRef function : program.reachedFrom(kernel, false)) {
      Set<Integer> refusedLines = new HashSet<>();
      for (Expr.Apply apply : program.applicationsIn(Set.of(function))) {
        // One use of a tile can be several steps, each of which is refused.
        refusal(apply, recursive)
            .filter(refusal -> refusedLines.add(apply.pos().line()))
            .ifPresent(refusal -> report.accept(refusal, function));
      }
    }
  }

  private Optional<Refusal> refusal(Expr.Apply apply, Set<MethodRef> recursive) {
    Op op = apply.op();
    boolean isOfBlock =
        apply.meaning() == Meaning.BLOCK_INDEX || apply.meaning() == Meaning.GRID_SIZE;
    boolean synchronises =
        op instanceof Op.Intrinsic bound
            && Declarations.isOwn(bound.source().owner())
            && apply.has(Trait.ACQUIRES);
    if ((apply.has(Trait.NEEDS_THREADS) && !isOfBlock) || apply.has(Trait.ATOMIC) || synchronises) {
      return Optional.of(
          Problem.NOT_IN_TILES.at(
              apply.pos(),
              describe(apply),
              "a tile kernel, whose body runs once for each block",
              "Use BlockIdx and the methods of Tile, or write a @GpuKernel."));
    } else if (Program.callee(op).filter(recursive::contains).isPresent()) {
      return Optional.of(
          Problem.NOT_IN_TILES.at(apply.pos(), "Recursion", "a tile kernel", "Use a loop."));
    }

    boolean passesTilesOn =
        op instanceof Op.Tiled
            || op.has(Trait.CALLS)
            || op instanceof Op.Field
            || op instanceof Op.Variant
            || op == Op.Simple.NEW_STRUCT
            || op == Op.Simple.TAG;
    boolean hasTiles =
        Stream.concat(Stream.of(apply), apply.operands().stream())
            .anyMatch(value -> Activation.countTiles(value.type()) > 0);
    return hasTiles && !passesTilesOn
        ? Optional.of(
            Problem.TILE_OUTSIDE.at(
                apply.pos(),
                op instanceof Op.Intrinsic intrinsic
                        && !intrinsic.source().equals(MethodRef.GENERATED)
                    ? intrinsic.source().label()
                    : "An array, an object that changes or a message",
                "Keep tiles in variables and records."))
        : Optional.empty();
  }

  private static String describe(Expr.Apply apply) {
    return apply.op() instanceof Op.Intrinsic intrinsic
        ? intrinsic.source().label()
        : apply.op() instanceof Op.Spawn ? "A child launch" : "A shared array";
  }
}
