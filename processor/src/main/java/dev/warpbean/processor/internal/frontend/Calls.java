package dev.warpbean.processor.internal.frontend;

import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.builtins.KnownCalls;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Translates calls of methods and constructors. */
final class Calls {

  private static final Set<String> STRING_METHODS =
      Set.of("length", "charAt", "isEmpty", "equals", "hashCode", "toString");

  private final Translation in;

  /**
   * A call, however it was written.
   *
   * @param arguments not yet converted or packed
   * @param signature as javac instantiated it, or as declared where javac does not say
   * @param receiver for a constructor, the enclosing object if the source names one
   * @param exact for {@code super.method()}, and for one constructor calling another
   */
  record Invocation(
      ExecutableElement method,
      @Nullable Expr receiver,
      List<Expr> arguments,
      List<TypeMirror> argumentTypes,
      ExecutableType signature,
      boolean instantiated,
      boolean exact,
      Type result,
      Tree at) {}

  Calls(Translation in) {
    this.in = in;
  }

  Expr invocation(MethodInvocationTree tree) {
    ExpressionTree select = tree.getMethodSelect();
    if (!(in.element(select) instanceof ExecutableElement method
        && in.mirror(select) instanceof ExecutableType signature)) {
      throw new Javac.Unattributed();
    }
    ExpressionTree qualifier =
        select instanceof MemberSelectTree member ? member.getExpression() : null;
    Optional<Expr> print = in.hostCalls.print(method, qualifier, tree);
    if (print.isPresent()) {
      return print.get();
    }
    if (qualifier != null
        && in.elementIfAny(qualifier)
            .flatMap(in::variable)
            .filter(variable -> variable.type().equals(Type.Open.INVALID))
            .isPresent()) {
      return Expr.INVALID;
    }
    if (qualifier != null
        && in.mirror(qualifier).getKind() == TypeKind.ARRAY
        && method.getSimpleName().contentEquals("clone")) {
      return in.arrays.copy(in.expressions.translate(qualifier), in.pos(tree));
    }
    refuseEarly(method, tree);
    boolean constructor = method.getKind() == ElementKind.CONSTRUCTOR;
    boolean isStatic = Declarations.has(method, Modifier.STATIC);
    Expr receiver =
        isStatic || (constructor && qualifier == null)
            ? null
            : qualifier == null
                ? in.instances.having(method, tree)
                : in.expressions.translate(qualifier);
    Expr call =
        translate(
            new Invocation(
                method,
                receiver,
                arguments(tree.getArguments()),
                types(tree.getArguments()),
                signature,
                true,
                constructor || isSuper(qualifier),
                constructor ? in.type(Declarations.ownerOf(method).asType(), tree) : in.type(tree),
                tree));
    return isStatic ? in.expressions.after(qualifier, call) : call;
  }

  Expr creation(NewClassTree tree) {
    if (!(in.element(tree) instanceof ExecutableElement constructor)) {
      throw new Javac.Unattributed();
    }
    refuseEarly(constructor, tree);
    TypeMirror type =
        tree.getClassBody() == null ? in.mirror(tree) : Declarations.ownerOf(constructor).asType();
    List<ExpressionTree> arguments = new ArrayList<>(tree.getArguments());
    ExpressionTree outer = tree.getEnclosingExpression();
    if (outer != null && tree.getClassBody() != null) {
      // An anonymous class takes its superclass's enclosing object as an argument.
      arguments.add(0, outer);
      outer = null;
    }
    return translate(
        new Invocation(
            constructor,
            outer == null ? null : in.expressions.translate(outer),
            arguments(arguments),
            types(arguments),
            (ExecutableType) in.declarations.types.asMemberOf((DeclaredType) type, constructor),
            true,
            false,
            in.type(type, tree),
            tree));
  }

  /** Names the real trouble, before the receiver or an argument can be blamed for it. */
  void refuseEarly(ExecutableElement method, Tree at) {
    TypeElement owner = Declarations.ownerOf(method);
    MethodRef ref = in.declarations.ref(method);
    Pos pos = in.pos(at);
    boolean isStatic = Declarations.has(method, Modifier.STATIC);
    Type type = in.mapped(owner.asType()).orElse(null);
    Optional<Problem> ofHost = HostWork.ownedByHost(ref.owner());
    if (in.hostCalls.formats(method)
        || (!isStatic && STRING_METHODS.contains(ref.name()) && in.isString(owner.asType()))
        || (method.getKind() == ElementKind.CONSTRUCTOR && in.declarations.isThrowable(owner))) {
      return;
    } else if (ofHost.isPresent()) {
      throw ofHost.get().at(pos, ref.label());
    } else if (method.getKind() == ElementKind.CONSTRUCTOR
        && (type == null || type instanceof Type.Foreign)) {
      throw Problem.ALLOCATION.at(pos, ref.label());
    } else if (ref.owner().equals("java.lang.Object") && ref.name().equals("clone")) {
      throw Problem.UNSUPPORTED.at(pos, "Object.clone");
    }
  }

  Expr translate(Invocation call) {
    MethodRef ref = in.declarations.ref(call.method);
    Pos pos = in.pos(call.at);
    if (ref.owner().equals(Declarations.DEVICE_PACKAGE + "Shared")) {
      return in.arrays.shared(ref.name(), call.arguments, call.result, pos);
    } else if (call.result instanceof Type.Array array
        && array.element() instanceof Type.Enumeration enumeration
        && call.method.getParameters().isEmpty()
        && ref.owner().equals(enumeration.name())
        && ref.name().equals("values")) {
      return in.arrays.ofElements(
          "values",
          call.method.getReturnType(),
          IntStream.range(0, enumeration.constants().size())
              .<Expr>mapToObj(ordinal -> new Expr.Const(enumeration, ordinal, null))
              .toList(),
          call.at);
    }
    List<Type> parameters =
        call.signature.getParameterTypes().stream().map(type -> in.type(type, call.at)).toList();
    List<Type> signature = call.instantiated ? parameters : List.of();
    TypeElement owner = Declarations.ownerOf(call.method);
    List<Expr> operands = convertAndPack(call);
    if (call.method.getKind() == ElementKind.CONSTRUCTOR
        && owner.getKind() == ElementKind.CLASS
        && !in.declarations.isThrowable(owner)) {
      return TypeMapper.isBox(ref.owner()) && operands.get(0).type() instanceof Type.Primitive
          ? Expr.convert(operands.get(0), call.result, pos)
          : in.instances.construction(call, operands, signature);
    } else if (call.receiver != null) {
      operands.add(0, call.receiver);
    }
    Optional<Expr> builtIn =
        new KnownCalls(in.declarations)
            .call(ref, operands, call.result, in::nextId, pos)
            .or(() -> in.hostCalls.deferred(call.method, operands, call.result, pos))
            .or(
                () ->
                    Annotated.find(call.method, Annotated.CUDA_CODE)
                        .map(binding -> in.bindings.bound(call, binding, operands)));
    if (builtIn.isPresent()) {
      return builtIn.get();
    }

    MethodRef target = call.exact && owner.getKind() == ElementKind.ENUM ? ref.asSuperCall() : ref;
    boolean known =
        call.receiver == null
            || owner.getNestingKind() == NestingKind.ANONYMOUS
            || call.exact
            || Declarations.has(call.method, Modifier.PRIVATE);
    Expr.Apply made =
        new Expr.Apply(
            known ? new Op.Call(target, signature) : new Op.Dispatch(target, signature),
            operands,
            call.result,
            pos);
    if (!known || call.receiver == null || call.exact) {
      return made;
    }
    // Java looks at the receiver only after it has the arguments.
    Temporaries steps = in.temporaries(pos);
    List<Expr> stable = steps.stable(operands);
    return steps.then(made.withOperands(stable).withOperand(0, Expr.nonNull(stable.get(0), pos)));
  }

  static boolean isSuper(@Nullable ExpressionTree qualifier) {
    return (qualifier instanceof MemberSelectTree member
            && member.getIdentifier().contentEquals("super"))
        || (qualifier instanceof IdentifierTree name && name.getName().contentEquals("super"));
  }

  private List<Expr> arguments(List<? extends ExpressionTree> trees) {
    return trees.stream().map(in.expressions::translate).toList();
  }

  private List<TypeMirror> types(List<? extends ExpressionTree> trees) {
    return trees.stream().map(in::mirror).toList();
  }

  private List<Expr> convertAndPack(Invocation call) {
    List<? extends TypeMirror> parameters = call.signature.getParameterTypes();
    int count = call.arguments.size();
    int last = parameters.size() - 1;
    boolean packs =
        call.method.isVarArgs()
            && !(count == parameters.size()
                && in.isA(call.argumentTypes.get(last), parameters.get(last)));
    List<Expr> converted = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      TypeMirror target =
          packs && i >= last
              ? ((ArrayType) parameters.get(last)).getComponentType()
              : parameters.get(i);
      converted.add(
          in.expressions.assigned(
              call.arguments.get(i), call.argumentTypes.get(i), target, call.at));
    }
    if (packs) {
      List<Expr> packed = converted.subList(last, count);
      Expr array =
          in.arrays.ofElements("arguments", parameters.get(last), List.copyOf(packed), call.at);
      packed.clear();
      converted.add(array);
    }
    return converted;
  }
}
