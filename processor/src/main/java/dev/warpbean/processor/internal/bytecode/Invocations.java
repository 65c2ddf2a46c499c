package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NEW;

import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.builtins.JdkMethods;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.NewArrays;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Translates one call of a method or a constructor. */
final class Invocations {

  private final MethodTranslation in;
  private final Call call;
  private final Type result;
  private final Pos pos;

  /**
   * @param opcode {@code NEW} for a constructor that makes an object
   * @param operands a receiver is the first
   */
  record Call(
      int opcode, String owner, String name, String descriptor, List<Expr> operands, Pos pos) {
    Type result() {
      return ClassTypes.declared(
          opcode == NEW ? Descriptors.of(owner) : Descriptors.result(descriptor));
    }
  }

  Invocations(MethodTranslation in, Call call) {
    this.in = in;
    this.call = call;
    this.result = call.result();
    this.pos = call.pos;
  }

  /** {@code castTo} is what the caller takes a generic result for. */
  Expr translate(Type castTo) {
    if (!call.operands.isEmpty() && OperandStack.isStream(call.operands.get(0))) {
      return print();
    }
    return in.orRefused(
        call.operands,
        result,
        pos,
        () -> {
          Members.Method method =
              in.members.method(call.opcode, call.owner, call.name, call.descriptor);
          return asDeclared(
              in.hostForms
                  .noteCall(call, method)
                  .or(() -> builtIn(method, castTo))
                  .orElseGet(() -> ordinary(method)),
              result,
              pos);
        });
  }

  /** A box must not look like the JVM's primitive, which may take two words of the stack. */
  static Expr asDeclared(Expr value, Type declared, Pos pos) {
    return value.type() instanceof Type.Primitive primitive && !(declared instanceof Type.Primitive)
        ? Expr.apply(
            Op.OnReferences.ERASED_CAST,
            new Type.Open(TypeMapper.boxOf(primitive), List.of()),
            pos,
            value)
        : value;
  }

  private Optional<Expr> builtIn(Members.Method method, Type castTo) {
    MethodRef ref = method.ref();
    if (call.owner.startsWith("[") && call.name.equals("clone")) {
      return Optional.of(apply(new Op.Clone(Hints.ARRAY, NewArrays.NO_LIMIT)));
    } else if (ref.equals(new MethodRef("java.lang.Object", "getClass", "()"))) {
      return Optional.of(apply(Op.OnReferences.CLASS_OF));
    } else if (TypeMapper.isBox(ref.owner())
        && call.opcode == NEW
        && JdkMethods.has(new MethodRef(ref.owner(), "valueOf", ref.descriptor()))) {
      return Optional.of(
          Expr.convert(call.operands.get(0), TypeMapper.unboxed(ref.owner()).orElseThrow(), pos));
    } else if (TypeMapper.unboxed(ref.owner())
        .filter(type -> type == result && ref.name().equals(type.label() + "Value"))
        .isPresent()) {
      return Optional.of(apply(Op.OnReferences.NON_NULL));
    } else if (ref.owner().equals(Declarations.DEVICE_PACKAGE + "Shared")) {
      return Optional.of(shared());
    }
    return Substitutes.operation(ref)
        .<Expr>map(this::apply)
        .or(() -> in.knownCalls.call(ref, call.operands, result, in.ids, pos))
        .or(
            () ->
                method.has(Annotated.CUDA_CODE)
                    ? Optional.of(new BoundMethods(in, call).translate(method, castTo))
                    : Optional.empty());
  }

  private Expr ordinary(Members.Method method) {
    MethodRef ref = method.ref();
    if (HostWork.ownedByHost(ref.owner())
        .filter(problem -> problem != Problem.STRING)
        .isPresent()) {
      throw new UnusableCode(Problem.JDK_METHOD, ref.label());
    } else if (call.opcode == NEW) {
      return creation(method);
    } else if (call.name.equals(MethodRef.CONSTRUCTOR)
        && Declarations.EMPTY_CLASSES.contains(ref.owner())) {
      return Expr.zero(Type.Primitive.VOID);
    }
    boolean ofConstantBody =
        !ClassFiles.isEnum(method.owner()) && Descriptors.has(method.owner().access, ACC_ENUM);
    if (call.opcode != INVOKESTATIC
        && call.opcode != INVOKESPECIAL
        && !method.is(ACC_PRIVATE)
        && !ofConstantBody) {
      return apply(new Op.Dispatch(ref, List.of()));
    }
    boolean skipsOverrides =
        call.opcode == INVOKESPECIAL
            && !method.is(ACC_PRIVATE)
            && ClassFiles.isEnum(method.owner());
    Expr.Apply exact = apply(new Op.Call(skipsOverrides ? ref.asSuperCall() : ref, List.of()));
    return call.opcode == INVOKESTATIC || in.isSelf(exact.operand(0))
        ? exact
        : exact.withOperand(0, Expr.nonNull(exact.operand(0), pos));
  }

  private Expr creation(Members.Method constructor) {
    if (!(in.types.exact(result) instanceof Type.Open || ClassFiles.isRecord(constructor.owner()))
        || Descriptors.has(constructor.owner().access, ACC_ABSTRACT | ACC_ENUM)) {
      throw new UnusableCode(Problem.ALLOCATION, constructor.ref().label());
    }
    return apply(
        ClassFiles.isRecord(constructor.owner())
            ? new Op.Call(constructor.ref(), List.of())
            : new Op.New(constructor.ref(), List.of()));
  }

  private Expr shared() {
    if (call.name.startsWith("dynamic")) {
      return Expr.apply(Op.Simple.DYNAMIC_SHARED, result, pos);
    }
    List<Expr> sizes =
        call.operands.stream().filter(operand -> operand.type() == Type.Primitive.INT).toList();
    // An array of records is followed by an empty one, which says what they are.
    Type ofElements =
        sizes.size() < call.operands.size() ? call.operands.get(sizes.size()).type() : result;
    if (!(ofElements instanceof Type.Array array) || sizes.isEmpty()) {
      throw new UnusableCode(
          Problem.UNSUPPORTED, "Shared." + call.name + " with anything but its sizes");
    }
    MethodRef caller = in.method.ref();
    return NewArrays.shared(
        Hints.ARRAY,
        caller.owner() + "." + caller.name() + caller.descriptor() + in.ids.getAsInt(),
        sizes,
        in.types.exact(new Type.Array(array.element(), sizes.size())),
        pos);
  }

  private Expr print() {
    String stream = requireNonNull(((Expr.Const) call.operands.get(0)).name());
    List<Expr> values = call.operands.subList(1, call.operands.size());
    Optional<Op.Action> action = Op.Action.ofPrint(call.name, call.descriptor);
    if (action.isEmpty()) {
      return MethodTranslation.refused(
          Problem.UNSUPPORTED.at(pos, "This form of System." + stream + "." + call.name),
          values,
          result);
    }
    return new Expr.Apply(
        new Op.HostCall(
            action.get(), stream, "", Collections.nCopies(values.size(), List.of(new Op.Value()))),
        values,
        result,
        pos);
  }

  private Expr.Apply apply(Op op) {
    return new Expr.Apply(op, List.copyOf(call.operands), result, pos);
  }
}
