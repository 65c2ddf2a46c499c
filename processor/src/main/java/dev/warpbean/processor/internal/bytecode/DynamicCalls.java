package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Translates what javac leaves to {@code invokedynamic}: lambdas, {@code +} on text, and patterns.
 */
final class DynamicCalls {
  static final String LAMBDAS = "java/lang/invoke/LambdaMetafactory";

  private static final char OPERAND = 1;
  private static final char CONSTANT = 2;

  private final MethodTranslation in;
  private final InvokeDynamicInsnNode call;
  private final Consumer<Stmt> before;
  private final Pos pos;

  /** {@code before} takes the statements that the value needs. */
  DynamicCalls(MethodTranslation in, InvokeDynamicInsnNode call, Consumer<Stmt> before, Pos pos) {
    this.in = in;
    this.call = call;
    this.before = before;
    this.pos = pos;
  }

  /** The operands are free to repeat. */
  Expr of(List<Expr> operands) {
    Type result = ClassTypes.declared(Descriptors.result(call.desc));
    return in.orRefused(
        operands,
        result,
        pos,
        () -> {
          String factory = call.bsm.getOwner();
          if (factory.equals(LAMBDAS) && result instanceof Type.Open implemented) {
            return new Lambdas(in, call, argument(1, Handle.class), methodType(2), pos)
                .of(operands, implemented, before);
          } else if (factory.equals("java/lang/invoke/StringConcatFactory")
              && result.equals(Type.Open.STRING)) {
            return joined(operands);
          } else if (factory.equals("java/lang/runtime/SwitchBootstraps")
              && call.desc.matches("\\(L[^;]+;I\\)I")) {
            return firstMatch(operands.get(0), operands.get(1));
          }
          throw new UnusableCode(
              Problem.UNSUPPORTED,
              "A call that "
                  + MethodRef.simpleName(Descriptors.className(factory))
                  + " links at run time");
        });
  }

  private Expr joined(List<Expr> operands) {
    String recipe =
        call.bsmArgs.length == 0
            ? String.valueOf(OPERAND).repeat(operands.size())
            : argument(0, String.class);
    if (recipe.chars().filter(letter -> letter == OPERAND).count() != operands.size()) {
      throw damaged();
    }
    List<Expr> parts = new ArrayList<>();
    Iterator<Expr> values = operands.iterator();
    int constants = 0;
    for (String piece : recipe.split("(?<=[\\x01\\x02])|(?=[\\x01\\x02])", -1)) {
      if (piece.equals(String.valueOf(OPERAND))) {
        parts.add(text(values.next()));
      } else if (!piece.isEmpty() || parts.isEmpty()) {
        parts.add(
            Expr.text(
                piece.equals(String.valueOf(CONSTANT))
                    ? argument(++constants, Object.class).toString()
                    : piece));
      }
    }
    return new Expr.Apply(Op.OnReferences.CONCAT, parts, Type.Open.STRING, pos);
  }

  /** On the way to a {@code throw}, an object's {@code toString} is left to the host. */
  private Expr text(Expr value) {
    return in.isCold(pos) && !(value.type() instanceof Type.Primitive)
        ? Expr.apply(Op.Deferred.of(Op.Step.JOIN, 1), Type.Open.STRING, pos, value)
        : value;
  }

  /** The number of the first label, from {@code start} on, that the value fits; -1 for null. */
  private Expr firstMatch(Expr value, Expr start) {
    Expr found = Expr.of(call.bsmArgs.length);
    for (int i = call.bsmArgs.length - 1; i >= 0; i--) {
      Expr tried = Expr.compare(Op.Binary.LESS_OR_EQUAL, start, Expr.of(i), pos);
      found =
          new Expr.Conditional(
              Expr.and(tried, fits(value, call.bsmArgs[i]), pos),
              Expr.of(i),
              found,
              Type.Primitive.INT,
              pos);
    }
    return new Expr.Conditional(
        Expr.isNull(value, pos), Expr.of(-1), found, Type.Primitive.INT, pos);
  }

  private Expr fits(Expr value, Object label) {
    if (label instanceof org.objectweb.asm.Type type
        && type.getSort() == org.objectweb.asm.Type.OBJECT) {
      return Expr.apply(new Op.InstanceOf(type.getClassName()), Type.Primitive.BOOLEAN, pos, value);
    } else if (label instanceof Integer number) {
      return Expr.compare(
          Op.Binary.EQUAL, Expr.convert(value, Type.Primitive.INT, pos), Expr.of(number), pos);
    } else if (label instanceof String name && call.name.equals("enumSwitch")) {
      return is(value, Descriptors.parameters(call.desc).get(0), name);
    } else if (label instanceof String text) {
      return Expr.apply(
          Op.OnReferences.EQUALS, Type.Primitive.BOOLEAN, pos, Expr.text(text), value);
    } else if (label instanceof ConstantDynamic constant
        && constant.getBootstrapMethodArgumentCount() == 3
        && constant.getBootstrapMethodArgument(1) instanceof ConstantDynamic owner
        && owner.getBootstrapMethodArgumentCount() == 2) {
      // An EnumDesc, from a ClassDesc and a name.
      return is(
          value,
          String.valueOf(owner.getBootstrapMethodArgument(1)),
          String.valueOf(constant.getBootstrapMethodArgument(2)));
    }
    throw new UnusableCode(Problem.UNSUPPORTED, "A switch with the label " + label);
  }

  private Expr is(Expr value, String enumName, String constant) {
    Type.Enumeration type = ClassTypes.enumeration(in.classes.get(enumName));
    int ordinal = type.constants().indexOf(constant);
    return ordinal < 0
        ? Expr.FALSE
        : Expr.apply(
            Op.OnReferences.SAME,
            Type.Primitive.BOOLEAN,
            pos,
            value,
            new Expr.Const(type, ordinal, null));
  }

  private String methodType(int index) {
    String descriptor = argument(index, org.objectweb.asm.Type.class).getDescriptor();
    if (!descriptor.startsWith("(")) {
      throw damaged();
    }
    return descriptor;
  }

  private <T> T argument(int index, Class<T> kind) {
    if (index >= call.bsmArgs.length || !kind.isInstance(call.bsmArgs[index])) {
      throw damaged();
    }
    return kind.cast(call.bsmArgs[index]);
  }

  private UnusableCode damaged() {
    return UnusableCode.damaged(in.method.owner().name, "an invokedynamic has the wrong arguments");
  }
}
