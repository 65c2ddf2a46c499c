package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import dev.warpbean.processor.internal.library.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Finds the function that a call runs, now that its arguments have concrete types. */
final class CallResolver {
  private final Instantiation caller;
  private final Specializer specializer;

  CallResolver(Instantiation caller) {
    this.caller = caller;
    this.specializer = caller.specializer;
  }

  Expr resolve(Expr.Apply apply) {
    if (apply.op() instanceof Op.Call call) {
      Expr result = called(instance(call.target(), call.signature(), apply), apply);
      if (call.target().descriptor().equals(MethodRef.FIELD)
          && !specializer.library.leavesOutChanges(call.target())) {
        requireValue(result.type(), call.target().label(), apply.pos());
      }
      return result;
    } else if (apply.op() instanceof Op.Dispatch dispatch) {
      MethodRef method = dispatch.method();
      return caller.conversions.byReceiver(
          apply,
          method.owner(),
          "invoke \"" + method.label() + "\" on the object",
          one ->
              new ValueMethods(caller)
                  .find(method, one)
                  .orElseGet(() -> called(dispatch(method, dispatch.signature(), one), one)));
    }
    MethodRef child =
        specializer.addChild(
            apply.operand(1).type(),
            ((Op.Spawn) apply.op()).entry(),
            caller.mode,
            caller.route.into("a child grid", apply.pos()));
    return new Expr.Apply(new Op.Spawn(child), apply.operands(), apply.type(), apply.pos());
  }

  /** Each read of a constant makes a copy of it. */
  private void requireValue(Type type, String field, Pos pos) {
    if (type.contains(
        part ->
            specializer.hierarchy.hasChangeableFields(part)
                || (part instanceof Type.Reference && BoundCalls.isOpaque(part)))) {
      throw Problem.MUTABLE_STATIC.at(pos, field, "an object", "Use a class that cannot change");
    } else if (type.contains(Type.Reference.class::isInstance)) {
      throw Problem.IDENTITY.at(
          pos,
          "An == on its class, or a constructor that passes this on,",
          "the constant " + field);
    }
  }

  /** A call of a function that the library does not have. */
  Expr call(Function generic, Expr.Apply apply) {
    return called(instantiate(generic, Map.of(), apply, generic.ref().label()), apply);
  }

  /** What {@code function} gives for such arguments. */
  Type resultOf(MethodRef method, Expr function, List<Type> parameters, Pos pos) {
    return target(method, callOf(method, function, parameters, Type.Open.OBJECT, pos))
        .map(Function::result)
        .orElse(Type.Open.INVALID);
  }

  private static Expr.Apply callOf(
      MethodRef method, Expr function, List<Type> parameters, Type result, Pos pos) {
    List<Expr> arguments = new ArrayList<>(List.of(function));
    parameters.forEach(type -> arguments.add(Expr.zero(type)));
    return new Expr.Apply(new Op.Dispatch(method, List.of()), arguments, result, pos);
  }

  private Optional<Function> target(MethodRef method, Expr.Apply call) {
    return call.operand(0).type() instanceof Type.Struct
        ? dispatch(method, List.of(), call)
        : instantiate(
            adapter(
                method, call, call.type() == Type.Primitive.VOID ? call.type() : Type.Open.OBJECT),
            Map.of(),
            call,
            "a lambda");
  }

  /** If its intrinsic {@code exchanges} values between threads, its types are not fixed by C++. */
  Expr callback(Op.Callback callback, Expr.Apply apply, boolean exchanges) {
    Pos pos = apply.pos();
    BinaryOperator<Type> inCpp =
        exchanges ? caller::exchanged : (declared, value) -> caller.concrete(declared);
    List<Type> parameters =
        callback.parameters().stream().map(type -> inCpp.apply(type, Type.Union.NEVER)).toList();
    Expr.Apply call = callOf(callback.method(), apply.operand(0), parameters, apply.type(), pos);
    Optional<Function> target = target(callback.method(), call);

    if (target.isEmpty() || target.get().result().equals(Type.Open.INVALID)) {
      return Expr.INVALID;
    }
    Type result = inCpp.apply(apply.type(), target.get().result());
    BoundCalls bound = new BoundCalls(caller);
    if (!exchanges
        && (parameters.stream().anyMatch(bound::holdsStoredObject)
            || bound.holdsStoredObject(result))) {
      throw Problem.UNSUPPORTED.at(
          pos, "A lambda for bound code that takes or gives an object which bound code changes");
    } else if (!target.get().result().equals(result)) {
      target = instantiate(adapter(callback.method(), call, result), Map.of(), call, "a lambda");
    }

    return target
        .filter(function -> !function.result().equals(Type.Open.INVALID))
        .<Expr>map(
            function ->
                new Expr.Apply(
                    new Op.Callback(function.ref(), parameters), apply.operands(), result, pos))
        .orElse(Expr.INVALID);
  }

  /** C++ calls one function, which gives one type. This one does for it what Java would. */
  private Function adapter(MethodRef method, Expr.Apply call, Type result) {
    Pos pos = call.pos();
    List<Function.Parameter> parameters =
        call.operands().stream()
            .map(operand -> new Function.Parameter(caller.newVar("value"), operand.type()))
            .toList();
    Expr given =
        new Expr.Apply(
            new Op.Dispatch(method, List.of()),
            parameters.stream().<Expr>map(Function.Parameter::read).toList(),
            result,
            pos);
    Stmt body =
        result == Type.Primitive.VOID
            ? new Stmt.Evaluate(given, pos)
            : new Stmt.Return(
                result.isConcrete()
                    ? Expr.apply(Op.OnReferences.CONVERT, result, pos, given)
                    : given,
                pos);
    MethodRef ref =
        new MethodRef(
            method.owner(), "lambda$" + method.name(), method.descriptor() + result + pos);
    return new Function(ref, parameters, result, List.of(body), pos);
  }

  private Optional<Function> dispatch(MethodRef method, List<Type> signature, Expr.Apply apply) {
    Type receiver = apply.operand(0).type();
    Optional<Specializer.Closure> closure = specializer.closure(receiver);
    if (!(receiver instanceof Type.Struct
        || receiver instanceof Type.Enumeration
        || receiver instanceof Type.Reference)) {
      throw Problem.NO_SOURCE.at(apply.pos(), receiver.label() + "." + method.name());
    } else if (closure.isEmpty()) {
      return instance(method.in(Hierarchy.className(receiver)), signature, apply);
    }
    MethodRef inInterface = method.in(closure.get().implemented());
    return specializer.library.find(inInterface) != Library.Absent.ABSTRACT
        ? instance(inInterface, signature, apply)
        : instantiate(closure.get().function(), closure.get().bindings(), apply, "a lambda");
  }

  private Optional<Function> instance(MethodRef ref, List<Type> signature, Expr.Apply apply) {
    List<Type> arguments = Instantiation.typesOf(apply.operands());
    Optional<Function> found =
        specializer.find(
            ref,
            apply.pos(),
            caller.route,
            caller.route.into(ref.label(), ref.owner(), apply.pos()));
    if (found.filter(generic -> generic.parameters().size() != arguments.size()).isPresent()) {
      // Only class files that do not match each other can disagree on whether it is static.
      throw Problem.NO_SOURCE.at(apply.pos(), ref.label());
    }
    return found.flatMap(
        generic ->
            instantiate(
                generic,
                bindings(generic, arguments, signature, apply.type()),
                apply,
                ref.label()));
  }

  private Optional<Function> instantiate(
      Function generic, Map<String, Type> bindings, Expr.Apply apply, String label) {
    return specializer.instantiate(
        generic,
        Instantiation.typesOf(apply.operands()),
        bindings,
        caller.mode,
        caller.route.into(label, generic.ref().owner(), apply.pos()));
  }

  /** The values say most. What javac inferred adds the parameters that only an interface names. */
  private Map<String, Type> bindings(
      Function generic, List<Type> arguments, List<Type> signature, Type result) {
    Map<String, Type> bindings = new HashMap<>();
    List<Function.Parameter> parameters = generic.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      TypeBindings.match(parameters.get(i).type(), arguments.get(i), bindings);
    }
    int receivers = parameters.size() - signature.size();
    for (int i = 0; i < signature.size(); i++) {
      TypeBindings.match(
          parameters.get(receivers + i).type(),
          TypeBindings.fill(signature.get(i), caller.bindings),
          bindings);
    }
    TypeBindings.match(generic.result(), TypeBindings.fill(result, caller.bindings), bindings);
    return bindings;
  }

  private Expr called(Optional<Function> target, Expr.Apply apply) {
    return target
        .<Expr>map(
            function ->
                new Expr.Apply(
                    plainAccess(function).orElse(new Op.Call(function.ref(), List.of())),
                    apply.operands(),
                    function.result(),
                    apply.pos()))
        .orElse(Expr.INVALID);
  }

  /** An accessor or constructor that does nothing else reads better as what it does. */
  private static Optional<Op> plainAccess(Function function) {
    if (function.body().size() == 1
        && function.body().get(0) instanceof Stmt.Return exit
        && exit.value() instanceof Expr.Apply value
        && !function.outOfLine()
        && (value.op() instanceof Op.Field
            || value.op() instanceof Op.Get
            || value.op() instanceof Op.Static
            || value.op() == Op.Simple.NEW_STRUCT)
        && value
            .operands()
            .equals(function.parameters().stream().map(Function.Parameter::read).toList())) {
      return Optional.of(value.op());
    }
    return Optional.empty();
  }
}
