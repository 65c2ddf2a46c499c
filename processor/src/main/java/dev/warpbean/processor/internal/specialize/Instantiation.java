package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.diagnostics.Route;
import dev.warpbean.processor.internal.ir.Completion;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Gives every value in one function its concrete type, for one set of argument types. A variable's
 * type is the join of all that it is given, so the body is gone through until none widens.
 */
final class Instantiation extends Rewriter {
  /** Stands for the function's result among its variables. */
  private static final Var RESULT = new Var("result", 0);

  final Specializer specializer;
  final Map<String, Type> bindings;
  final Mode mode;
  final Route route;
  final Conversions conversions = new Conversions(this);
  final Operations operations = new Operations(this);

  private final Growth<Var> types = new Growth<>();
  private boolean widened;
  private Pos here;

  Instantiation(Specializer specializer, Map<String, Type> bindings, Mode mode, Route route) {
    this.specializer = specializer;
    this.bindings = bindings;
    this.mode = mode;
    this.route = route;
    this.here = route.pos();
  }

  /** {@code assumed} says what recursive calls have taken its result to be, once there are any. */
  Function of(
      Function generic,
      MethodRef instance,
      List<Type> arguments,
      Supplier<Optional<Type>> assumed) {
    Pos pos = generic.pos();
    List<Function.Parameter> given = new ArrayList<>();
    for (Function.Parameter parameter : generic.parameters()) {
      Type type =
          parameter.type().equals(Type.Open.INVALID)
              ? Type.Open.INVALID
              : arguments.get(given.size());
      Function.Parameter argument = new Function.Parameter(parameter.variable(), type);
      types.widen(parameter.variable(), received(argument, parameter, pos).type(), pos);
      given.add(argument);
    }
    List<Stmt> body;
    do {
      widened = false;
      body = body(generic.body());
      assumed.get().ifPresent(result -> reported(() -> given(RESULT, Expr.zero(result), pos)));
    } while (widened);

    List<Function.Parameter> parameters = new ArrayList<>();
    List<Stmt> all = new ArrayList<>();
    for (Function.Parameter parameter : given) {
      Type type = types.get(parameter.variable()).orElseThrow();
      Function.Parameter passed = parameter;
      if (!type.equals(parameter.type())) {
        passed = new Function.Parameter(newVar(parameter.variable().name()), parameter.type());
        Expr value = received(passed, generic.parameters().get(parameters.size()), pos);
        all.add(
            new Stmt.Declare(
                parameter.variable(), type, conversions.convert(value, type, pos), pos));
      }
      parameters.add(passed);
    }
    all.addAll(withDeclaredTypes(body));
    Type result = types.get(RESULT).orElse(withNoValue(generic.result()));
    return new Function(instance, parameters, result, all, pos, mode, generic.outOfLine());
  }

  /** In Java the caller casts it, or a bridge method does. */
  private Expr received(Function.Parameter passed, Function.Parameter declared, Pos pos) {
    return new TypeTests(this).asDeclared(passed.read(), declared.type(), pos);
  }

  /** The type of what was declared so, and has not been given any value. */
  static Type withNoValue(Type declared) {
    return declared instanceof Type.Primitive || declared.equals(Type.Open.INVALID)
        ? declared
        : Type.Union.NEVER;
  }

  Var newVar(String name) {
    return new Var(name, specializer.nextId());
  }

  Temporaries temporaries(Pos pos) {
    return new Temporaries(specializer::nextId, pos);
  }

  /** For a value that C++ makes, so that only the declarations can say what it is. */
  Type concrete(Type declared) {
    Type type = specializer.hierarchy.closed(TypeBindings.fill(declared, bindings));
    if (!type.isConcrete()) {
      throw Problem.UNSUPPORTED_TYPE.at(
          here, type.label() + ", unless the value itself says what it is");
    }
    return type;
  }

  /**
   * The same, for what a collective passes on. C++ takes any plain type, so it fits {@code value}.
   */
  Type exchanged(Type declared, Type value) {
    Type filled = TypeBindings.fill(declared, bindings);
    if (filled instanceof Type.Variable || !BoundCalls.isUsersValue(filled)) {
      return concrete(filled);
    }
    Type closed = specializer.hierarchy.closed(filled);
    return specializer
        .assumptions()
        .exchanged(filled, closed.isPlain() ? Joins.of(closed, value) : value, here);
  }

  /** Code that these types cannot reach is left out, with whatever in it a GPU could not run. */
  @Override
  public List<Stmt> body(List<Stmt> generic) {
    List<Stmt> body = new ArrayList<>();
    for (int i = 0; i < generic.size() && Completion.completes(body); i++) {
      body.add(stmt(generic.get(i)));
    }
    return List.copyOf(body);
  }

  @Override
  public Stmt stmt(Stmt generic) {
    here = generic.pos();
    if (generic instanceof Stmt.If branch) {
      return branch(branch);
    }
    Stmt stmt = super.stmt(generic);
    Pos pos = stmt.pos();
    if (stmt instanceof Stmt.Declare declare && declare.value() != null) {
      Expr value = declare.value();
      return new Stmt.Declare(
          declare.variable(),
          declare.type(),
          reported(() -> given(declare.variable(), value, pos)),
          pos);
    } else if (stmt instanceof Stmt.Assign assign) {
      return new Stmt.Assign(
          assign.variable(), reported(() -> given(assign.variable(), assign.value(), pos)), pos);
    } else if (stmt instanceof Stmt.Return exit && exit.value() != null) {
      Expr value = exit.value();
      return new Stmt.Return(reported(() -> given(RESULT, value, pos)), pos);

    } else if (stmt instanceof Stmt.Loop loop) {
      return loop.with(condition(loop.condition(), pos), loop.body(), loop.update());
    } else if (stmt instanceof Stmt.Switch choice) {
      Type wanted = ((Stmt.Switch) generic).selector().type();
      return new Stmt.Switch(
          choice.label(), conversions.convert(choice.selector(), wanted, pos), choice.cases(), pos);
    }
    return stmt;
  }

  private Stmt branch(Stmt.If branch) {
    Pos pos = branch.pos();
    Expr condition = condition(expr(branch.condition()), pos);
    Optional<Boolean> truth = truth(condition);
    if (truth.isEmpty()) {
      return new Stmt.If(condition, body(branch.whenTrue()), body(branch.whenFalse()), pos);
    }
    List<Stmt> taken =
        new ArrayList<>(
            Constants.fold(condition).isPresent()
                ? List.of()
                : List.of(new Stmt.Evaluate(condition, pos)));
    taken.addAll(body(truth.get() ? branch.whenTrue() : branch.whenFalse()));
    return new Stmt.Block(null, taken, pos);
  }

  private Expr choice(Expr.Conditional choice) {
    Pos pos = choice.pos();
    Expr condition = condition(expr(choice.condition()), pos);
    Optional<Boolean> truth = truth(condition);
    if (truth.isPresent()) {
      Expr taken = expr(truth.get() ? choice.whenTrue() : choice.whenFalse());
      return Constants.fold(condition).isPresent() || anyInvalid(List.of(taken))
          ? taken
          : Conversions.after(List.of(condition), taken, pos);
    }
    Expr whenTrue = expr(choice.whenTrue());
    Expr whenFalse = expr(choice.whenFalse());
    Type type = Joins.of(whenTrue.type(), whenFalse.type());
    return new Expr.Conditional(
        condition,
        conversions.convert(whenTrue, type, pos),
        conversions.convert(whenFalse, type, pos),
        type,
        pos);
  }

  /** Empty unless the condition always comes out the same, whatever else it does. */
  private static Optional<Boolean> truth(Expr condition) {
    if (condition instanceof Expr.Sequence sequence) {
      return truth(sequence.value());
    } else if (condition instanceof Expr.Apply not && not.op() == Op.Unary.NOT) {
      return truth(not.operand(0)).map(truth -> !truth);
    } else if (condition instanceof Expr.Conditional choice) {
      return truth(choice.whenTrue())
          .filter(truth -> truth(choice.whenFalse()).equals(Optional.of(truth)));
    }
    return Constants.integer(condition).map(bit -> bit != 0);
  }

  private Expr given(Var variable, Expr value, Pos pos) {
    widened |= types.widen(variable, value.type(), pos);
    return conversions.convert(value, types.get(variable).orElseThrow(), pos);
  }

  private Expr condition(Expr value, Pos pos) {
    return conversions.primitive(value, Type.Primitive.BOOLEAN, pos);
  }

  @Override
  public Expr expr(Expr generic) {
    return reported(
        () -> {
          if (generic instanceof Expr.Read read) {
            if (types.get(read.variable()).isEmpty()) {
              types.widen(read.variable(), withNoValue(read.type()), here);
            }
            return new Expr.Read(read.variable(), types.get(read.variable()).orElseThrow());
          } else if (generic instanceof Expr.Conditional choice) {
            return choice(choice);
          } else if (generic instanceof Expr.Lambda lambda) {
            List<Expr> captures = lambda.captures().stream().map(this::expr).toList();
            return anyInvalid(captures)
                ? Expr.INVALID
                : Operations.struct(
                    specializer.closureType(lambda, bindings), captures, lambda.body().pos());
          } else if (generic instanceof Expr.Apply call
              && call.op() instanceof Op.Builtin builtin
              && !builtin.method().owner().equals(Type.Tile.CLASS)) {
            return expr(
                specializer
                    .builtins
                    .binding(builtin.method(), call.pos())
                    .call(call.operands(), call.type(), specializer::nextId, call.pos()));
          }
          Expr expr =
              generic instanceof Expr.Apply call && call.op() instanceof Op.Intrinsic bound
                  ? call.withOperands(
                      call.operands().stream().map(operand -> operandOf(bound, operand)).toList())
                  : super.expr(generic);

          if (expr instanceof Expr.Apply apply) {
            here = apply.pos();
            return anyInvalid(apply.operands())
                ? Expr.INVALID
                : operations.of(apply, typesOf(((Expr.Apply) generic).operands()));
          }
          return expr;
        });
  }

  private Expr operandOf(Op.Intrinsic bound, Expr operand) {
    if (!(operand instanceof Expr.Apply apply && apply.op() instanceof Op.Callback callback)) {
      return expr(operand);
    }
    Expr closure = expr(apply.operand(0));
    here = apply.pos();
    return closure.type().equals(Type.Open.INVALID)
        ? closure
        : reported(
            () ->
                new CallResolver(this)
                    .callback(
                        callback,
                        apply.withOperand(0, closure),
                        bound.has(Trait.EXCHANGES_VALUES)));
  }

  /** A variable's type is known only once all its values are. */
  private List<Stmt> withDeclaredTypes(List<Stmt> body) {
    return new Rewriter() {
      @Override
      public Stmt stmt(Stmt generic) {
        Stmt stmt = super.stmt(generic);
        if (!(stmt instanceof Stmt.Declare declare)) {
          return stmt;
        }
        Type type = types.get(declare.variable()).orElse(declare.type());
        // One that is never assigned has no type, and no use.
        return type.isConcrete() || declare.value() != null
            ? new Stmt.Declare(declare.variable(), type, declare.value(), declare.pos())
            : new Stmt.Block(null, List.of(), stmt.pos());
      }
    }.body(body);
  }

  private Expr reported(Supplier<Expr> step) {
    try {
      return step.get();
    } catch (Refusal refusal) {
      specializer.refuse(refusal, route);
      return Expr.INVALID;
    }
  }

  static List<Type> typesOf(List<Expr> values) {
    return values.stream().map(Expr::type).toList();
  }

  private static boolean anyInvalid(List<Expr> values) {
    return typesOf(values).contains(Type.Open.INVALID);
  }
}
