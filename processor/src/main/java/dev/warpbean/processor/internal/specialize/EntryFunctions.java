package dev.warpbean.processor.internal.specialize;

import static dev.warpbean.processor.internal.model.PatternParameter.INNER;
import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Argument;
import dev.warpbean.processor.internal.model.Entry;
import dev.warpbean.processor.internal.model.Kernel;
import dev.warpbean.processor.internal.model.MapFunction;
import dev.warpbean.processor.internal.model.PatternParameter;
import dev.warpbean.processor.internal.model.ReduceFunction;
import dev.warpbean.processor.internal.model.Tiling;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Makes the function behind each entry: a kernel's own method, or one that leads to the user's
 * methods.
 */
public final class EntryFunctions {

  /** A closure needs an interface; any whose method is abstract will do. */
  private static final MethodRef CALL = new MethodRef("java.lang.Runnable", "run", "()");

  private static final MethodRef CHECK_INDEX =
      new MethodRef("java.util.Objects", "checkIndex", "(II)");
  private static final String THREAD = "$thread";

  private static final Type STRIDES =
      new Type.Foreign("Strides", "wb::Strides", List.of("warpbean/operands.cuh"));

  private final Specializer specializer;
  private final Entry entry;
  private final Pos pos;
  private final Route route;
  private final List<Function.Parameter> parameters = new ArrayList<>();

  /** For each slot, its CUDA parameters. */
  private final List<List<Expr.Read>> slots = new ArrayList<>();

  /** Those of the call to a pattern's C++. */
  private final List<Expr> operands = new ArrayList<>();

  private EntryFunctions(Specializer specializer, Entry entry, Pos pos) {
    this.specializer = specializer;
    this.entry = entry;
    this.pos = pos;
    String kind =
        !entry.role().isPattern()
            ? "kernel "
            : entry.role() == Entry.Role.MAP ? "map " : "reduction ";
    this.route = Route.from(kind + entry.label(), pos);
  }

  public static void add(Entry entry, Pos pos, Specializer specializer) {
    EntryFunctions maker = new EntryFunctions(specializer, entry, pos);
    if (entry.kernel() != null) {
      maker.addKernel(entry.kernel());
    } else {
      maker.addPattern();
    }
  }

  private void addKernel(Kernel kernel) {
    specializer
        .find(kernel.ref(), pos, route, route)
        .ifPresent(
            method ->
                specializer.addEntry(
                    takesTheSlots(method) ? method : leadingTo(kernel, method),
                    kernel.mode(),
                    route));
  }

  /** A method's own types leave classes and interfaces open, which the slots do not. */
  private boolean takesTheSlots(Function method) {
    return method.parameters().stream()
        .map(Function.Parameter::type)
        .toList()
        .equals(entry.slots().stream().map(Entry.Slot::type).toList());
  }

  /** Makes the records and the team, as the JVM backend does, and keeps what the team returns. */
  private Function leadingTo(Kernel kernel, Function method) {
    declareParameters();
    List<Expr.Read> given = slots.stream().map(slot -> slot.get(0)).toList();
    List<Expr> arguments = assemble(kernel.arguments(), given.iterator());
    if (kernel.team()) {
      int place = kernel.instance() ? 1 : 0;
      arguments.add(
          place,
          Expr.apply(
              teamCode("wb::team($0, $1)"),
              method.parameters().get(place).type(),
              pos,
              Expr.apply(Op.Simple.DYNAMIC_SHARED, new Type.Array(Type.Primitive.BYTE, 1), pos),
              Expr.apply(
                  new Op.LocalArray("used", List.of(1)),
                  new Type.Array(Type.Primitive.INT, 1),
                  pos)));
    }
    specializer.instantiate(
        method, Instantiation.typesOf(arguments), Map.of(), kernel.mode(), route);
    Type result = kernel.reduction() == null ? method.result() : kernel.reduction().value().type();
    Expr call = new Expr.Apply(new Op.Call(method.ref(), List.of()), arguments, result, pos);
    if (kernel.reduction() != null) {
      call =
          Expr.apply(
              teamCode("wb::keep_team_value($0, $1)"),
              Type.Primitive.VOID,
              pos,
              given.get(given.size() - 1),
              call);
    }
    return function(call);
  }

  /** What a method takes, from the values of its entry's parameters. */
  private List<Expr> assemble(List<Argument> arguments, Iterator<Expr.Read> values) {
    List<Expr> all = new ArrayList<>();
    for (Argument argument : arguments) {
      all.add(
          argument instanceof Argument.Assembled record
              ? new Expr.Apply(
                  new Op.Call(record.constructor(), List.of()),
                  assemble(record.components(), values),
                  record.type(),
                  pos)
              : values.next());
    }
    return all;
  }

  private static Op teamCode(String code) {
    return Op.Intrinsic.generated(code, "warpbean/team.cuh", Op.Effect.WRITE);
  }

  private void addPattern() {
    declareParameters();
    Tiling tiling = requireNonNull(entry.tiling());
    String packs = "<" + tiling.block() + ", " + tiling.vector() + ">";
    String rows = "<" + tiling.block() + ", " + tiling.vector() + ", " + tiling.rows() + ">";
    Op call =
        switch (entry.role()) {
          case MAP -> code("map", "map" + packs, own(), elements());
          case REDUCE ->
              code("reduce", "reduce_tiles" + rows, THREAD, own(INNER), operator(), elements());
          case REDUCE_COLUMNS ->
              code("reduce", "reduce_columns" + rows, THREAD, own(), operator(), elements());
          case REDUCE_ROWS ->
              code("rows", "reduce_rows" + packs, THREAD, own(), operator(), elements());
          case SCAN -> code("scan", "scan" + rows, THREAD, own(), operator(), values());
          case GROUP_TABLES ->
              code(
                  "groups",
                  "group_tables" + packs,
                  THREAD,
                  own(),
                  groupCheck(),
                  operator(),
                  elements());
          case GROUP_TOTALS -> code("groups", "group_totals", THREAD, own(), operator(), values());
          case GROUP_SORT ->
              code("group_sort", "group_sort" + packs, THREAD, own(), groupCheck(), values());
          case KERNEL, TEAM, TILES -> throw new IllegalArgumentException(entry.label());
        };
    specializer.addEntry(
        function(new Expr.Apply(call, operands, Type.Primitive.VOID, pos)), Mode.DEFAULT, route);
  }

  /** The slots say which arrays it writes, so it need not count as writing all of them. */
  private static Op code(String header, String function, String... arguments) {
    return Op.Intrinsic.generated(
        "wb::" + function + "(" + String.join(", ", arguments) + ")",
        "warpbean/" + header + ".cuh",
        Op.Effect.READ);
  }

  /** The role's own parameters. */
  private String own(PatternParameter... leftOut) {
    List<PatternParameter> all = entry.role().parameters();
    return all.stream()
        .filter(parameter -> !List.of(leftOut).contains(parameter))
        .map(parameter -> placeholder(slots.get(all.indexOf(parameter)).get(0)))
        .collect(Collectors.joining(", "));
  }

  /** Takes an element's index, its group and the number of groups. No option turns it off. */
  private String groupCheck() {
    List<Function.Parameter> pair =
        List.of(variable("group", Type.Primitive.INT), variable("count", Type.Primitive.INT));
    List<Expr> arguments = pair.stream().<Expr>map(Function.Parameter::read).toList();
    return "wb::naming_elements($thread, "
        + callback(CHECK_INDEX, Mode.DEFAULT, pair, List.of(), arguments, Type.Primitive.INT)
        + ")";
  }

  /** The one array that a pattern with no map reads. */
  private String values() {
    return "wb::flat(" + placeholder(slots.get(entry.role().parameters().size()).get(0)) + ")";
  }

  private String operator() {
    ReduceFunction reduction = requireNonNull(entry.reduction());
    List<Function.Parameter> pair =
        List.of(
            variable("left", reduction.value().type()),
            variable("right", reduction.value().type()));
    return callback(
        reduction.ref(),
        reduction.mode(),
        pair,
        List.of(),
        pair.stream().<Expr>map(Function.Parameter::read).toList(),
        reduction.value().type());
  }

  /** The function that makes an element, and then its operands. */
  private String elements() {
    MapFunction map = entry.map();
    if (map == null) {
      return "wb::Same{}, " + values();
    }
    List<Function.Parameter> taken = new ArrayList<>();
    List<Expr.Read> captured = new ArrayList<>();
    List<Expr.Read> values = new ArrayList<>();
    StringBuilder sources = new StringBuilder();
    for (int i = entry.role().parameters().size(); i < slots.size(); i++) {
      Entry.Slot slot = entry.slots().get(i);
      if (slot.kind() != Entry.Kind.OPERAND && slot.kind() != Entry.Kind.INDEX) {
        captured.add(slots.get(i).get(0));
        values.add(slots.get(i).get(0));
        continue;
      }
      taken.add(variable(slot.name(), slot.type()));
      values.add(taken.get(taken.size() - 1).read());
      sources.append(
          slot.kind() == Entry.Kind.INDEX
              ? ", wb::Index{}"
              : slots.get(i).stream()
                  .map(this::placeholder)
                  .collect(Collectors.joining(", ", ", wb::operand(", ")")));
    }
    List<Expr> arguments = assemble(map.arguments(), values.iterator());
    return "wb::naming_elements($thread, "
        + callback(map.ref(), map.mode(), taken, captured, arguments, map.result().type())
        + "), wb::Index{}"
        + sources;
  }

  /** A C++ callable that takes {@code taken}, and calls {@code method}. */
  private String callback(
      MethodRef method,
      Mode mode,
      List<Function.Parameter> taken,
      List<Expr.Read> captured,
      List<Expr> arguments,
      Type result) {
    // Translated first, so that a diagnostic's route does not go through the closure.
    specializer
        .find(method, pos, route, route)
        .ifPresent(
            found ->
                specializer.instantiate(
                    found, arguments.stream().map(Expr::type).toList(), Map.of(), mode, route));
    Expr call = new Expr.Apply(new Op.Call(method, List.of()), arguments, result, pos);
    MethodRef ref =
        new MethodRef(
            method.owner(), "lambda$" + method.name(), method.descriptor() + mode + taken.size());
    Expr closure =
        new Expr.Lambda(
            new Function(ref, taken, result, List.of(new Stmt.Return(call, pos)), pos, mode, false),
            captured,
            new Type.Open(CALL.owner(), List.of()));
    return placeholder(
        Expr.apply(
            new Op.Callback(CALL, taken.stream().map(Function.Parameter::type).toList()),
            result,
            pos,
            closure));
  }

  private String placeholder(Expr operand) {
    operands.add(operand);
    return "$" + (operands.size() - 1);
  }

  private void declareParameters() {
    for (Entry.Slot slot : entry.slots()) {
      List<Function.Parameter> own =
          switch (slot.kind()) {
            case INDEX -> List.of();
            case OPERAND ->
                List.of(
                    variable(slot.name(), new Type.Span(slot.type())),
                    variable(slot.name() + "_strides", STRIDES),
                    variable(slot.name() + "_scalar", slot.type()));
            default -> List.of(variable(slot.name(), slot.type()));
          };
      parameters.addAll(own);
      slots.add(own.stream().map(Function.Parameter::read).toList());
    }
  }

  private Function.Parameter variable(String name, Type type) {
    return new Function.Parameter(new Var(name, specializer.nextId()), type);
  }

  private Function function(Expr call) {
    MethodRef method =
        entry.kernel() != null
            ? entry.kernel().ref()
            : entry.map() != null ? entry.map().ref() : requireNonNull(entry.reduction()).ref();
    return new Function(
        new MethodRef(method.owner(), method.name(), method.descriptor() + entry.symbolStem()),
        parameters,
        Type.Primitive.VOID,
        List.of(new Stmt.Evaluate(call, pos)),
        pos);
  }
}
