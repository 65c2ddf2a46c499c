package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.BIPUSH;
import static org.objectweb.asm.Opcodes.DCMPG;
import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.DCONST_0;
import static org.objectweb.asm.Opcodes.DCONST_1;
import static org.objectweb.asm.Opcodes.DNEG;
import static org.objectweb.asm.Opcodes.FCMPL;
import static org.objectweb.asm.Opcodes.FCONST_0;
import static org.objectweb.asm.Opcodes.FCONST_2;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.I2S;
import static org.objectweb.asm.Opcodes.IADD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_5;
import static org.objectweb.asm.Opcodes.ICONST_M1;
import static org.objectweb.asm.Opcodes.INEG;
import static org.objectweb.asm.Opcodes.ISHL;
import static org.objectweb.asm.Opcodes.LCMP;
import static org.objectweb.asm.Opcodes.LCONST_0;
import static org.objectweb.asm.Opcodes.LCONST_1;
import static org.objectweb.asm.Opcodes.LXOR;
import static org.objectweb.asm.Opcodes.SIPUSH;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/**
 * The instructions that compute. On the JVM's stack a boolean, a byte, a char or a short is an int.
 */
final class Arithmetic {
  private static final List<Op.Binary> ON_FOUR_TYPES =
      List.of(
          Op.Binary.ADD,
          Op.Binary.SUBTRACT,
          Op.Binary.MULTIPLY,
          Op.Binary.DIVIDE,
          Op.Binary.REMAINDER);
  private static final List<Op.Binary> ON_TWO_TYPES =
      List.of(
          Op.Binary.SHIFT_LEFT,
          Op.Binary.SHIFT_RIGHT,
          Op.Binary.SHIFT_RIGHT_UNSIGNED,
          Op.Binary.AND,
          Op.Binary.OR,
          Op.Binary.XOR);

  /** What each instruction from {@code i2l} to {@code i2s} gives. */
  private static final String CASTS = "JFDIFDIJDIJFBCS";

  private Arithmetic() {}

  /** Empty unless the instruction pushes a number, a string or null. */
  static Optional<Expr> constant(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode == ACONST_NULL) {
      return Optional.of(Expr.NULL);
    } else if (opcode >= ICONST_M1 && opcode <= ICONST_5) {
      return literal(opcode - ICONST_0);
    } else if (opcode == LCONST_0 || opcode == LCONST_1) {
      return literal((long) opcode - LCONST_0);
    } else if (opcode >= FCONST_0 && opcode <= FCONST_2) {
      return literal((float) opcode - FCONST_0);
    } else if (opcode == DCONST_0 || opcode == DCONST_1) {
      return literal((double) opcode - DCONST_0);
    } else if (opcode == BIPUSH || opcode == SIPUSH) {
      return literal(((IntInsnNode) instruction).operand);
    }
    return instruction instanceof LdcInsnNode load ? literal(load.cst) : Optional.empty();
  }

  /** Of an entry of the constant pool. */
  static Optional<Expr> literal(Object value) {
    return value instanceof String text
        ? Optional.of(Expr.text(text))
        : TypeMapper.unboxed(value.getClass().getName())
            .map(type -> Constants.of(value, type.promoted(), null));
  }

  /** How many it takes; 0 if the instruction is none of those that {@link #of} knows. */
  static int operands(int opcode) {
    if ((opcode >= INEG && opcode <= DNEG) || (opcode >= I2L && opcode <= I2S)) {
      return 1;
    }
    return (opcode >= IADD && opcode <= LXOR) || compares(opcode) ? 2 : 0;
  }

  /** Whether it gives -1, 0 or 1. It then uses its operands twice. */
  static boolean compares(int opcode) {
    return opcode >= LCMP && opcode <= DCMPG;
  }

  static Expr of(int opcode, List<Expr> operands, Pos pos) {
    Expr first = operands.get(0);
    if (compares(opcode)) {
      boolean nanIsLess = opcode == FCMPL || opcode == DCMPL;
      Expr same =
          choice(
              Expr.compare(Op.Binary.EQUAL, first, operands.get(1), pos),
              0,
              Expr.of(nanIsLess ? -1 : 1),
              pos);
      return choice(
          Expr.compare(nanIsLess ? Op.Binary.GREATER : Op.Binary.LESS, first, operands.get(1), pos),
          nanIsLess ? 1 : -1,
          same,
          pos);
    } else if (opcode >= I2L) {
      return widened(
          Expr.convert(
              first, Descriptors.primitive(String.valueOf(CASTS.charAt(opcode - I2L))), pos),
          pos);
    }
    Op op =
        opcode >= ISHL
            ? ON_TWO_TYPES.get((opcode - ISHL) / 2)
            : opcode >= INEG ? Op.Unary.NEGATE : ON_FOUR_TYPES.get((opcode - IADD) / 4);
    return new Expr.Apply(op, operands, first.type(), pos);
  }

  /** As the stack holds it. */
  static Expr widened(Expr value, Pos pos) {
    if (!(value.type() instanceof Type.Primitive type)
        || (type == type.promoted() && type != Type.Primitive.BOOLEAN)) {
      return value;
    } else if (value instanceof Expr.Const constant) {
      return Expr.of((int) constant.bits());
    }
    return type == Type.Primitive.BOOLEAN
        ? choice(value, 1, Expr.of(0), pos)
        : Expr.convert(value, Type.Primitive.INT, pos);
  }

  /**
   * From the stack, as something that is declared with {@code type}. {@link Booleans} tidies up.
   */
  static Expr narrowed(Expr value, Type type, Pos pos) {
    Expr narrow =
        type == Type.Primitive.BOOLEAN
            ? Expr.compare(Op.Binary.NOT_EQUAL, value, Expr.of(0), pos)
            : Expr.convert(value, type, pos);
    return value instanceof Expr.Const
        ? Constants.fold(narrow).<Expr>map(folded -> folded).orElse(narrow)
        : narrow;
  }

  private static Expr choice(Expr condition, int whenTrue, Expr whenFalse, Pos pos) {
    return new Expr.Conditional(condition, Expr.of(whenTrue), whenFalse, Type.Primitive.INT, pos);
  }
}
