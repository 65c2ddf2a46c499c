package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Follows a kernel's tiles through its variables, records and calls. */
final class TileFlow {
  private static final int MOST_ACTIVATIONS = 2_000;

  final Activation kernel;
  final List<Activation> activations = new ArrayList<>();

  /** In the order of the source. */
  final List<Step> steps = new ArrayList<>();

  private final Program program;
  private final Predicate<MethodRef> needsOwnCode;
  private final List<TileValue> reassigned = new ArrayList<>();

  TileFlow(Program program, MethodRef entry, Predicate<MethodRef> needsOwnCode) {
    this.program = program;
    this.needsOwnCode = needsOwnCode;
    this.kernel = new Activation(program.function(entry));
    follow(kernel);
    reassigned.forEach(tile -> tile.root().isReassigned = true);
    for (Step step : steps) {
      step.tileOperands().forEach(i -> step.operand(i).uses.add(step));
      if (step.givesTile()) {
        step.result().sources.add(step);
        step.result().rows = step.op().rows();
        step.result().columns = step.op().columns();
      }
    }
  }

  /** All that some step makes. */
  List<TileValue> tiles() {
    return steps.stream().filter(Step::givesTile).map(Step::result).distinct().toList();
  }

  private void follow(Activation in) {
    activations.add(in);
    if (activations.size() > MOST_ACTIVATIONS) {
      throw Problem.TOO_COMPLEX.at(
          kernel.function.pos(), "This kernel's tree of calls", MOST_ACTIVATIONS + " calls");
    }
    for (Stmt stmt : in.nodes.ofKind(Stmt.class)) {
      if (stmt instanceof Stmt.Declare declare && declare.value() != null) {
        merge(in.tilesOf(declare.variable(), declare.type()), in.tilesOf(declare.value()));
      } else if (stmt instanceof Stmt.Assign assign) {
        merge(in.tilesOf(assign.variable(), assign.value().type()), in.tilesOf(assign.value()));
        reassigned.addAll(in.tilesOf(assign.value()));
      } else if (stmt instanceof Stmt.Return exit && exit.value() != null) {
        merge(in.tilesOfResult(), in.tilesOf(exit.value()));
      }
    }
    for (Expr expr : in.nodes.ofKind(Expr.class)) {
      if (expr instanceof Expr.Conditional choice) {
        merge(in.tilesOf(choice), in.tilesOf(choice.whenTrue()));
        merge(in.tilesOf(choice), in.tilesOf(choice.whenFalse()));
      } else if (expr instanceof Expr.Sequence sequence) {
        merge(in.tilesOf(sequence), in.tilesOf(sequence.value()));
      } else if (expr instanceof Expr.Apply apply) {
        follow(in, apply);
      }
    }
  }

  private void follow(Activation in, Expr.Apply apply) {
    Op op = apply.op();
    List<TileValue> own = in.tilesOf(apply);
    if (op instanceof Op.Tiled) {
      steps.add(in.steps.computeIfAbsent(apply, absent -> new Step(in, apply)));
    } else if (op == Op.Simple.NEW_STRUCT) {
      merge(own, apply.operands().stream().flatMap(part -> in.tilesOf(part).stream()).toList());
    } else if (op instanceof Op.Field field && !own.isEmpty()) {
      merge(own, part(in.tilesOf(apply.operand(0)), apply.operand(0).type(), field.index()));
    } else if (op instanceof Op.Variant variant) {
      merge(part(own, apply.type(), variant.tag()), in.tilesOf(apply.operand(0)));
    }
    Program.callee(op)
        .filter(needsOwnCode)
        .ifPresent(callee -> call(in, apply, program.function(callee)));
  }

  private void call(Activation in, Expr.Apply call, Function callee) {
    Activation inner = in.calling(call, callee);
    for (int i = 0; i < call.operands().size(); i++) {
      merge(inner.tilesOf(callee.parameters().get(i).read()), in.tilesOf(call.operand(i)));
    }
    merge(in.tilesOf(call), inner.tilesOfResult());
    follow(inner);
  }

  private static List<TileValue> part(List<TileValue> all, Type whole, int index) {
    int first = whole.parts().stream().limit(index).mapToInt(Activation::countTiles).sum();
    return all.subList(first, first + Activation.countTiles(whole.parts().get(index)));
  }

  private static void merge(List<TileValue> these, List<TileValue> those) {
    for (int i = 0; i < these.size(); i++) {
      these.get(i).merge(those.get(i));
    }
  }
}
