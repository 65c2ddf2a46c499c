package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.warpbean.processor.internal.builtins.JdkMethods;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.tree.MethodInsnNode;

/** The methods of the JDK that {@link Evaluator} cannot follow, and knows the results of. */
final class JdkValues {
  private static final Pos NOWHERE = new Pos("", 0);

  private JdkValues() {}

  /** Empty for any other method. */
  static Optional<Value> call(Evaluator in, MethodInsnNode call, List<? extends Value> arguments) {
    MethodRef ref =
        new MethodRef(
            Descriptors.className(call.owner),
            call.name,
            call.desc.substring(0, call.desc.indexOf(')') + 1));
    Value first = arguments.isEmpty() ? Value.Unknown.WORD : arguments.get(0);
    String result = Descriptors.result(call.desc);
    if (call.getOpcode() == INVOKESTATIC && JdkMethods.has(ref)) {
      return Optional.of(
          Evaluations.constants(arguments)
              .filter(unused -> JdkMethods.isExact(ref))
              .flatMap(numbers -> function(ref, numbers, result))
              .orElse(Value.unknown(result)));
    } else if (first instanceof Value.Boxed box
        && call.name.endsWith("Value")
        && call.desc.matches("\\(\\)[^VL\\[]")) {
      return Constants.fold(Expr.convert(box.constant(), Descriptors.primitive(result), NOWHERE))
          .map(JdkValues::onStack);
    } else if (first instanceof Value.Elements array
        && call.name.equals("clone")
        && result.equals(Descriptors.OBJECT)) {
      Value.Elements copy = new Value.Elements(in.type, array.descriptor, array.values);
      copy.trusted = in.canRead(array);
      return Optional.of(copy);
    } else if (first instanceof Value.Plain plain
        && plain.constant().type() instanceof Type.Text text
        && ref.owner().equals(Type.Open.STRING_NAME)) {
      return Optional.of(ofText(in, call, text.text()));
    }
    return switch (ref.owner() + "." + call.name + call.desc) {
      case "java.lang.Class.desiredAssertionStatus()Z" -> Optional.of(Value.blank("Z"));
      case "java.lang.System.arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V" ->
          Optional.of(copy(in, arguments));
      default -> Optional.empty();
    };
  }

  private static Optional<Value> function(MethodRef ref, List<Expr> numbers, String result) {
    if (ref.name().equals("valueOf")) {
      return TypeMapper.unboxed(ref.owner())
          .filter(unused -> !Descriptors.isPrimitive(result))
          .flatMap(type -> Constants.fold(Arithmetic.narrowed(numbers.get(0), type, NOWHERE)))
          .map(Value.Boxed::new);
    }
    return Descriptors.isPrimitive(result)
        ? JdkMethods.evaluate(ref, numbers, Descriptors.primitive(result)).map(JdkValues::onStack)
        : Optional.empty();
  }

  private static Value ofText(Evaluator in, MethodInsnNode call, String text) {
    return switch (call.name + call.desc) {
      case "length()I" -> onStack(Expr.of(text.length()));
      case "toCharArray()[C" ->
          new Value.Elements(
              in.type, "[C", text.chars().mapToObj(letter -> onStack(Expr.of(letter))).toList());
      default -> throw new Evaluator.Stuck();
    };
  }

  private static Value copy(Evaluator in, List<? extends Value> arguments) {
    List<Integer> numbers =
        Evaluations.constants(List.of(arguments.get(1), arguments.get(3), arguments.get(4)))
            .orElseThrow(Evaluator.Stuck::new)
            .stream()
            .map(number -> (int) ((Expr.Const) number).bits())
            .toList();
    int from = numbers.get(0);
    int to = numbers.get(1);
    int count = numbers.get(2);
    if (!(arguments.get(0) instanceof Value.Elements source
            && in.canRead(source)
            && arguments.get(2) instanceof Value.Elements target
            && target.maker.equals(in.type)
            && source.descriptor.equals(target.descriptor))
        || Collections.min(numbers) < 0
        || count > source.values.size() - from
        || count > target.values.size() - to) {
      throw new Evaluator.Stuck();
    }
    Collections.copy(
        target.values.subList(to, to + count),
        List.copyOf(source.values.subList(from, from + count)));
    return Value.Unknown.WORD;
  }

  private static Value onStack(Expr.Const number) {
    return new Value.Plain((Expr.Const) Arithmetic.widened(number, NOWHERE));
  }
}
