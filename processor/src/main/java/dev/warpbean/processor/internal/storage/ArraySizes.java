package dev.warpbean.processor.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives each {@link Op.SizedArray} its sizes, or room for the most that they can be, and each tile
 * its shape. A function is copied for each set of sizes that its calls lead to.
 */
public final class ArraySizes {
  private static final String HEADER = "warpbean/arrays.cuh";

  private final Program program;
  private final IntSupplier ids;
  private final BiConsumer<Refusal, MethodRef> report;
  private final Set<MethodRef> recursive;
  private final Map<MethodRef, Boolean> leadsToSizes = new HashMap<>();
  private final Map<KnownValues.Call, MethodRef> names = new HashMap<>();

  /** For each function, its different copies with their names. */
  private final Map<MethodRef, Map<Function, MethodRef>> copies = new HashMap<>();

  private final Set<Bound> bounds = new LinkedHashSet<>();

  /** A place where {@code MaxLength} limits a length. */
  public record Bound(MethodRef method, int line, int most) {}

  public record Result(Program program, List<Bound> bounds) {}

  private ArraySizes(Program program, IntSupplier ids, BiConsumer<Refusal, MethodRef> report) {
    this.program = program;
    this.ids = ids;
    this.report = report;
    this.recursive = program.recursive();
  }

  /** {@code blocks} has the sizes of those that are declared. */
  public static Result apply(
      Program program,
      Map<MethodRef, List<Integer>> blocks,
      Library library,
      IntSupplier ids,
      BiConsumer<Refusal, MethodRef> report) {
    if (!hasSizes(program, program.functions().keySet())) {
      return new Result(program, List.of());
    }
    KnownValues values = new KnownValues(program, library);
    Map<MethodRef, KnownValues.Call> entries = new LinkedHashMap<>();
    values.settle(
        () ->
            program
                .entries()
                .forEach(
                    entry ->
                        entries.put(
                            entry,
                            values.call(
                                program.function(entry),
                                List.of(),
                                Known.ofSizes(blocks.getOrDefault(entry, List.of()))))));
    ArraySizes sizes = new ArraySizes(program, ids, report);
    entries.values().forEach(sizes::copy);
    Program sized = sizes.withCopies();
    sized.entries().forEach(entry -> sizes.checkShared(sized, entry));
    return new Result(sized, List.copyOf(sizes.bounds));
  }

  private static boolean hasSizes(Program program, Set<MethodRef> functions) {
    return program.applicationsIn(functions).stream()
        .anyMatch(apply -> apply.op() instanceof Op.SizedArray || apply.op() instanceof Op.Tiled);
  }

  private Program withCopies() {
    Map<MethodRef, Function> functions = new LinkedHashMap<>();
    program
        .functions()
        .forEach(
            (ref, function) ->
                copies
                    .getOrDefault(ref, Map.of(function, ref))
                    .forEach((copy, name) -> functions.put(name, copy.named(name))));
    return new Program(functions, program.kernels(), program.children()).withoutUnused();
  }

  /** One call in the source is one array for the whole block. */
  private void checkShared(Program sized, MethodRef entry) {
    Map<String, List<Integer>> bySite = new HashMap<>();
    for (Expr.Apply apply : sized.applicationsIn(sized.reachedFrom(entry, false))) {
      if (apply.op() instanceof Op.SharedArray array
          && !bySite.computeIfAbsent(array.site(), absent -> array.sizes()).equals(array.sizes())) {
        report.accept(
            Problem.ARRAY_SIZE.at(
                apply.pos(),
                "the same in all calls, since they share it",
                "Make each array in the caller, and pass it in."),
            entry);
      }
    }
  }

  private MethodRef copy(KnownValues.Call call) {
    MethodRef ref = call.function.ref();
    if (!leadsToSizes.computeIfAbsent(
        ref, absent -> hasSizes(program, program.reachedFrom(ref, false)))) {
      return ref;
    } else if (names.containsKey(call)) {
      return requireNonNull(names.get(call));
    }
    // An entry and a recursive function each have one copy, under their own name.
    names.put(call, ref);
    Function copy = new Sizing(call).function(call.function);
    Map<Function, MethodRef> known = copies.computeIfAbsent(ref, absent -> new LinkedHashMap<>());
    known.putIfAbsent(
        copy,
        recursive.contains(ref) || program.entries().contains(ref)
            ? ref
            : ref.variant(known.size()));
    names.put(call, known.get(copy));
    return requireNonNull(names.get(call));
  }

  private final class Sizing extends Rewriter {
    private final KnownValues.Call call;
    private boolean lacksShape;

    Sizing(KnownValues.Call call) {
      this.call = call;
    }

    @Override
    public Expr expr(Expr old) {
      Expr expr = super.expr(old);
      if (!(old instanceof Expr.Apply at && expr instanceof Expr.Apply apply)) {
        return expr;
      } else if (at.op() instanceof Op.Tiled tiled) {
        return shaped(tiled, apply, at.operands().stream().map(call::of).toList());
      } else if (at.op() instanceof Op.SizedArray array) {
        List<Known> sizes =
            at.operands().stream()
                .map(call::of)
                .map(size -> size == Known.Extreme.NONE ? Known.of(0) : size)
                .toList();
        try {
          return sized(array, apply, sizes);
        } catch (Refusal refusal) {
          report.accept(refusal, call.function.ref());
          return Expr.zero(apply.type());
        }
      }
      return call.callee(at)
          .map(ArraySizes.this::copy)
          .<Expr>map(
              target ->
                  apply.withOp(
                      at.op() instanceof Op.Callback callback
                          ? new Op.Callback(target, callback.parameters())
                          : new Op.Call(target, List.of())))
          .orElse(apply);
    }

    /** All that is made from a tile of unknown shape has one too, so only the first is reported. */
    private Expr shaped(Op.Tiled op, Expr.Apply apply, List<Known> operands) {
      try {
        return TileShapes.sized(op, apply, operands, new Temporaries(ids, apply.pos()));
      } catch (Refusal refusal) {
        if (!lacksShape) {
          report.accept(refusal, call.function.ref());
        }
        lacksShape = true;
        return apply;
      }
    }

    private Expr sized(Op.SizedArray array, Expr.Apply apply, List<Known> known) {
      Pos pos = apply.pos();
      boolean exact = known.stream().allMatch(Known.Exactly.class::isInstance);
      boolean shared = !array.site().isEmpty();
      List<Integer> most = new ArrayList<>();
      for (Known size : known) {
        most.add(
            KnownValues.bounded(size, array.most())
                .bound()
                .filter(bound -> bound >= 0 && (exact || !shared))
                .orElseThrow(() -> unknown(size, shared, pos)));
      }
      Temporaries steps = new Temporaries(ids, pos);
      List<Expr> lengths = steps.stable(apply.operands());
      for (int i = 0; i < lengths.size() && requireNonNull(call.function.mode()).checks(); i++) {
        if (known.get(i) instanceof Known.Exactly) {
          steps.add(
              unless(
                  lengths.get(i),
                  Op.Binary.EQUAL,
                  most.get(i),
                  IllegalStateException.class,
                  pos,
                  "The build took this array's length to be " + most.get(i) + ", but it is ",
                  ""));
        } else {
          steps.add(
              unless(
                  lengths.get(i),
                  Op.Binary.GREATER_OR_EQUAL,
                  0,
                  NegativeArraySizeException.class,
                  pos,
                  "",
                  ""));
        }
      }
      for (int i = 0; i < lengths.size() && requireNonNull(call.function.mode()).checks(); i++) {
        if (!(known.get(i) instanceof Known.Exactly)) {
          steps.add(
              unless(
                  lengths.get(i),
                  Op.Binary.LESS_OR_EQUAL,
                  most.get(i),
                  OutOfMemoryError.class,
                  pos,
                  "An array of length ",
                  " is past @MaxLength(" + most.get(i) + ")"));
        }
      }
      if (exact) {
        Op op =
            shared
                ? new Op.SharedArray(array.name(), array.site(), most)
                : new Op.LocalArray(array.name(), most);
        return steps.then(Expr.apply(op, apply.type(), pos));
      } else if (array.most() >= 0) {
        bounds.add(new Bound(call.function.ref().original(), pos.line(), array.most()));
      }
      int room =
          (int) Math.max(1, most.stream().mapToDouble(size -> size).reduce(1, (a, b) -> a * b));
      List<Expr> operands = new ArrayList<>(lengths);
      operands.add(
          0,
          Expr.apply(
              new Op.Reserve(array.name(), room),
              new Type.Array(apply.type().parts().get(0), 1),
              pos));
      String code =
          IntStream.range(0, operands.size())
              .mapToObj(i -> "$" + i)
              .collect(Collectors.joining(", ", "wb::sized(", ")"));
      return steps.then(
          new Expr.Apply(
              Op.Intrinsic.generated(code, HEADER, Op.Effect.WRITE), operands, apply.type(), pos));
    }
  }

  /** The length stands between {@code before} and {@code after} in the message. */
  static Stmt unless(
      Expr length,
      Op.Binary relation,
      int limit,
      Class<? extends Throwable> exception,
      Pos pos,
      String before,
      String after) {
    Expr holds = Expr.compare(relation, length, Expr.of(limit), pos);
    return Constants.integer(holds).orElse(0L) != 0
        ? new Stmt.Block(null, List.of(), pos)
        : new Stmt.If(Expr.not(holds, pos), Stmt.throwing(exception, pos, before, length, after));
  }

  private static Refusal unknown(Known size, boolean shared, Pos pos) {
    if (size instanceof Known.Exactly && size.bound().orElseThrow() < 0) {
      return Problem.ARRAY_SIZE.at(
          pos, "at least 0, and it is " + size.bound().orElseThrow(), "Correct it.");
    }
    return shared
        ? Problem.ARRAY_SIZE.at(
            pos,
            "known at build time",
            "For a size chosen at launch, use Shared.dynamicFloats() or its kin.")
        : Problem.ARRAY_SIZE.at(
            pos,
            "known at build time, or have a limit",
            "Put @MaxLength(n) on the variable that it is made for, or pass a device array with a"
                + " row for each thread.");
  }
}
