package dev.warpbean.processor.internal.storage;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.storage.Known.Extreme;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Propagates constants and the lengths of arrays through a program, into each call with that call's
 * own arguments. It ignores the order of statements. The generated code checks every size that
 * comes from here, so a wrong one would be a fault and not a wrong answer.
 */
final class KnownValues {
  /** Past this many, further calls are taken to have any arguments. */
  private static final int MOST_CALLS = 20_000;

  private final Program program;
  private final Library library;
  private final Set<MethodRef> recursive;
  private final Map<List<Object>, Call> calls = new HashMap<>();
  private final Set<MethodRef> inProgress = new HashSet<>();

  /** For all objects or elements of a type, and for all calls of a recursive function. */
  private final Map<Object, Known> joined = new HashMap<>();

  private boolean changed;

  /** All elements of this type, in whichever array. */
  private record Element(Type type) {}

  KnownValues(Program program, Library library) {
    this.program = program;
    this.library = library;
    this.recursive = program.recursive();
  }

  /** Repeats {@code visitEntries} until what is joined over the whole program stays as it is. */
  void settle(Runnable visitEntries) {
    do {
      changed = false;
      calls.clear();
      visitEntries.run();
    } while (changed);
  }

  /** {@code block} has the three sizes. Arguments that are left out may be anything. */
  Call call(Function function, List<Known> given, Known block) {
    MethodRef ref = function.ref();
    Known known = calls.size() > MOST_CALLS ? Extreme.ANY : new Known.Parts(given);
    Known arguments =
        new Known.Parts(
            IntStream.range(0, function.parameters().size()).mapToObj(known::part).toList());
    Known context = new Known.Parts(List.of(arguments, block));
    context = recursive.contains(ref) ? join(ref, context) : context;
    List<Object> key = List.of(ref, recursive.contains(ref) ? Extreme.ANY : context);
    Call call = calls.get(key);
    if (call == null) {
      call = new Call(function, context.part(0), context.part(1));
      calls.put(key, call);
      inProgress.add(ref);
      call.propagate();
      inProgress.remove(ref);
    }
    return call;
  }

  private Known join(Object key, Known value) {
    Known old = joined.getOrDefault(key, Extreme.NONE);
    Known wider = old.join(value);
    changed |= !wider.equals(old);
    joined.put(key, wider);
    return wider;
  }

  /** One function with one set of arguments. */
  final class Call {
    final Function function;

    private final Known block;
    private final Map<Var, Known> variables = new HashMap<>();
    private Known result = Extreme.NONE;

    private Call(Function function, Known arguments, Known block) {
      this.function = function;
      this.block = block;
      for (int i = 0; i < function.parameters().size(); i++) {
        variables.put(function.parameters().get(i).variable(), arguments.part(i));
      }
    }

    private void propagate() {
      Nodes nodes = Nodes.in(function.body());
      for (Map<Var, Known> before = null; !variables.equals(before); ) {
        before = Map.copyOf(variables);
        for (Stmt stmt : nodes.ofKind(Stmt.class)) {
          if (stmt instanceof Stmt.Declare declare && declare.value() != null) {
            variables.merge(declare.variable(), of(declare.value()), Known::join);
          } else if (stmt instanceof Stmt.Assign assign) {
            variables.merge(assign.variable(), of(assign.value()), Known::join);
          }
        }
      }
      for (Stmt.Return exit : nodes.ofKind(Stmt.Return.class)) {
        result = exit.value() == null ? result : result.join(of(exit.value()));
      }
      if (recursive.contains(function.ref())) {
        join(List.of(function.ref()), result);
      }
      for (Expr.Apply apply : nodes.applications()) {
        if (apply.op() instanceof Op.Box) {
          join(apply.type(), of(apply.operand(0)));
        } else if (apply.op() instanceof Op.Put put
            && apply.operand(0).type() instanceof Type.Reference object) {
          join(
              object,
              Known.only(put.index(), object.target().fields().size(), of(apply.operand(1))));
        } else if (apply.op() == Op.Simple.ADDRESS) {
          join(apply.type(), Extreme.ANY);
        } else if (apply.op() == Op.Simple.STORE) {
          noteElement(apply.operand(2));
        } else if (apply.op() instanceof Op.LocalArray) {
          apply.operands().forEach(this::noteElement);
        } else if (apply.op() instanceof Op.Static) {
          anyElementsIn(apply.type());
        }
        callee(apply);
      }
    }

    private void noteElement(Expr value) {
      if (holdsArray(value.type())) {
        join(new Element(value.type()), of(value));
      }
    }

    private void anyElementsIn(Type type) {
      for (Type part : type.parts()) {
        if (type.isView() && holdsArray(part)) {
          join(new Element(part), Extreme.ANY);
        }
        anyElementsIn(part);
      }
    }

    Optional<Call> callee(Expr.Apply apply) {
      MethodRef ref =
          apply.op() instanceof Op.Call call
              ? call.target()
              : apply.op() instanceof Op.Callback callback ? callback.method() : null;
      return ref == null
          ? Optional.empty()
          : visit(ref, apply.operands().stream().map(this::of).toList());
    }

    /** A static field's initialiser, and what that calls, are not in the program. */
    private Optional<Call> visit(MethodRef ref, List<Known> arguments) {
      Function callee = program.functions().get(ref);
      if (callee == null
          && !inProgress.contains(ref)
          && library.find(ref) instanceof Library.Found found) {
        callee = found.function();
      }
      return Optional.ofNullable(callee).map(function -> call(function, arguments, block));
    }

    private Known resultOf(Optional<Call> call) {
      return call.map(
              found ->
                  recursive.contains(found.function.ref())
                      ? joined.getOrDefault(List.of(found.function.ref()), Extreme.NONE)
                      : found.result)
          .orElse(Extreme.ANY);
    }

    Known of(Expr expr) {
      if (expr instanceof Expr.Const constant) {
        return Constants.fold(constant)
            .<Known>map(
                value -> new Known.Exactly(new Expr.Const(value.type(), value.bits(), null)))
            .orElse(Extreme.ANY);
      } else if (expr instanceof Expr.Read read) {
        return variables.getOrDefault(read.variable(), Extreme.NONE);
      } else if (expr instanceof Expr.Sequence sequence) {
        return of(sequence.value());
      } else if (expr instanceof Expr.Conditional choice) {
        Known condition = of(choice.condition());
        return condition instanceof Known.Exactly truth
            ? of(truth.value().bits() != 0 ? choice.whenTrue() : choice.whenFalse())
            : condition == Extreme.NONE
                ? condition
                : of(choice.whenTrue()).join(of(choice.whenFalse()));
      }
      return expr instanceof Expr.Apply apply ? of(apply) : Extreme.ANY;
    }

    private Known of(Expr.Apply apply) {
      Op op = apply.op();
      if (op instanceof Op.Call) {
        return resultOf(callee(apply));
      } else if (op instanceof Op.LocalArray array) {
        return Known.ofSizes(array.sizes());
      } else if (op instanceof Op.SharedArray array) {
        return Known.ofSizes(array.sizes());
      } else if (op instanceof Op.Table table) {
        return Known.ofSizes(table.sizes());
      } else if (op instanceof Op.Static value) {
        MethodRef field = value.field();
        return apply.type() instanceof Type.Primitive
            ? resultOf(
                visit(new MethodRef(field.owner(), field.name(), MethodRef.INITIALISER), List.of()))
            : Known.ofSizes(value.sizes());
      } else if (op instanceof Op.Get get) {
        return joined.getOrDefault(apply.operand(0).type(), Extreme.NONE).part(get.index());
      } else if (op == Op.Simple.LOAD && holdsArray(apply.type())) {
        return joined.getOrDefault(new Element(apply.type()), Extreme.NONE);
      } else if (op instanceof Op.Intrinsic intrinsic
          && intrinsic.meaning() == Meaning.BLOCK_SIZE) {
        return block.part(intrinsic.axis());
      }
      List<Known> operands = apply.operands().stream().map(this::of).toList();
      if (op instanceof Op.SizedArray array) {
        return new Known.Parts(operands.stream().map(size -> bounded(size, array.most())).toList());
      } else if (op instanceof Op.Tiled tiled) {
        return TileShapes.result(tiled.operation(), operands);
      } else if (op == Op.Simple.NEW_STRUCT) {
        return new Known.Parts(operands);
      } else if (op instanceof Op.Variant variant) {
        return Known.only(variant.tag(), apply.type().cases().size(), operands.get(0));
      } else if (op instanceof Op.Field field) {
        return operands.get(0).part(field.index());
      } else if (op == Op.Simple.LENGTH) {
        return operands.get(0).part(0);
      } else if (operands.contains(Extreme.NONE)) {
        return Extreme.NONE;
      } else if (op == Op.Simple.LOAD
          && operands.get(0) instanceof Known.Parts rows
          && rows.parts().size() > 1) {
        return new Known.Parts(rows.parts().subList(1, rows.parts().size()));
      }
      return KnownArithmetic.of(apply, operands);
    }
  }

  /** No such element comes from a kernel's arguments. A row is not one. */
  private static boolean holdsArray(Type element) {
    return !element.isView() && element.contains(Type::isView);
  }

  /** {@code most} is negative if nothing is declared. */
  static Known bounded(Known size, int most) {
    if (size instanceof Known.AtMost old) {
      return new Known.AtMost(most < 0 ? old.most() : Math.min(most, old.most()), false);
    }
    return most >= 0 && size == Extreme.ANY ? new Known.AtMost(most, false) : size;
  }
}
