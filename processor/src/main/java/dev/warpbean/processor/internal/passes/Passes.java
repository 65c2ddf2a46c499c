package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Entry;
import dev.warpbean.processor.internal.ranges.Ranges;
import dev.warpbean.processor.internal.specialize.EntryFunctions;
import dev.warpbean.processor.internal.specialize.Specializer;
import dev.warpbean.processor.internal.storage.ArrayFlow;
import dev.warpbean.processor.internal.storage.ArraySizes;
import dev.warpbean.processor.internal.storage.Frames;
import dev.warpbean.processor.internal.storage.SteadyFields;
import dev.warpbean.processor.internal.tiles.TilePlacement;
import dev.warpbean.processor.internal.tiles.TilePlan;
import dev.warpbean.processor.internal.tiles.Tiles;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The passes, in their order. */
public final class Passes {
  /** More frames of the least size would not fit a thread's 511 KiB. */
  private static final int MOST_CALL_DEPTH = 30_000;

  private Passes() {}

  /** Code ready to emit, with what each entry needs and which parameters each kernel may touch. */
  public record Result(
      Program program,
      Effects.Table effects,
      Map<MethodRef, Needs> needs,
      Map<MethodRef, ArrayFlow.Access> accesses,
      Map<MethodRef, Ranges.Usual> usual,
      List<ArraySizes.Bound> bounds,
      Map<MethodRef, TilePlan> tiles) {}

  /** Empty if an error was reported. {@code positions} are those of the kernels' declarations. */
  public static Optional<Result> run(
      List<Entry> entries,
      List<Pos> positions,
      Library library,
      Builtins builtins,
      Reporter reporter) {
    int errors = reporter.errors();
    int inLibraries = reporter.errorsInLibraries();
    checkCallDepths(entries, reporter);
    Specializer specializer =
        specialise(entries, positions, new Specializer(library, builtins, List.of(), reporter));
    List<Set<Integer>> optional =
        reporter.errors() == errors ? optionalParameters(specializer) : List.of();
    if (optional.stream().anyMatch(indices -> !indices.isEmpty())) {
      specializer =
          specialise(entries, positions, new Specializer(library, builtins, optional, reporter));
    }
    Program program = specializer.finish();
    java.util.function.Function<MethodRef, Route> routes = specializer::route;
    IntSupplier ids = specializer::nextId;
    BiConsumer<Refusal, MethodRef> report =
        (refusal, function) -> reporter.error(refusal, routes.apply(function));
    // An entry is missing only if javac has found errors in it. And whatever else is wrong with a
    // library that cannot run would only bury the cause.
    if (program.kernels().size() != entries.size() || reporter.errorsInLibraries() > inLibraries) {
      return Optional.empty();
    }
    Placement.check(program, entries, routes, reporter);
    Set<MethodRef> tileKernels = tileKernels(program, entries);
    int beforeTiles = reporter.errors();
    TilePlacement.check(program, tileKernels, report);
    if (reporter.errors() > beforeTiles) {
      return Optional.empty();
    }
    Map<MethodRef, List<Integer>> blocks = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      blocks.put(program.kernels().get(i), entries.get(i).block());
    }
    ArraySizes.Result sized = ArraySizes.apply(program, blocks, library, ids, report);
    ArrayFlow flow = ArrayFlow.check(sized.program(), routes, reporter);
    Map<MethodRef, ArrayFlow.Access> accesses = new HashMap<>();
    for (MethodRef kernel : program.kernels()) {
      accesses.put(kernel, flow.access(kernel));
    }
    Map<MethodRef, TilePlan> tiles = Map.of();
    if (!tileKernels.isEmpty()) {

      if (reporter.errors() > errors) {
        return Optional.empty();
      }
      Tiles.Result lowered = Tiles.apply(sized.program(), tileKernels, flow, ids, report);
      tiles = lowered.plans();
      flow = ArrayFlow.check(lowered.program(), routes, reporter);
    }
    program = Frames.apply(flow, ids);
    Map<MethodRef, Needs> needs = Needs.check(program, entries, routes, reporter);
    LocalArrays.check(program, routes, reporter);
    if (reporter.errors() > errors) {
      return Optional.empty();
    }
    program = after(Frames.class, program);
    program = after(SteadyFields.class, SteadyFields.apply(program));

    program = after(FloatFunctions.class, program.map(FloatFunctions::apply));
    program = after(Checks.class, program.map(Checks::apply));

    program = after(Polls.class, Polls.apply(program, ids));
    Ranges.Result ranged = Ranges.apply(program, Launches.of(program, entries, needs, accesses));
    BlockAdvice.give(ranged, entries, reporter);
    program = after(Ranges.class, ranged.program());
    Effects.Table effects = new Effects.Table(program);
    program =
        after(Sequencer.class, program.map(function -> Sequencer.apply(function, effects, ids)));
    return Optional.of(
        new Result(program, effects, needs, accesses, ranged.usual(), sized.bounds(), tiles));
  }

  /** Reports what would stop any kernel from calling {@code function}, where its types tell. */
  public static void checkExport(
      Function function, Route route, Library library, Builtins builtins, Reporter reporter) {
    if (function.parameters().stream().allMatch(parameter -> parameter.type().isConcrete())
        && function.result().isConcrete()) {
      Specializer specializer = new Specializer(library, builtins, List.of(), reporter);
      specializer.settle(() -> specializer.addEntry(function, Mode.DEFAULT, route));
      ArrayFlow.check(specializer.finish(), specializer::route, reporter);
    }
  }

  private static Set<MethodRef> tileKernels(Program program, List<Entry> entries) {
    return IntStream.range(0, entries.size())
        .filter(i -> entries.get(i).role() == Entry.Role.TILES)
        .mapToObj(program.kernels()::get)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static Specializer specialise(
      List<Entry> entries, List<Pos> positions, Specializer specializer) {
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      Pos pos = positions.get(i);
      specializer.settle(() -> EntryFunctions.add(entry, pos, specializer));
    }
    return specializer;
  }

  /** For each kernel, the arrays that it compares with null. Any other is sure not to be. */
  private static List<Set<Integer>> optionalParameters(Specializer specializer) {
    Program program = specializer.finish();
    if (program.applicationsIn(program.functions().keySet()).stream()
        .noneMatch(apply -> apply.op() == Op.Simple.NULL_TEST)) {
      return List.of();
    }
    ArrayFlow flow = ArrayFlow.check(program, specializer::route, Reporter.silent());
    return program.kernels().stream().map(kernel -> flow.access(kernel).optional()).toList();
  }

  private static void checkCallDepths(List<Entry> entries, Reporter reporter) {
    entries.stream()
        .map(Entry::method)
        .distinct()
        .filter(
            method ->
                Annotated.callDepth(method) < 1 || Annotated.callDepth(method) > MOST_CALL_DEPTH)
        .forEach(
            method ->
                reporter.error(
                    Problem.BAD_CALL_DEPTH, method, Annotated.callDepth(method), MOST_CALL_DEPTH));
  }

  private static Program after(Class<?> pass, Program program) {
    if (Passes.class.desiredAssertionStatus()) {
      Verifier.firstMistake(program, pass == Sequencer.class)
          .ifPresent(
              mistake -> {
                throw new IllegalStateException("After " + pass.getSimpleName() + ", " + mistake);
              });
    }
    return program;
  }
}
