package dev.warpbean.processor.internal.passes;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Program;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;

/**
 * Hoists bounds checks out of the bodies of a team's ranges. A body gets a twin without its linear
 * accesses' checks, and a test that says whether the twin may run.
 */
final class RangeBodies extends Rewriter {
  private final Program program;
  private final IntSupplier ids;
  private final Map<MethodRef, List<Function>> twinAndTest = new HashMap<>();

  private RangeBodies(Program program, IntSupplier ids) {
    this.program = program;
    this.ids = ids;
  }

  /** After {@link Polls}, which has put each body's closure in a variable. */
  static Program apply(Program program, IntSupplier ids) {
    RangeBodies pass = new RangeBodies(program, ids);
    Program rewritten = program.map(pass::function);
    Map<MethodRef, Function> all = new LinkedHashMap<>();
    for (MethodRef ref : program.functions().keySet()) {
      all.put(ref, rewritten.function(ref));
      pass.twinAndTest.getOrDefault(ref, List.of()).forEach(added -> all.put(added.ref(), added));
    }
    return new Program(all, program.kernels(), program.children());
  }

  @Override
  public Expr expr(Expr given) {
    Expr expr = super.expr(given);
    if (!(expr instanceof Expr.Apply apply
        && apply.op() instanceof Op.Intrinsic range
        && loopsOnItsOwn(range, apply))) {
      return expr;
    }
    int last = apply.operands().size() - 1;
    Expr.Apply body = (Expr.Apply) apply.operand(last);
    List<Function> added =
        twinAndTest.computeIfAbsent(
            ((Op.Callback) body.op()).method(), ref -> split(program.function(ref)));
    if (added.isEmpty()) {
      return expr;
    }
    List<Expr> operands = new ArrayList<>(apply.operands());
    for (Function function : added) {
      List<Type> indices =
          Collections.nCopies(function.parameters().size() - 1, Type.Primitive.INT);
      operands.add(
          new Expr.Apply(
              new Op.Callback(function.ref(), indices),
              body.operands(),
              function.result(),
              body.pos()));
    }
    String code =
        range
            .code()
            .replace(
                "$" + last, "wb::hoisted($" + last + ", $" + (last + 1) + ", $" + (last + 2) + ")");
    return new Expr.Apply(
        new Op.Intrinsic(
            range.source(), code, "", range.includes(), range.effect(), range.scratch()),
        operands,
        apply.type(),
        apply.pos());
  }

  /** The other methods meet after every pass, which costs far more than a check. */
  private static boolean loopsOnItsOwn(Op.Intrinsic method, Expr.Apply call) {
    return method.source().owner().equals("dev.warpbean.device.Range")
        && method.effect() == Op.Effect.COLLECTIVE
        && (method.source().name().equals("forEach")
            || (method.source().name().equals("reduce") && call.operands().size() == 3));
  }

  private List<Function> split(Function body) {
    LinearAccesses accesses = new LinearAccesses(body.body(), body.parameters().get(1).variable());
    boolean waits =
        program.applicationsIn(program.reachedFrom(body.ref(), false)).stream()
            .anyMatch(
                apply ->
                    apply.op() instanceof Op.Intrinsic inner
                        && inner.effect().atLeast(Op.Effect.COLLECTIVE));
    if (accesses.isEmpty() || waits) {
      return List.of();
    }
    Function.Parameter first =
        new Function.Parameter(new Var("first", ids.getAsInt()), Type.Primitive.INT);
    Function.Parameter last =
        new Function.Parameter(new Var("last", ids.getAsInt()), Type.Primitive.INT);
    Stmt test = new Stmt.Return(accesses.test(first.read(), last.read(), body.pos()), body.pos());
    return List.of(
        new Function(
            renamed(body.ref(), "unchecked"),
            body.parameters(),
            body.result(),
            accesses.unchecked(),
            body.pos(),
            body.mode(),
            false),
        new Function(
            renamed(body.ref(), "in bounds"),
            List.of(body.parameters().get(0), first, last),
            Type.Primitive.BOOLEAN,
            List.of(test),
            body.pos(),
            body.mode(),
            false));
  }

  /** The name stays, since a fault's stack trace has it. */
  private static MethodRef renamed(MethodRef ref, String variant) {
    return new MethodRef(ref.owner(), ref.name(), ref.descriptor() + " " + variant);
  }
}
