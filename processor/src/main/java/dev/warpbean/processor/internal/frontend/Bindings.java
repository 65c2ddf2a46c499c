package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.warpbean.processor.internal.builtins.Binding;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Translates calls of methods that {@code CudaCode} binds to C++. */
final class Bindings {

  private final Translation in;

  Bindings(Translation in) {
    this.in = in;
  }

  Expr bound(Calls.Invocation call, Annotated annotation, List<Expr> given) {
    MethodRef ref = in.declarations.ref(call.method());
    Pos pos = in.pos(call.at());
    int receivers = call.receiver() == null ? 0 : 1;
    List<Expr> operands = new ArrayList<>(given);
    for (int i = receivers; i < operands.size(); i++) {
      // What a type parameter stands for is a value, even if it is of an interface.
      if (call.method().getParameters().get(i - receivers).asType().getKind() != TypeKind.TYPEVAR) {
        operands.set(
            i,
            asCallbackIfFunctional(
                operands.get(i),
                call.signature().getParameterTypes().get(i - receivers),
                call.at()));
      }
    }
    if (Declarations.isOwn(ref.owner())) {
      return new Expr.Apply(new Op.Builtin(ref), operands, call.result(), pos);
    }
    Binding binding = Binding.of(ref, call.method(), annotation);
    Op.Intrinsic op = binding.op();
    binding.validate(operands, call.result(), pos);
    TreePath declaration = in.javac.attributed(call.method());
    if (declaration == null) {
      return binding
          .with(op.ofUser())
          .call(operands, in.compiled.returnedOperand(ref), call.result(), in::nextId, pos);
    }
    BoundBody body = new BoundBody(in.javac, call.method(), declaration);
    return binding
        .with(op.ofUser(body.mayChangeObjects()))
        .call(operands, body.returnedOperand(), call.result(), in::nextId, pos);
  }

  private Expr asCallbackIfFunctional(Expr operand, TypeMirror parameter, Tree at) {
    if (!(in.type(parameter, at) instanceof Type.Open
        && parameter instanceof DeclaredType declared)) {
      return operand;
    }
    return in.declarations
        .functionalMethod((TypeElement) declared.asElement())
        .<Expr>map(
            method -> {
              ExecutableType signature =
                  (ExecutableType) in.declarations.types.asMemberOf(declared, method);
              List<Type> parameters =
                  signature.getParameterTypes().stream().map(type -> in.type(type, at)).toList();
              return Expr.apply(
                  new Op.Callback(in.declarations.ref(method), parameters),
                  in.type(signature.getReturnType(), at),
                  in.pos(at),
                  operand);
            })
        .orElse(operand);
  }
}
