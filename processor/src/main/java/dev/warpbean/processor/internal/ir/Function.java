package dev.warpbean.processor.internal.ir;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A method, constructor or lambda body. A receiver is the first parameter.
 *
 * @param mode null where the caller's applies; never null after specialisation
 */
public record Function(
    MethodRef ref,
    List<Parameter> parameters,
    Type result,
    List<Stmt> body,
    Pos pos,
    @Nullable Mode mode,
    boolean outOfLine) {
  public record Parameter(Var variable, Type type) {
    public Expr.Read read() {
      return new Expr.Read(variable, type);
    }
  }

  public Function(
      MethodRef ref, List<Parameter> parameters, Type result, List<Stmt> body, Pos pos) {
    this(ref, parameters, result, body, pos, null, false);
  }

  public Function named(MethodRef newRef) {
    return new Function(newRef, parameters, result, body, pos, mode, outOfLine);
  }

  public Function withParameters(List<Parameter> newParameters) {
    return new Function(ref, newParameters, result, body, pos, mode, outOfLine);
  }

  public Function in(Mode newMode) {
    return new Function(ref, parameters, result, body, pos, newMode, outOfLine);
  }

  public Function withBody(List<Stmt> newBody) {
    return new Function(ref, parameters, result, newBody, pos, mode, outOfLine);
  }
}
