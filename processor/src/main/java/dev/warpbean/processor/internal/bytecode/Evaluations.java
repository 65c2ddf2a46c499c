package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.I2B;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.SALOAD;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Pos;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Interpreter;

/** What each instruction that does not jump makes of known and unknown values. */
final class Evaluations extends Interpreter<Value> {
  private static final int MOST_ELEMENTS = 1 << 18;
  private static final Pos NOWHERE = new Pos("", 0);

  /** The method whose instruction is next. */
  Members.@Nullable Method current;

  private final Evaluator in;
  private long elements;

  Evaluations(Evaluator in) {
    super(ASM9);
    this.in = in;
  }

  /** Empty unless they are all known, and plain. */
  static Optional<List<Expr>> constants(List<? extends Value> values) {
    return values.stream().allMatch(Value.Plain.class::isInstance)
        ? Optional.of(values.stream().<Expr>map(value -> ((Value.Plain) value).constant()).toList())
        : Optional.empty();
  }

  @Override
  public Value newValue(org.objectweb.asm.@Nullable Type type) {
    return Value.Unknown.WORD;
  }

  @Override
  public Value newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    if (instruction instanceof FieldInsnNode access) {
      return in.read(in.all.members.field(access));
    } else if (instruction instanceof TypeInsnNode made) {
      return new Value.Instance(in.type, in.all.classes.get(made.desc));
    }
    Optional<Expr> constant = Arithmetic.constant(instruction);
    return constant.isPresent()
        ? new Value.Plain((Expr.Const) constant.get())
        : new Value.Unknown(new BasicInterpreter().newOperation(instruction).getSize());
  }

  @Override
  public Value copyOperation(AbstractInsnNode instruction, Value value) {
    return value;
  }

  @Override
  public Value unaryOperation(AbstractInsnNode instruction, Value value) throws AnalyzerException {
    return switch (instruction.getOpcode()) {
      case IINC ->
          arithmetic(
              IADD, List.of(value, new Value.Plain(Expr.of(((IincInsnNode) instruction).incr))), 1);
      case PUTSTATIC -> {
        in.assign(in.all.members.field((FieldInsnNode) instruction), value);
        yield Value.Unknown.WORD;
      }
      case GETFIELD -> field(value, in.all.members.field((FieldInsnNode) instruction));
      case NEWARRAY, ANEWARRAY -> array(Descriptors.arrayMadeBy(instruction), List.of(value));
      case ARRAYLENGTH ->
          value instanceof Value.Elements array
              ? new Value.Plain(Expr.of(array.values.size()))
              : Value.Unknown.WORD;
      case CHECKCAST -> value;
      case INSTANCEOF -> instanceOf(value, ((TypeInsnNode) instruction).desc);
      case MONITORENTER, MONITOREXIT -> Value.Unknown.WORD;
      default ->
          arithmetic(
              instruction.getOpcode(),
              List.of(value),
              new BasicInterpreter().unaryOperation(instruction, BasicValue.INT_VALUE).getSize());
    };
  }

  @Override
  public Value binaryOperation(AbstractInsnNode instruction, Value first, Value second)
      throws AnalyzerException {
    if (instruction instanceof FieldInsnNode access) {
      if (first instanceof Value.Instance object && object.maker.equals(in.type)) {
        object.fields.put(in.all.members.field(access), second);
      }
      escapeUnlessOwn(first, second);
      return Value.Unknown.WORD;
    }
    int words =
        new BasicInterpreter()
            .binaryOperation(instruction, BasicValue.INT_VALUE, BasicValue.INT_VALUE)
            .getSize();
    if (instruction.getOpcode() > SALOAD) {
      return arithmetic(instruction.getOpcode(), List.of(first, second), words);
    } else if (first instanceof Value.Elements array
        && second instanceof Value.Plain index
        && in.canRead(array)) {
      return array.values.get(within(array, index));
    } else if (instruction.getOpcode() == AALOAD) {
      // Whatever is done to the element would be missed.
      distrustOwn(first);
    }
    return new Value.Unknown(words);
  }

  @Override
  public Value ternaryOperation(
      AbstractInsnNode instruction, Value target, Value place, Value value) {
    if (target instanceof Value.Elements array
        && array.maker.equals(in.type)
        && place instanceof Value.Plain index) {
      int narrowing = "BCS".indexOf(array.descriptor.substring(1));
      array.values.set(
          within(array, index),
          narrowing < 0 ? value : arithmetic(I2B + narrowing, List.of(value), 1));
    } else {
      target.distrust();
    }
    escapeUnlessOwn(target, value);
    return Value.Unknown.WORD;
  }

  @Override
  public Value naryOperation(AbstractInsnNode instruction, List<? extends Value> values) {
    if (instruction instanceof MethodInsnNode call) {
      return Objects.requireNonNullElse(in.call(call, values), Value.Unknown.WORD);
    } else if (instruction instanceof MultiANewArrayInsnNode made) {
      return array(made.desc, values);
    }
    InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) instruction;
    return site.bsm.getOwner().equals(DynamicCalls.LAMBDAS)
        ? new Value.Closure(requireNonNull(current), site, List.copyOf(values))
        : Value.unknown(Descriptors.result(site.desc));
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Value value, Value expected) {
    throw new UnsupportedOperationException("The evaluator returns by itself");
  }

  @Override
  public Value merge(Value one, Value other) {
    throw new UnsupportedOperationException("The evaluator takes one way only");
  }

  private Value instanceOf(Value value, String name) {
    ClassFiles classes = in.all.classes;
    if (value instanceof Value.Instance object) {
      return new Value.Plain(
          Expr.of(
              classes.supertypes(object.type).stream().anyMatch(each -> each.name.equals(name))
                  ? 1
                  : 0));
    }
    return value instanceof Value.Closure
            && classes
                .find(name)
                .filter(
                    type -> type.superName != null && !Descriptors.has(type.access, ACC_INTERFACE))
                .isPresent()
        ? Value.blank("Z")
        : Value.Unknown.WORD;
  }

  private Value field(Value holder, Members.Field field) {
    if (holder instanceof Value.Instance object && (field.is(ACC_FINAL) || in.canRead(object))) {
      return object.field(field);
    }
    return Value.unknown(field.node().desc);
  }

  private void escapeUnlessOwn(Value holder, Value value) {
    if (!(holder instanceof Value.Made made && made.trusted && made.maker.equals(in.type))) {
      holder.distrust();
      value.distrust();
    }
  }

  private void distrustOwn(Value value) {
    if (value instanceof Value.Made made && made.maker.equals(in.type)) {
      value.distrust();
    }
  }

  private Value array(String descriptor, List<? extends Value> sizes) {
    if (!(sizes.get(0) instanceof Value.Plain size)
        || size.constant().bits() < 0
        || elements + size.constant().bits() > MOST_ELEMENTS) {
      return Value.Unknown.WORD;
    }
    elements += size.constant().bits();
    String element = descriptor.substring(1);
    return new Value.Elements(
        in.type,
        descriptor,
        Stream.generate(
                () ->
                    sizes.size() > 1
                        ? array(element, sizes.subList(1, sizes.size()))
                        : Value.blank(element))
            .limit(size.constant().bits())
            .toList());
  }

  private static int within(Value.Elements array, Value.Plain index) {
    if (index.constant().bits() < 0 || index.constant().bits() >= array.values.size()) {
      throw new Evaluator.Stuck();
    }
    return (int) index.constant().bits();
  }

  private static Value arithmetic(int opcode, List<Value> operands, int words) {
    return constants(operands)
        .flatMap(numbers -> Constants.fold(Arithmetic.of(opcode, numbers, NOWHERE)))
        .<Value>map(Value.Plain::new)
        .orElse(new Value.Unknown(words));
  }
}
