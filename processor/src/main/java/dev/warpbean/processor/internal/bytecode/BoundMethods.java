package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ARETURN;

import dev.warpbean.processor.internal.builtins.Binding;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;

/**
 * Translates a call of a method that is bound to C++. That needs the type arguments which javac has
 * erased, so they are found again: from a cast of the result, from lambdas, and from the operands.
 */
final class BoundMethods {
  private final MethodTranslation in;
  private final Invocations.Call call;
  private final Declarations declarations;
  private final Map<String, Type> arguments = new HashMap<>();

  BoundMethods(MethodTranslation in, Invocations.Call call) {
    this.in = in;
    this.call = call;
    this.declarations = in.declarations;
  }

  /** See {@link Library#returnedOperand}. */
  static OptionalInt returnedOperand(Members.Method method) {
    List<Integer> slots = new ArrayList<>(method.is(ACC_STATIC) ? List.of() : List.of(0));
    int next = slots.size();
    for (String type : Descriptors.parameters(method.code().desc)) {
      slots.add(next);
      next += Descriptors.words(type);
    }
    List<Integer> returned =
        Arrays.stream(method.code().instructions.toArray())
            .filter(each -> each.getOpcode() == ARETURN)
            .map(exit -> slots.indexOf(Locals.slot(exit.getPrevious())))
            .distinct()
            .toList();
    return returned.size() == 1 && returned.get(0) >= 0
        ? OptionalInt.of(returned.get(0))
        : OptionalInt.empty();
  }

  Expr translate(Members.Method bound, Type castTo) {
    MethodRef ref = bound.ref();
    ExecutableElement method =
        declarations
            .typeNamed(ref.owner())
            .flatMap(owner -> declarations.implementation(owner, ref))
            .orElseThrow(() -> new UnusableCode(Problem.NO_SOURCE, ref.label()));
    List<Expr> operands = new ArrayList<>(call.operands());
    int receivers = operands.size() - method.getParameters().size();
    Map<Integer, DeclaredType> functions = new HashMap<>();
    bind(method.getReturnType(), castTo);
    for (int i = receivers; i < operands.size(); i++) {
      if (method.getParameters().get(i - receivers).asType() instanceof DeclaredType parameter
          && mapped(parameter) instanceof Type.Open
          && functional(parameter).isPresent()) {
        functions.put(i, parameter);
        bindToLambda(signature(parameter), operands.get(i));
      }
    }
    for (int i = receivers; i < operands.size(); i++) {
      bind(method.getParameters().get(i - receivers).asType(), operands.get(i).type());
    }
    functions.forEach(
        (index, parameter) -> operands.set(index, callback(parameter, operands.get(index))));
    Type result = filled(mapped(method.getReturnType()));
    if (Declarations.isOwn(ref.owner())) {
      return new Expr.Apply(new Op.Builtin(ref), operands, result, call.pos());
    }
    Binding binding =
        Binding.of(ref, method, Annotated.find(method, Annotated.CUDA_CODE).orElseThrow());
    binding.validate(operands, result, call.pos());
    return binding
        .with(binding.op().ofUser())
        .call(operands, returnedOperand(bound), result, in.ids, call.pos());
  }

  private Expr callback(DeclaredType parameter, Expr function) {
    ExecutableType signature = signature(parameter);
    return Expr.apply(
        new Op.Callback(
            declarations.ref(functional(parameter).orElseThrow()),
            signature.getParameterTypes().stream().map(type -> filled(mapped(type))).toList()),
        filled(mapped(signature.getReturnType())),
        call.pos(),
        function);
  }

  private Optional<ExecutableElement> functional(DeclaredType type) {
    return declarations.functionalMethod((TypeElement) type.asElement());
  }

  private ExecutableType signature(DeclaredType type) {
    return (ExecutableType) declarations.types.asMemberOf(type, functional(type).orElseThrow());
  }

  private void bindToLambda(ExecutableType signature, Expr function) {
    if (function instanceof Expr.Lambda lambda
        && lambda.body().parameters().size() == signature.getParameterTypes().size()) {
      bind(signature.getReturnType(), lambda.body().result());
      for (int i = 0; i < signature.getParameterTypes().size(); i++) {
        bind(signature.getParameterTypes().get(i), lambda.body().parameters().get(i).type());
      }
    }
  }

  private void bind(TypeMirror declared, Type actual) {
    Type wanted = mapped(declared);
    boolean elements = wanted instanceof Type.Array && actual instanceof Type.Array;
    Type found = elements ? actual.parts().get(0) : actual;
    if ((elements ? wanted.parts().get(0) : wanted) instanceof Type.Variable variable
        && !found.equals(Type.Open.OBJECT)
        && !found.isSingleValue()) {
      arguments.putIfAbsent(variable.name(), in.types.exact(found));
    }
  }

  private Type filled(Type type) {
    return type instanceof Type.Variable variable
        ? arguments.getOrDefault(variable.name(), Type.Open.OBJECT)
        : TypeBindings.withParts(type, this::filled);
  }

  private Type mapped(TypeMirror type) {
    return new TypeMapper(declarations)
        .map(type)
        .orElseThrow(() -> new UnusableCode(Problem.UNSUPPORTED_TYPE, type));
  }
}
