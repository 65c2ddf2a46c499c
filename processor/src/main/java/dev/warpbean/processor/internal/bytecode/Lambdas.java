package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Translates the making of a lambda or a method reference. */
final class Lambdas {
  private final MethodTranslation in;
  private final InvokeDynamicInsnNode site;
  private final Handle target;
  private final String signature;
  private final Pos pos;

  /** {@code signature} is that of the interface's method, with its type arguments filled in. */
  Lambdas(
      MethodTranslation in, InvokeDynamicInsnNode site, Handle target, String signature, Pos pos) {
    this.in = in;
    this.site = site;
    this.target = target;
    this.signature = signature;
    this.pos = pos;
  }

  Expr of(List<Expr> captured, Type.Open implemented, Consumer<Stmt> before) {
    int opcode =
        switch (target.getTag()) {
          case H_INVOKESTATIC -> INVOKESTATIC;
          case H_INVOKESPECIAL -> INVOKESPECIAL;
          case H_NEWINVOKESPECIAL -> NEW;
          default -> INVOKEVIRTUAL;
        };
    Members.Method method =
        in.members.method(opcode, target.getOwner(), target.getName(), target.getDesc());
    List<String> given = new ArrayList<>(Descriptors.parameters(site.desc));
    given.addAll(Descriptors.parameters(signature));
    List<String> wanted = new ArrayList<>(Descriptors.parameters(target.getDesc()));
    if (opcode != INVOKESTATIC && opcode != NEW) {
      wanted.add(0, Descriptors.of(target.getOwner()));
    }
    if (given.size() != wanted.size()) {
      throw UnusableCode.damaged(in.method.owner().name, "a lambda does not fit its method");
    }
    // A lambda's own body is taken in, so that it counts as one call, as it does in a source.
    boolean isBody =
        method.is(ACC_SYNTHETIC)
            && method.is(ACC_PRIVATE)
            && opcode != NEW
            && given.equals(wanted)
            && Descriptors.result(signature).equals(Descriptors.result(target.getDesc()));
    Function whole = isBody ? in.nested(method).function() : forwarding(opcode, given, wanted);
    List<Expr.Read> captures = new ArrayList<>();
    for (Expr value : captured) {
      Function.Parameter parameter = whole.parameters().get(captures.size());
      in.capture(parameter);
      before.accept(new Stmt.Assign(parameter.variable(), value, pos));
      captures.add(parameter.read());
    }
    MethodRef around = in.method.ref();
    MethodRef ref =
        new MethodRef(
            around.owner(),
            isBody && method.ref().isLambda() ? target.getName() : "lambda$" + around.name(),
            around.descriptor() + around.name() + in.method.code().instructions.indexOf(site));
    return new Expr.Lambda(
        whole
            .named(ref)
            .withParameters(whole.parameters().subList(captures.size(), whole.parameters().size())),
        captures,
        implemented);
  }

  private Function forwarding(int opcode, List<String> given, List<String> wanted) {
    List<Function.Parameter> parameters =
        given.stream()
            .map(
                type ->
                    new Function.Parameter(
                        new Var("value", in.ids.getAsInt()), ClassTypes.declared(type)))
            .toList();
    List<Expr> operands =
        IntStream.range(0, given.size())
            .mapToObj(i -> adapted(parameters.get(i).read(), ClassTypes.declared(wanted.get(i))))
            .toList();
    Type result = ClassTypes.declared(Descriptors.result(signature));
    Expr value =
        new Invocations(
                in,
                new Invocations.Call(
                    opcode,
                    target.getOwner(),
                    target.getName(),
                    target.getDesc(),
                    operands,
                    new Pos(pos.file(), pos.line())))
            .translate(result);
    return new Function(
        in.method.ref(),
        parameters,
        result,
        Stmt.returning(result == Type.Primitive.VOID ? value : adapted(value, result), result, pos),
        pos);
  }

  /** With the boxing, unboxing or widening that the JVM would add. */
  private Expr adapted(Expr value, Type wanted) {
    if (value.type() == Type.Primitive.VOID) {
      throw UnusableCode.damaged(in.method.owner().name, "a lambda gives no value");
    }
    return wanted instanceof Type.Primitive
        ? Expr.convert(value, wanted, pos)
        : Invocations.asDeclared(value, wanted, pos);
  }
}
