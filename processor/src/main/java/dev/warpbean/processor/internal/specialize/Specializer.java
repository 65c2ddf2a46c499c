package dev.warpbean.processor.internal.specialize;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.library.Exporter;
import dev.warpbean.processor.internal.library.Library;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Makes one copy of each function for each way that it is called. Types flow forward from the
 * kernel's parameters, which fills in type parameters, turns lambdas into structs, and makes every
 * call static. Where several types meet, the value is a union, and a call on it tests the tag.
 */
public final class Specializer {
  private static final int MOST_CALL_DEPTH = 100;
  private static final int MOST_INSTANCES = 50_000;
  private static final int MOST_ATTEMPTS = 200;
  private static final int SHARED_SCOPE = -1;
  private static final String CLOSURE = "lambda#";

  /** Above the front end's ids, which restart in each method. */
  private static final int FIRST_TEMPORARY = 1 << 24;

  final Library library;
  final Builtins builtins;
  final Hierarchy hierarchy = new Hierarchy(this);
  final ValueConstructors constructors = new ValueConstructors(this);

  private final Reporter reporter;

  /** For each kernel, the parameters that may be null. */
  private final List<Set<Integer>> optional;

  private final Map<Key, MethodRef> instances = new HashMap<>();
  private final List<Key> registered = new ArrayList<>();
  private final Map<MethodRef, Function> finished = new LinkedHashMap<>();
  private final Map<MethodRef, Route> routes = new HashMap<>();
  private final List<Key> inProgress = new ArrayList<>();
  private final Map<ClosureKey, Type.Struct> closureTypes = new HashMap<>();
  private final Map<String, Closure> closures = new HashMap<>();
  private final Map<Op.Deferred, Type.Struct> deferredTypes = new HashMap<>();
  private final Map<String, Op.Deferred> deferred = new HashMap<>();
  private final List<MethodRef> kernels = new ArrayList<>();
  private final List<MethodRef> children = new ArrayList<>();
  private final Deque<Runnable> pendingChildren = new ArrayDeque<>();

  /** Those of the present attempt, which count only if its assumptions hold. */
  private final List<Runnable> refusals = new ArrayList<>();

  /** Entries for which the first guess holds share their functions. */
  private Assumptions shared = new Assumptions();

  private Assumptions assumptions = shared;
  private int scope = SHARED_SCOPE;
  private int lastId = FIRST_TEMPORARY;
  private boolean exhausted;

  private record Key(
      MethodRef generic,
      List<Type> arguments,
      Map<String, Type> bindings,
      Mode mode,
      boolean entry,
      int scope) {}

  private record ClosureKey(MethodRef lambda, List<String> captures, Map<String, Type> bindings) {}

  /**
   * A lambda where it was made.
   *
   * @param function takes the struct of captures first
   */
  record Closure(String implemented, Function function, Map<String, Type> bindings) {}

  public Specializer(
      Library library, Builtins builtins, List<Set<Integer>> optional, Reporter reporter) {
    this.library = library;
    this.builtins = builtins;
    this.optional = optional;
    this.reporter = reporter;
  }

  Assumptions assumptions() {
    return assumptions;
  }

  void refuse(Refusal refusal, Route route) {
    refusals.add(() -> reporter.error(refusal, route));
  }

  /** Runs {@code addOneEntry} again and again, until the {@link Assumptions} that it made hold. */
  public void settle(Runnable addOneEntry) {
    scope = SHARED_SCOPE;
    assumptions = shared.continued();
    for (int attempt = 0; ; attempt++) {
      int instanceCount = registered.size();
      int kernelCount = kernels.size();
      refusals.clear();
      addOneEntry.run();
      while (!pendingChildren.isEmpty()) {
        pendingChildren.remove().run();
      }
      if (exhausted
          || kernels.size() == kernelCount
          || isSettled(attempt, route(kernels.get(kernelCount)))) {
        break;
      }
      kernels.remove(kernelCount);
      while (registered.size() > instanceCount) {
        MethodRef instance = instances.remove(registered.remove(registered.size() - 1));
        finished.remove(instance);
        children.remove(instance);
      }
      if (scope == SHARED_SCOPE) {
        scope = kernelCount;
        assumptions = new Assumptions();
      }
    }
    shared = scope == SHARED_SCOPE ? assumptions : shared;
    refusals.forEach(Runnable::run);
  }

  private boolean isSettled(int attempt, Route entry) {
    try {
      if (attempt == MOST_ATTEMPTS) {
        throw Problem.TOO_COMPLEX.at(
            entry.pos(), "Finding the types of this code", MOST_ATTEMPTS + " rounds");
      }
      return assumptions.held(hierarchy);
    } catch (Refusal refusal) {
      refusals.clear();
      refuse(refusal, entry);
      return true;
    }
  }

  public int nextId() {
    return ++lastId;
  }

  public Route route(MethodRef instance) {
    Route route = routes.get(instance);
    // Later passes make variants of an instance.
    return route != null ? route : route(instance.withoutLastVariant());
  }

  public void addEntry(Function function, Mode mode, Route route) {
    Key key =
        new Key(
            function.ref(),
            function.parameters().stream().map(Function.Parameter::type).toList(),
            Map.of(),
            mode,
            true,
            scope);
    MethodRef instance = register(key, route);
    translate(
        kernels.size() < optional.size()
            ? withOptional(function, optional.get(kernels.size()))
            : function,
        key,
        instance);
    kernels.add(instance);
  }

  private Function withOptional(Function entry, Set<Integer> indices) {
    List<Function.Parameter> parameters = new ArrayList<>(entry.parameters());
    List<Stmt> body = new ArrayList<>();
    for (int index : new TreeSet<>(indices)) {
      Function.Parameter own = parameters.get(index);
      parameters.set(
          index, new Function.Parameter(new Var(own.variable().name(), nextId()), own.type()));
      Expr value =
          Expr.apply(Op.Simple.OPTIONAL, own.type(), entry.pos(), parameters.get(index).read());
      body.add(new Stmt.Declare(own.variable(), own.type(), value, entry.pos()));
    }
    body.addAll(entry.body());
    return entry.withParameters(parameters).withBody(body);
  }

  /** Translated later, because a child may launch its own ancestors. */
  MethodRef addChild(Type body, MethodRef run, Mode mode, Route route) {
    Key key = new Key(new MethodRef("", "child", ""), List.of(body), Map.of(), mode, true, scope);
    if (instances.containsKey(key)) {
      return instances.get(key);
    }
    MethodRef instance = register(key, route);
    Function.Parameter closure = new Function.Parameter(new Var("body", 1), body);
    Stmt call =
        new Stmt.Evaluate(
            Expr.apply(
                new Op.Dispatch(run, List.of()), Type.Primitive.VOID, route.pos(), closure.read()),
            route.pos());
    pendingChildren.add(
        () ->
            translate(
                new Function(
                    key.generic, List.of(closure), Type.Primitive.VOID, List.of(call), route.pos()),
                key,
                instance));
    children.add(instance);
    return instance;
  }

  public Program finish() {
    return new Program(finished, kernels, children).withoutUnused();
  }

  /** Reports it if there is no such function, and otherwise what is wrong inside it. */
  Optional<Function> find(MethodRef ref, Pos pos, Route caller, Route callee) {
    Library.Lookup lookup = library.find(ref.original());
    if (lookup instanceof Library.Found found) {
      found.refusals().forEach(refusal -> reporter.error(refusal, callee));
      return constructors.function(ref).or(() -> Optional.of(found.function()));
    }

    Exporter.report(lookup, ref, pos, caller, reporter);
    return Optional.empty();
  }

  /** Empty only after an error. If the call is recursive, the function has no body yet. */
  Optional<Function> instantiate(
      Function generic,
      List<Type> arguments,
      Map<String, Type> bindings,
      Mode callerMode,
      Route route) {
    Key key =
        new Key(
            generic.ref(),
            arguments,
            Map.copyOf(bindings),
            generic.mode() != null ? generic.mode() : callerMode,
            false,
            scope);
    if (exhausted) {
      return Optional.empty();
    } else if (inProgress.contains(key)) {
      Type result =
          assumptions.result(key, Instantiation.withNoValue(generic.result()), route.pos());
      return Optional.of(
          new Function(
              requireNonNull(instances.get(key)), List.of(), result, List.of(), generic.pos()));
    } else if (!instances.containsKey(key)) {
      refuseRunaway(key, route);
      translate(generic, key, register(key, route));
    }
    return Optional.ofNullable(finished.get(instances.get(key)));
  }

  /** Its fields have the types that the captured variables were declared with. */
  Type.Struct closureType(Expr.Lambda lambda, Map<String, Type> bindings) {
    List<Type.Field> fields =
        lambda.captures().stream()
            .map(read -> new Type.Field(read.variable().name(), read.type()))
            .toList();
    return closureTypes.computeIfAbsent(
        new ClosureKey(
            lambda.body().ref(),
            fields.stream().map(Type.Field::name).toList(),
            Map.copyOf(bindings)),
        key -> {
          Type.Struct type = new Type.Struct(CLOSURE + (closures.size() + 1), fields);
          closures.put(
              type.name(),
              new Closure(lambda.type().name(), takingCaptures(lambda, type), key.bindings));
          return type;
        });
  }

  /** A struct of its operands. Like joined text, it can only be passed on. */
  Type.Struct deferredType(Op.Deferred op) {
    return deferredTypes.computeIfAbsent(
        op,
        absent -> {
          String name = Type.Struct.DEFERRED + (deferred.size() + 1);
          deferred.put(name, op);
          return new Type.Struct(
              name,
              Collections.nCopies(op.operands(), new Type.Field("operand", Type.Open.OBJECT)));
        });
  }

  Optional<Op.Deferred> deferred(Type type) {
    return type instanceof Type.Struct struct
        ? Optional.ofNullable(deferred.get(struct.name()))
        : Optional.empty();
  }

  static boolean isClosureName(String name) {
    return name.startsWith(CLOSURE);
  }

  static boolean isClosure(Type type) {
    return type instanceof Type.Struct struct && isClosureName(struct.name());
  }

  Optional<Closure> closure(Type type) {
    return type instanceof Type.Struct struct
        ? Optional.ofNullable(closures.get(struct.name()))
        : Optional.empty();
  }

  private MethodRef register(Key key, Route route) {
    MethodRef instance = key.generic.variant(registered.size());
    registered.add(key);

    instances.put(key, instance);
    routes.put(instance, route);
    return instance;
  }

  private void translate(Function generic, Key key, MethodRef instance) {
    inProgress.add(key);
    Function function =
        new Instantiation(this, key.bindings, key.mode, route(instance))
            .of(generic, instance, key.arguments, () -> assumptions.result(key));
    finished.put(instance, function);
    inProgress.remove(inProgress.size() - 1);
    if (assumptions.result(key).isPresent()) {
      assumptions.noteResult(key, function.result(), function.pos());
    }
  }

  /** Recursion whose types grow at each call never repeats a key. */
  private void refuseRunaway(Key next, Route route) {
    if (registered.size() >= MOST_INSTANCES) {
      exhausted = true;
      throw Problem.TOO_COMPLEX.at(
          route.pos(), "The number of specialised functions", MOST_INSTANCES);
    }
    List<Key> outer = inProgress.stream().filter(key -> key.generic.equals(next.generic)).toList();
    Optional<Refusal> chain =
        outer.isEmpty()
            ? Optional.empty()
            : Growth.chain(
                outer.stream().map(Key::arguments).toList(), next.arguments, route.pos());
    if (chain.isPresent() || inProgress.size() >= MOST_CALL_DEPTH) {
      exhausted = true;
      throw chain.orElseGet(
          () ->
              Problem.TOO_COMPLEX.at(
                  route.pos(), "The depth of this call", MOST_CALL_DEPTH + " calls"));
    }
  }

  private Function takingCaptures(Expr.Lambda lambda, Type.Struct type) {
    Function body = lambda.body();
    Function.Parameter self = new Function.Parameter(new Var("captured", nextId()), type);
    List<Stmt> statements = new ArrayList<>();
    for (Expr.Read capture : lambda.captures()) {
      Expr field =
          Expr.apply(new Op.Field(statements.size()), capture.type(), body.pos(), self.read());
      statements.add(new Stmt.Declare(capture.variable(), capture.type(), field, body.pos()));
    }
    statements.addAll(body.body());
    List<Function.Parameter> parameters = new ArrayList<>(List.of(self));
    parameters.addAll(body.parameters());
    return new Function(
        body.ref(), parameters, body.result(), statements, body.pos(), body.mode(), false);
  }
}
