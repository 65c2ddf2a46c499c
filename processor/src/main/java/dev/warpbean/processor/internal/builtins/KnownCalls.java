package dev.warpbean.processor.internal.builtins;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import javax.lang.model.util.ElementFilter;

/** The calls that become operations of the IR, in sources and in class files alike. */
public final class KnownCalls {
  private final Declarations declarations;

  public KnownCalls(Declarations declarations) {
    this.declarations = declarations;
  }

  /** Empty for any other method. A receiver is the first operand. */
  public Optional<Expr> call(
      MethodRef ref, List<Expr> operands, Type result, IntSupplier ids, Pos pos) {
    if (ObjectsMethods.has(ref)) {
      return Optional.of(
          ObjectsMethods.call(ref, operands, result, new Temporaries(ids, pos), pos));
    } else if (ref.owner().equals(Declarations.DEVICE_PACKAGE + "Span")) {
      Op op =
          ref.name().equals("get")
              ? Op.Simple.LOAD
              : ref.name().equals("set") ? Op.Simple.STORE : Op.Simple.LENGTH;
      return Optional.of(new Expr.Apply(op, operands, result, pos));
    } else if (ref.owner().equals(Type.Tile.CLASS)) {
      return Optional.of(new Expr.Apply(new Op.Builtin(ref), operands, result, pos));
    } else if (ref.owner().equals(Declarations.DEVICE_PACKAGE + "ChildLaunch")
        && ref.name().equals("run")) {
      return Optional.of(childLaunch(operands, new Temporaries(ids, pos), pos));
    }
    return Optional.of(JdkMethods.fastest(ref))
        .filter(JdkMethods::has)
        .map(method -> jdk(method, operands, result, pos));
  }

  private static Expr jdk(MethodRef ref, List<Expr> operands, Type result, Pos pos) {
    if (ref.name().equals("valueOf")) {
      return operands.get(0);
    } else if (ref.name().equals("sum")) {
      return new Expr.Apply(Op.Binary.ADD, operands, result, pos);
    }
    return new Expr.Apply(new Op.Builtin(ref), operands, result, pos);
  }

  private Expr childLaunch(List<Expr> given, Temporaries steps, Pos pos) {

    List<Expr> operands = steps.stable(given);
    // Shared with the JVM backend, which throws the same.
    Object invalid =
        declarations.typeNamed("dev.warpbean.internal.ChildShape").stream()
            .flatMap(shape -> ElementFilter.fieldsIn(shape.getEnclosedElements()).stream())
            .filter(field -> field.getSimpleName().contentEquals("INVALID"))
            .findFirst()
            .orElseThrow()
            .getConstantValue();
    Expr valid =
        Expr.apply(
            new Op.Builtin(Builtins.VALID_CHILD), Type.Primitive.BOOLEAN, pos, operands.get(0));
    Op.HostCall refusal =
        Op.HostCall.throwing(
            IllegalArgumentException.class, List.of(new Op.Text(String.valueOf(invalid))));
    steps.add(new Stmt.If(Expr.not(valid, pos), Stmt.of(refusal, pos)));
    Expr error =
        steps.save(
            "error",
            new Expr.Apply(
                new Op.Spawn(new MethodRef("java.lang.Runnable", "run", "()")),
                operands,
                Type.Primitive.INT,
                pos));
    Op.HostCall failure =
        Op.HostCall.throwing(
            IllegalStateException.class,
            List.of(
                new Op.Text("A child launch failed with CUDA error "),
                new Op.Value(),
                new Op.Text(
                    ". Error 69 means more than 2048 launches pending at once; 1, 9 and 701 mean"
                        + " that the child needs more registers or shared memory than its block can"
                        + " have")));
    steps.add(
        new Stmt.If(
            Expr.apply(Op.Binary.NOT_EQUAL, Type.Primitive.BOOLEAN, pos, error, Expr.of(0)),
            new Stmt.Evaluate(Expr.apply(failure, Type.Primitive.VOID, pos, error), pos)));
    return steps.then(Expr.zero(Type.Primitive.VOID));
  }
}
