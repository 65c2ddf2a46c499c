package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Leaves to the host what is worked out only for an exception or a print. The device keeps the
 * branches, the numbers and the reads of arrays and fields. The host then makes the library's own
 * calls with them, so that the exception is the one that Java would throw.
 */
final class ColdPaths extends Rewriter {
  private final MethodTranslation in;

  /** The variables that are taken to be of use only to the host. */
  private final Set<Var> forHost;

  private final Set<Var> readByDevice = new HashSet<>();
  private final Set<Var> madeByHost = new HashSet<>();

  private ColdPaths(MethodTranslation in, Set<Var> forHost) {
    this.in = in;
    this.forHost = forHost;
  }

  static List<Stmt> apply(List<Stmt> body, MethodTranslation in) {
    Set<Var> forHost = new HashSet<>(in.variables.keySet());
    forHost.removeIf(
        variable ->
            in.captured.contains(variable) || in.variables.get(variable) instanceof Type.Primitive);
    while (true) {
      ColdPaths attempt = new ColdPaths(in, forHost);
      List<Stmt> rewritten = attempt.body(body);
      if (!forHost.removeAll(attempt.readByDevice)) {
        return rewritten;
      }
    }
  }

  @Override
  public Stmt stmt(Stmt stmt) {
    if (stmt instanceof Stmt.Assign assign) {
      Expr value =
          forHost.contains(assign.variable()) ? onHost(assign.value()) : expr(assign.value());
      if (isMadeByHost(value) && (forHost.contains(assign.variable()) || isDeferred(value))) {
        madeByHost.add(assign.variable());
      }
      return new Stmt.Assign(assign.variable(), value, stmt.pos());
    } else if (stmt instanceof Stmt.Evaluate call
        && in.isCold(stmt.pos())
        && isMadeByHost(call.value())) {
      return new Stmt.Evaluate(onHost(call.value()), stmt.pos());
    }
    return super.stmt(stmt);
  }

  /** Of a value that the device needs. */
  @Override
  public Expr expr(Expr expr) {
    if (expr instanceof Expr.Read read) {
      readByDevice.add(read.variable());
    } else if (expr instanceof Expr.Apply apply
        && (isDeferred(apply)
            || apply.op() instanceof Op.HostCall
            || apply.op() == Op.OnReferences.CONCAT)) {
      Expr.Apply sent = apply.withOperands(apply.operands().stream().map(this::onHost).toList());
      return asJoin(sent).orElseGet(() -> withFormatArguments(sent));
    }
    return super.expr(expr);
  }

  private Expr onHost(Expr expr) {
    if (expr instanceof Expr.Read) {
      return expr;
    } else if (expr instanceof Expr.Conditional choice
        && !(choice.type() instanceof Type.Primitive)) {
      return new Expr.Conditional(
          expr(choice.condition()),
          onHost(choice.whenTrue()),
          onHost(choice.whenFalse()),
          choice.type(),
          choice.pos());
    } else if (expr instanceof Expr.Apply cast && isCast(cast)) {
      return onHost(cast.operand(0));
    } else if (expr instanceof Expr.Apply apply && !isDeferred(apply) && isMadeByHost(apply)) {
      Op.Deferred form = in.hostForms.of(apply).orElseThrow().op();
      return new Expr.Apply(
          form.taking(apply.operands().size()),
          apply.operands().stream().map(this::onHost).toList(),
          apply.type(),
          apply.pos());
    }
    return expr(expr);
  }

  private boolean isMadeByHost(Expr expr) {
    if (!(expr instanceof Expr.Apply apply)) {
      return expr instanceof Expr.Read read && madeByHost.contains(read.variable());
    } else if (isDeferred(apply) || isCast(apply)) {
      return isDeferred(apply) || isMadeByHost(apply.operand(0));
    }
    return in.hostForms
        .of(apply)
        .filter(
            form ->
                form.preferred() || (!apply.operands().isEmpty() && isMadeByHost(apply.operand(0))))
        .isPresent();
  }

  /** The host checks its operands itself. */
  private boolean isCast(Expr.Apply apply) {
    return in.isCold(apply.pos())
        && !(apply.type() instanceof Type.Primitive)
        && (apply.op() instanceof Op.Downcast
            || apply.op() == Op.OnReferences.NON_NULL
            || apply.op() == Op.OnReferences.ERASED_CAST);
  }

  static boolean isDeferred(Expr value) {
    return value instanceof Expr.Apply apply && apply.op() instanceof Op.Deferred;
  }

  /** Empty unless it is what javac wrote for a {@code +} before Java 9. */
  private static Optional<Expr> asJoin(Expr.Apply apply) {
    List<Expr> parts = new ArrayList<>();
    Expr next =
        apply.op() instanceof Op.Deferred last
                && last.name().equals("toString")
                && last.step() == Op.Step.VIRTUAL
            ? apply.operand(0)
            : Expr.NULL;
    while (next instanceof Expr.Apply call
        && call.op() instanceof Op.Deferred step
        && HostWork.isBuilder(step.owner())) {
      if (step.step() == Op.Step.NEW && call.operands().isEmpty()) {
        return Optional.of(
            new Expr.Apply(
                Op.Deferred.of(Op.Step.JOIN, parts.size()), parts, apply.type(), apply.pos()));
      } else if (!step.name().equals("append")
          || call.operands().size() != 2
          || step.descriptor().startsWith("([")) {
        break;
      }
      parts.add(0, call.operand(1));
      next = call.operand(0);
    }
    return Optional.empty();
  }

  /** A {@code printf} takes its values one by one, as the source gives them. */
  private static Expr withFormatArguments(Expr.Apply apply) {
    if (!(apply.op() instanceof Op.HostCall print) || print.action() != Op.Action.PRINTF) {
      return apply;
    } else if (!(apply.operand(1) instanceof Expr.Apply array
        && array.op() instanceof Op.Deferred listed
        && listed.step() == Op.Step.ARRAY)) {
      return MethodTranslation.refused(
          Problem.UNSUPPORTED.at(apply.pos(), "A printf with an array of arguments"),
          List.of(),
          apply.type());
    } else {
      List<Expr> values =
          Stream.concat(Stream.of(apply.operand(0)), array.operands().stream()).toList();
      return apply
          .withOperands(values)
          .withOp(
              new Op.HostCall(
                  print.action(),
                  print.target(),
                  "",
                  Collections.nCopies(values.size(), List.of(new Op.Value()))));
    }
  }
}
