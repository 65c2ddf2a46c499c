package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Writes the code that tells a union's cases apart, and that moves a value to another type. */
final class Conversions {
  private final Instantiation in;

  Conversions(Instantiation in) {
    this.in = in;
  }

  /** Evaluates the operands, and gives {@code value}. */
  static Expr after(List<Expr> operands, Expr value, Pos pos) {
    List<Stmt> effects =
        operands.stream()
            .filter(operand -> !(operand instanceof Expr.Read || operand instanceof Expr.Const))
            .<Stmt>map(operand -> new Stmt.Evaluate(operand, pos))
            .toList();
    return effects.isEmpty() ? value : new Expr.Sequence(effects, value);
  }

  /** A check that has failed. With checks off, its case is left out. */
  Expr fault(Class<? extends Throwable> exception, String message, Pos pos) {
    return in.mode.checks()
        ? new Expr.Sequence(List.of(Stmt.throwing(exception, pos, message)), Expr.NEVER)
        : Expr.NEVER;
  }

  Expr nullFault(String action, Pos pos) {
    return fault(NullPointerException.class, "Cannot " + action + " because it is null", pos);
  }

  Expr castFault(Type from, String className, Pos pos) {
    return fault(
        ClassCastException.class,
        "class " + Hierarchy.className(from) + " cannot be cast to class " + className,
        pos);
  }

  /** What {@code each} makes of the case that {@code value} has, as the join of all it can make. */
  Expr byCase(Expr value, UnaryOperator<Expr> each, Pos pos) {
    if (!(value.type() instanceof Type.Union union)) {
      return each.apply(value);
    }
    Temporaries steps = in.temporaries(pos);
    Expr held = steps.stable("value", value, List.of());
    Map<Integer, Expr> results = new LinkedHashMap<>();
    for (int tag = 0; tag < union.cases().size(); tag++) {
      Type type = union.cases().get(tag);
      Expr result =
          each.apply(
              type.isSingleValue()
                  ? Expr.zero(type)
                  : Expr.apply(new Op.Field(tag), type, pos, held));
      if (result.type().equals(Type.Open.INVALID)) {
        return result;
      } else if (!result.type().equals(Type.Union.NEVER)) {
        results.put(tag, result);
      } else if (!result.equals(Expr.NEVER)) {
        Expr taken = hasTag(held, tag, pos);
        // A plain null is zeros, with which a thread can go on as after a bad index.
        steps.add(
            onlyFault(result)
                .filter(unused -> type == Type.Null.NULL && union.isPlain())
                .<Stmt>map(
                    fault ->
                        new Stmt.Evaluate(
                            Expr.apply(new Op.Guard(fault), Type.Primitive.VOID, pos, taken), pos))
                .orElseGet(() -> new Stmt.If(taken, new Stmt.Evaluate(result, pos))));
      }
    }
    if (results.isEmpty()) {
      steps.add(Stmt.of(Op.Simple.POLL, pos));
    }
    return steps.then(choose(held, results, steps, pos));
  }

  private Optional<Op.HostCall> onlyFault(Expr result) {
    List<Expr.Apply> all = Nodes.in(result).applications();
    return in.mode.checks()
            && all.size() == 1
            && all.get(0).op() instanceof Op.HostCall call
            && all.get(0).operands().isEmpty()
        ? Optional.of(call)
        : Optional.empty();
  }

  private Expr choose(Expr union, Map<Integer, Expr> results, Temporaries steps, Pos pos) {
    Type type = Joins.of(List.copyOf(results.values()));
    results.replaceAll((tag, result) -> convert(result, type, pos));
    List<Integer> tags = List.copyOf(results.keySet());
    List<Expr> values = List.copyOf(results.values());
    if (Set.copyOf(values).size() <= 1) {
      return values.isEmpty() ? Expr.NEVER : values.get(0);
    }
    boolean gives = type != Type.Primitive.VOID;
    if (values.size() == 2 && gives) {
      return new Expr.Conditional(
          hasTag(union, tags.get(0), pos), values.get(0), values.get(1), type, pos);
    }
    Var chosen = in.newVar("chosen");
    Var label = in.newVar("cases");
    List<Stmt.Case> cases = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      // After a failed check a tag may be anything, so the last case is the default.
      cases.add(
          new Stmt.Case(
              i == values.size() - 1 ? List.of() : List.of(Expr.of(tags.get(i))),
              List.of(
                  gives
                      ? new Stmt.Assign(chosen, values.get(i), pos)
                      : new Stmt.Evaluate(values.get(i), pos),
                  new Stmt.Break(label, pos))));
    }
    if (gives) {
      steps.add(new Stmt.Declare(chosen, type, null, pos));
    }
    steps.add(new Stmt.Switch(label, tag(union, pos), cases, pos));
    return gives ? new Expr.Read(chosen, type) : Expr.zero(type);
  }

  static Expr tag(Expr union, Pos pos) {
    return Expr.apply(Op.Simple.TAG, Type.Primitive.INT, pos, union);
  }

  static Expr hasTag(Expr union, int tag, Pos pos) {
    return Expr.compare(Op.Binary.EQUAL, tag(union, pos), Expr.of(tag), pos);
  }

  /** As {@link #byCase}, for one operand, once all have been evaluated. */
  Expr byOperand(Expr.Apply apply, int index, java.util.function.Function<Expr.Apply, Expr> each) {
    Type type = apply.operand(index).type();
    if (!(type instanceof Type.Union || type == Type.Null.NULL)) {
      return each.apply(apply);
    }
    Temporaries steps = in.temporaries(apply.pos());
    Expr.Apply stable = apply.withOperands(steps.stable(apply.operands()));
    return then(
        steps,
        byCase(
            stable.operand(index),
            value -> each.apply(stable.withOperand(index, value)),
            apply.pos()));
  }

  /**
   * As {@link #byOperand}, for the object or the array that is the first operand.
   *
   * @param className rules out cases that only the imprecision of a join has brought here
   * @param action what cannot be done with null
   */
  Expr byReceiver(
      Expr.Apply apply,
      String className,
      String action,
      java.util.function.Function<Expr.Apply, Expr> each) {
    return byOperand(
        apply,
        0,
        one -> {
          Type receiver = one.operand(0).type();
          if (receiver == Type.Null.NULL) {
            return nullFault(action, apply.pos());
          }
          return in.specializer.hierarchy.mayBe(receiver, className)
              ? each.apply(one)
              : after(one.operands(), castFault(receiver, className, apply.pos()), apply.pos());
        });
  }

  Expr nonNull(Expr value, Pos pos) {
    return !value.type().cases().contains(Type.Null.NULL)
        ? value
        : byCase(
            value,
            each ->
                each.type() == Type.Null.NULL
                    ? after(List.of(each), nullFault("use this value", pos), pos)
                    : each,
            pos);
  }

  /** Unboxes, and converts as a cast between primitives does. */
  Expr primitive(Expr value, Type target, Pos pos) {
    if (value.type().equals(Type.Open.INVALID)) {
      return value;
    }
    Expr number =
        byCase(
            value,
            each ->
                each.type() instanceof Type.Primitive || each.type() instanceof Type.Enumeration
                    ? Expr.convert(each, target, pos)
                    : after(List.of(each), misfit(each.type(), target, pos), pos),
            pos);
    return convert(number, target, pos);
  }

  /** A case that {@code target} lacks is a fault. */
  Expr convert(Expr value, Type target, Pos pos) {
    return convert(value, target, type -> misfit(type, target, pos), pos);
  }

  Expr convert(Expr value, Type target, java.util.function.Function<Type, Expr> misfit, Pos pos) {
    if (value.type().equals(target)
        || value.type().equals(Type.Open.INVALID)
        || target.equals(Type.Open.INVALID)) {
      return value;
    }
    Expr converted =
        value.type().equals(Type.Union.NEVER)
            ? value
            : byCase(value, each -> asCase(each, target, misfit, pos), pos);
    return converted.type().equals(Type.Union.NEVER)
        ? after(List.of(converted), Expr.zero(target), pos)
        : converted;
  }

  private Expr misfit(Type type, Type target, Pos pos) {
    return type == Type.Null.NULL
        ? nullFault("use this value", pos)
        : castFault(type, Hierarchy.className(target), pos);
  }

  private Expr asCase(
      Expr given, Type target, java.util.function.Function<Type, Expr> misfit, Pos pos) {
    Expr value =
        given.type() instanceof Type.Reference object
                && !target.cases().contains(object)
                && Joins.indexOfKind(object.target(), target.cases()) >= 0
            ? Expr.apply(Op.Simple.SNAPSHOT, object.target(), pos, given)
            : given;
    int tag = Joins.indexOfKind(value.type(), target.cases());
    if (tag < 0 && TypeTests.isIdentified(value.type())) {
      return asCase(new TypeTests(in).anonymous(value, pos), target, misfit, pos);
    } else if (tag < 0) {
      refuseSubclass(value.type(), target, pos);
      return after(List.of(value), misfit.apply(value.type()), pos);
    }
    Type wanted = target.cases().get(tag);
    Temporaries steps = in.temporaries(pos);
    if (!value.type().equals(wanted)) {
      Expr old = steps.stable("value", value, List.of());
      List<Type> oldParts = old.type().parts();
      List<Expr> fields = new ArrayList<>();
      for (Type part : wanted.parts()) {
        int i = fields.size();
        fields.add(
            convert(Expr.apply(new Op.Field(i), oldParts.get(i), pos, old), part, misfit, pos));
      }
      value = new Expr.Apply(Op.Simple.NEW_STRUCT, fields, wanted, pos);
    }
    return steps.then(
        target instanceof Type.Union ? Expr.apply(new Op.Variant(tag), target, pos, value) : value);
  }

  /** Java would take it, so a fault would be the wrong answer. */
  private void refuseSubclass(Type type, Type target, Pos pos) {
    Hierarchy hierarchy = in.specializer.hierarchy;
    for (Type expected : target.cases()) {
      if (hierarchy.isObject(type)
          && hierarchy.isObject(expected)
          && hierarchy.mayBe(type, Hierarchy.className(expected))) {
        throw Problem.UNSUPPORTED.at(
            pos,
            "An object of "
                + type.label()
                + ", where there is room for exactly a "
                + expected.label()
                + ",");
      }
    }
  }

  /** An invalid value stays recognisable. */
  static Expr then(Temporaries steps, Expr value) {
    return value.type().equals(Type.Open.INVALID) ? Expr.INVALID : steps.then(value);
  }
}
