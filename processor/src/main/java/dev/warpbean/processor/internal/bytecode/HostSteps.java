package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what statements do to a value of the host's, as {@code builder.append(x)} or {@code text +=
 * x} does. Each such statement gets a variable for its step, and each later use of the value has
 * the host take the steps that the thread came by. A value that held its own past could grow for
 * ever, and a step cannot.
 */
final class HostSteps extends Rewriter {
  private final MethodTranslation in;

  /** Stands for the value of statements that change none, such as a call of a logger. */
  private final Expr.Read effects;

  /** How many loops are around the place that gives each variable a new value of the host's. */
  private final Map<Var, Integer> made = new HashMap<>();

  private final Map<Var, List<Expr.Read>> steps = new HashMap<>();
  private final Map<Var, Integer> passed = new HashMap<>();
  private final Set<Var> builders = new HashSet<>();
  private @Nullable Var changing;
  private int loops;

  private HostSteps(MethodTranslation in) {
    this.in = in;
    this.effects = in.newVariable("effects", Type.Open.OBJECT);
  }

  static List<Stmt> apply(List<Stmt> body, MethodTranslation in, Pos pos) {
    HostSteps steps = new HostSteps(in);
    // The first round only counts them, so that the second can reset them all.
    List<Stmt> counted = steps.body(body);
    if (steps.steps.isEmpty()) {
      return counted;
    }
    steps.passed.clear();
    steps.made.clear();
    steps.builders.clear();
    List<Stmt> all = new ArrayList<>();
    steps.steps.keySet().stream()
        .filter(variable -> !in.variables.containsKey(variable))
        .sorted(Comparator.comparing(Var::id))
        .forEach(parameter -> all.addAll(steps.reset(parameter, pos)));
    if (steps.steps.containsKey(steps.effects.variable())) {
      all.add(new Stmt.Assign(steps.effects.variable(), deferred(Op.Step.NULL, pos), pos));
    }
    all.addAll(body);
    return steps.body(all);
  }

  @Override
  public List<Stmt> body(List<Stmt> body) {
    List<Stmt> rewritten = new ArrayList<>();
    for (Stmt given : body) {
      Stmt stmt = stmt(given);
      rewritten.add(stmt);
      if (given instanceof Stmt.Assign assign
          && stmt instanceof Stmt.Assign same
          && same.variable().equals(assign.variable())) {
        rewritten.addAll(reset(assign.variable(), stmt.pos()));
      }
      for (Var builder : sharedBy(given)) {
        rewritten.add(lost(builder, stmt.pos()));
      }
    }
    return rewritten;
  }

  /** The builders that it gives a second name, or changes where no step records that. */
  private Set<Var> sharedBy(Stmt stmt) {
    Set<Var> shared = new LinkedHashSet<>();
    if (stmt instanceof Stmt.Assign assign) {
      gatherShared(assign.value(), shared);
      Expr root = rootOf(assign.value());
      boolean isBuilder =
          assign.value().type() instanceof Type.Open open && HostWork.isBuilder(open.name());
      if (isBuilder
          || (assign.value() instanceof Expr.Read read && builders.contains(read.variable()))) {
        builders.add(assign.variable());
        if (!(root instanceof Expr.Apply made && ColdPaths.isDeferred(made))) {
          shared.add(assign.variable());
        }
      }
      if (root instanceof Expr.Read read && read.variable().equals(assign.variable())) {
        shared.remove(assign.variable());
      }
    } else if (stmt instanceof Stmt.Evaluate call && ColdPaths.isDeferred(call.value())) {
      gatherShared(call.value(), shared);
      if (rootOf(call.value()) instanceof Expr.Read own) {
        shared.remove(own.variable());
      }
    }
    return shared;
  }

  private void gatherShared(Expr expr, Set<Var> shared) {
    if (expr instanceof Expr.Read read && builders.contains(read.variable())) {
      shared.add(read.variable());
    } else if (expr instanceof Expr.Conditional choice) {
      gatherShared(choice.whenTrue(), shared);
      gatherShared(choice.whenFalse(), shared);
    } else if (expr instanceof Expr.Apply apply) {
      boolean onlyReads =
          apply.op() == Op.OnReferences.CONCAT
              || (apply.op() instanceof Op.Deferred step
                  && (step.step() == Op.Step.JOIN || step.name().equals("toString")));
      apply.operands().stream()
          .filter(operand -> !(onlyReads && operand instanceof Expr.Read))
          .forEach(operand -> gatherShared(operand, shared));
    }
  }

  /** Has any later message that uses the builder say that it may lack parts. */
  private Stmt lost(Var builder, Pos pos) {
    return new Stmt.Assign(
        nextStep(builder),
        deferred(Op.Step.ALSO, pos, deferred(Op.Step.IT, pos), deferred(Op.Step.MISSING, pos)),
        pos);
  }

  private static Expr rootOf(Expr chain) {
    return chain instanceof Expr.Apply call
            && call.op() instanceof Op.Deferred step
            && step.step() != Op.Step.NEW
            && !call.operands().isEmpty()
        ? rootOf(call.operand(0))
        : chain;
  }

  private Var nextStep(Var variable) {
    List<Expr.Read> own = steps.computeIfAbsent(variable, absent -> new ArrayList<>());
    int number = passed.merge(variable, 1, Integer::sum);
    if (own.size() < number) {
      own.add(in.newVariable("step", Type.Open.OBJECT));
    }
    return own.get(number - 1).variable();
  }

  @Override
  public Stmt stmt(Stmt stmt) {
    if (stmt instanceof Stmt.Assign assign
        && isText(assign.value())
        && Nodes.in(assign.value()).read().contains(assign.variable())) {
      return step(assign.variable(), assign.value(), false, stmt.pos());
    } else if (stmt instanceof Stmt.Assign assign
        && (isText(assign.value()) || assign.value().type() instanceof Type.Text)) {
      made.put(assign.variable(), loops);
    } else if (stmt instanceof Stmt.Evaluate call
        && call.value() instanceof Expr.Apply apply
        && ColdPaths.isDeferred(apply)) {
      return effect(apply);
    }
    loops += stmt instanceof Stmt.Loop ? 1 : 0;
    Stmt rewritten = super.stmt(stmt);
    loops -= stmt instanceof Stmt.Loop ? 1 : 0;
    return rewritten;
  }

  @Override
  public Expr expr(Expr given) {
    if (given instanceof Expr.Read read) {
      return afterSteps(read);
    }
    Expr expr = super.expr(given);
    if (expr instanceof Expr.Apply apply
        && apply.op().equals(Op.HostCall.throwingOperand())
        && passed.containsKey(effects.variable())) {
      return apply.withOperand(
          0, deferred(Op.Step.ALSO, apply.pos(), apply.operand(0), afterSteps(effects)));
    }
    return expr;
  }

  private Stmt effect(Expr.Apply call) {
    Pos pos = call.pos();
    Expr root = rootOf(call);
    if (root instanceof Expr.Read read
        && made.containsKey(read.variable())
        && !read.type().equals(Type.Open.STRING)) {
      return step(read.variable(), call, true, pos);
    } else if (in.isCold(pos)) {
      return step(effects.variable(), call, true, pos);
    }
    return ((Op.Deferred) call.op()).step() == Op.Step.VIRTUAL
        ? refused(call, "Changing text that other code may hold")
        : new Stmt.Evaluate(expr(call), pos);
  }

  private Stmt step(Var variable, Expr value, boolean keeps, Pos pos) {
    boolean repeats = loops > made.getOrDefault(variable, 0);
    if (repeats && !in.isCold(pos)) {
      return refused((Expr.Apply) value, "Joining text again and again");
    }
    changing = variable;
    Expr done = repeats ? deferred(Op.Step.MISSING, pos) : expr(value);
    changing = null;
    return new Stmt.Assign(
        nextStep(variable),
        keeps || repeats ? deferred(Op.Step.ALSO, pos, deferred(Op.Step.IT, pos), done) : done,
        pos);
  }

  private Expr afterSteps(Expr.Read read) {
    Pos pos = MethodTranslation.pos(in.method.owner(), 0);
    if (read.variable().equals(changing)) {
      return deferred(Op.Step.IT, pos);
    }
    List<Expr> operands = new ArrayList<>(List.of(read));
    operands.addAll(
        steps
            .getOrDefault(read.variable(), List.of())
            .subList(0, passed.getOrDefault(read.variable(), 0)));
    return operands.size() == 1 ? read : deferred(Op.Step.THEN, pos, operands.toArray(Expr[]::new));
  }

  private List<Stmt> reset(Var variable, Pos pos) {
    return steps.getOrDefault(variable, List.of()).stream()
        .<Stmt>map(step -> new Stmt.Assign(step.variable(), deferred(Op.Step.IT, pos), pos))
        .toList();
  }

  private static boolean isText(Expr value) {
    return ColdPaths.isDeferred(value)
        || (value instanceof Expr.Apply apply && apply.op() == Op.OnReferences.CONCAT);
  }

  private static Stmt refused(Expr.Apply at, String what) {
    return new Stmt.Evaluate(
        MethodTranslation.refused(
            Problem.STRING.at(at.pos(), what), List.of(), Type.Primitive.VOID),
        at.pos());
  }

  private static Expr deferred(Op.Step step, Pos pos, Expr... operands) {
    return Expr.apply(Op.Deferred.of(step, operands.length), Type.Open.OBJECT, pos, operands);
  }
}
