package dev.warpbean.processor.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.storage.Origin.Given;
import dev.warpbean.processor.internal.storage.Origin.Made;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Works out which arrays and objects each value may be. That says what a kernel reads and writes,
 * and finds writes to tables, and what an atomic or a child grid could not reach.
 */
public final class ArrayFlow {
  final Program program;

  private final java.util.function.Function<MethodRef, Route> routes;
  private final Reporter reporter;
  private final Map<MethodRef, FunctionFlow> functions = new LinkedHashMap<>();

  /** For each function, what it does with arrays and objects, and at which of its operations. */
  private final Map<MethodRef, Map<Need, List<Expr.Apply>>> needs = new HashMap<>();

  private boolean changed;

  /**
   * The parameters whose elements a kernel may read, and those that it may write.
   *
   * @param updated those whose objects it changes in place or tells apart, so that none may be
   *     there twice
   * @param optional those that it compares with null
   */
  public record Access(
      Set<Integer> read, Set<Integer> written, Set<Integer> updated, Set<Integer> optional) {}

  enum Use {
    READ,
    WRITE,
    /** An object's field is assigned. */
    UPDATE,
    /** An object is compared with {@code ==}. */
    IDENTITY,
    /** An object's fields go where the host will make a new one from them. */
    COPY,
    /** A write goes to this or to something else. */
    CHOICE,
    NULL_TEST,
    ATOMIC,
    TILE,
    CHILD
  }

  record Need(Use use, Origin origin) {}

  private ArrayFlow(
      Program program, java.util.function.Function<MethodRef, Route> routes, Reporter reporter) {
    this.program = program;
    this.routes = routes;
    this.reporter = reporter;
  }

  public static ArrayFlow check(
      Program program, java.util.function.Function<MethodRef, Route> routes, Reporter reporter) {
    ArrayFlow flow = new ArrayFlow(program, routes, reporter);
    program
        .functions()
        .forEach((ref, function) -> flow.functions.put(ref, new FunctionFlow(flow, function)));
    flow.untilUnchanged(FunctionFlow::propagate);
    flow.untilUnchanged(
        function -> function.nodes.applications().forEach(apply -> flow.uses(function, apply)));
    return flow;
  }

  private void untilUnchanged(Consumer<FunctionFlow> step) {
    do {
      changed = false;
      functions.values().forEach(step);
    } while (changed);
  }

  public Access access(MethodRef kernel) {
    return new Access(
        parameters(kernel, Use.READ),
        parameters(kernel, Use.WRITE, Use.IDENTITY),
        parameters(kernel, Use.UPDATE, Use.IDENTITY),
        parameters(kernel, Use.NULL_TEST));
  }

  /** Whether it may change an array or an object that it has not made itself. */
  public boolean changesWhatItIsGiven(MethodRef function) {
    return needsOf(of(function)).keySet().stream()
        .anyMatch(
            need ->
                (need.use == Use.WRITE || need.use == Use.UPDATE)
                    && !(need.origin instanceof Made));
  }

  /**
   * Whether a value may lead to one of an entry's own parameters.
   *
   * @param way the calls from the value's function out to the entry, each with the function that
   *     makes it
   */
  public boolean comesFromEntry(
      MethodRef function, Expr value, List<Map.Entry<MethodRef, Expr.Apply>> way) {
    List<Origin> origins = of(function).origins(value);
    for (Map.Entry<MethodRef, Expr.Apply> call : way) {
      origins =
          origins.stream()
              .filter(origin -> !(origin instanceof Made))
              .flatMap(origin -> of(call.getKey()).here(origin, call.getValue()).stream())
              .toList();
    }
    return origins.stream().anyMatch(origin -> !(origin instanceof Made));
  }

  private Set<Integer> parameters(MethodRef kernel, Use... uses) {
    return needsOf(of(kernel)).keySet().stream()
        .filter(need -> List.of(uses).contains(need.use) && need.origin instanceof Given)
        .map(need -> ((Given) need.origin).parameter())
        .collect(Collectors.toSet());
  }

  FunctionFlow of(MethodRef function) {
    return requireNonNull(functions.get(function));
  }

  Map<Need, List<Expr.Apply>> needsOf(FunctionFlow function) {
    return needs.computeIfAbsent(function.function.ref(), absent -> new LinkedHashMap<>());
  }

  void note(boolean change) {
    changed |= change;
  }

  void refuse(Refusal refusal, FunctionFlow in) {
    reporter.error(refusal, routes.apply(in.function.ref()));
  }

  /** Of a refusal that points at where it is made. */
  void refuse(Refusal refusal, Made made) {
    if (made.inCallee == null) {
      refuse(refusal, made.owner);
    } else {
      refuse(refusal, made.inCallee);
    }
  }

  private void uses(FunctionFlow in, Expr.Apply apply) {
    Op op = apply.op();
    List<Expr> operands = apply.operands();
    BiConsumer<Use, Expr> need = (use, value) -> need(in, use, in.origins(value), apply);
    if (op instanceof Op.Spawn spawn) {
      need.accept(Use.CHILD, operands.get(1));
      calls(in, of(spawn.entry()), apply);
      return;
    }
    // Taking a row reads no element, and bound code that is given an array may read any.
    if (op instanceof Op.Intrinsic) {
      operands.forEach(operand -> need.accept(Use.READ, operand));
    } else if (op == Op.Simple.ADDRESS
        || (apply.has(Trait.READS_MEMORY) && !apply.type().isView())) {
      need.accept(Use.READ, operands.get(0));
    }
    if (apply.has(Trait.WRITES_MEMORY)) {
      // An array that is only stored somewhere stays as it is.
      (op instanceof Op.Intrinsic ? operands : operands.subList(0, 1))
          .stream()
              .skip(apply.has(Trait.ONLY_READS_FIRST_OPERAND) ? 1 : 0)
              .forEach(operand -> need.accept(Use.WRITE, operand));
    }
    if (op instanceof Op.Put) {
      need.accept(Use.UPDATE, operands.get(0));
    } else if (op == Op.Binary.EQUAL && operands.get(0).type() instanceof Type.Reference) {
      operands.forEach(operand -> need.accept(Use.IDENTITY, operand));
    } else if (op == Op.Simple.SNAPSHOT) {
      need.accept(Use.COPY, operands.get(0));
    } else if (op == Op.Simple.NULL_TEST || op == Op.Simple.OPTIONAL) {
      need.accept(Use.NULL_TEST, operands.get(0));
    } else if (apply.has(Trait.ATOMIC)) {
      need.accept(Use.ATOMIC, operands.get(0));
    } else if (op instanceof Op.Tiled && !op.traits().isEmpty()) {
      need.accept(Use.TILE, operands.get(0));
    }
    Program.callee(op).ifPresent(callee -> calls(in, of(callee), apply));
  }

  private void calls(FunctionFlow in, FunctionFlow callee, Expr.Apply call) {
    for (Need need : List.copyOf(needsOf(callee).keySet())) {
      if (!(need.origin instanceof Made own)
          || (need.use == Use.COPY && callee.outliving().contains(own))) {
        need(in, need.use, in.here(need.origin, call), call);
      }
    }
  }

  private void need(FunctionFlow in, Use use, List<Origin> origins, Expr.Apply at) {
    origins.forEach(origin -> need(in, use, origin, at));
    if (use == Use.WRITE && origins.size() > 1 && !in.isPairOfBuffers(origins)) {
      origins.forEach(origin -> need(in, Use.CHOICE, origin, at));
    }
  }

  private void need(FunctionFlow in, Use use, Origin origin, Expr.Apply at) {
    boolean ordered = use == Use.UPDATE || use == Use.COPY;
    if (origin instanceof Made made && !ordered && use != Use.CHOICE) {
      refusal(use, made, at.pos()).ifPresent(refusal -> refuse(refusal, in));
      return;
    }
    List<Expr.Apply> places =
        needsOf(in).computeIfAbsent(new Need(use, origin), absent -> new ArrayList<>());
    if (places.isEmpty()
        || (ordered && places.stream().noneMatch(place -> Nodes.isSame(place, at)))) {
      note(places.add(at));
    }
  }

  private static Optional<Refusal> refusal(Use use, Made made, Pos pos) {
    Op array = made.creation().op();
    if (use == Use.WRITE && array instanceof Op.Table table) {
      return Optional.of(Problem.TABLE_WRITE.at(pos, table.name()));
    } else if (use == Use.WRITE && array instanceof Op.Static table) {
      return Optional.of(Problem.TABLE_WRITE.at(pos, table.field().label()));
    } else if (use == Use.ATOMIC && made.isLocal()) {
      return Optional.of(Problem.LOCAL_ATOMIC.at(pos));
    } else if (use == Use.TILE && made.isLocal()) {
      return Optional.of(Problem.TILE_ARRAY.at(pos, "its elements on a thread's stack"));
    } else if (use == Use.CHILD && !(array instanceof Op.Table || array instanceof Op.Static)) {
      return Optional.of(
          Problem.CHILD_ARRAY.at(
              pos,
              made.isObject()
                  ? "an object that changes"
                  : made.isLocal() ? "a local array" : "a shared array"));
    }
    return Optional.empty();
  }
}
