package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.DCMPL;
import static org.objectweb.asm.Opcodes.FCMPL;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFLE;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPLE;
import static org.objectweb.asm.Opcodes.LCMP;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;

/** The tests of conditional jumps, and their opposites. */
final class Conditions {
  /** In the order of the opcodes, where each second one is the opposite of the one before. */
  private static final List<Op.Binary> RELATIONS =
      List.of(
          Op.Binary.EQUAL,
          Op.Binary.NOT_EQUAL,
          Op.Binary.LESS,
          Op.Binary.GREATER_OR_EQUAL,
          Op.Binary.GREATER,
          Op.Binary.LESS_OR_EQUAL);

  private Conditions() {}

  /** Of a conditional jump. */
  static int operands(int opcode) {
    return opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE ? 2 : 1;
  }

  static boolean comparesWithZero(int opcode) {
    return opcode >= IFEQ && opcode <= IFLE;
  }

  /** When the instruction jumps. */
  static Expr of(int opcode, List<Expr> operands, Pos pos) {
    Expr first = operands.get(0);
    if (opcode <= IF_ICMPLE) {
      return Expr.compare(
          relation(opcode), first, operands.size() == 2 ? operands.get(1) : Expr.of(0), pos);
    }
    Expr same =
        Expr.apply(
            Op.OnReferences.SAME,
            Type.Primitive.BOOLEAN,
            pos,
            first,
            operands.size() == 2 ? operands.get(1) : Expr.NULL);
    return opcode == IF_ACMPEQ || opcode == IFNULL ? same : not(same, pos);
  }

  /**
   * The same, for a jump that tests the result of {@code comparison} on longs, floats or doubles.
   */
  static Expr after(int comparison, int opcode, List<Expr> operands, Pos pos) {
    Op.Binary relation = relation(opcode);
    boolean takenByNan =
        comparison != LCMP
            && relation != Op.Binary.NOT_EQUAL
            && Constants.integer(
                        of(
                            opcode,
                            List.of(Expr.of(comparison == FCMPL || comparison == DCMPL ? -1 : 1)),
                            pos))
                    .orElseThrow()
                != 0;
    Expr test =
        Expr.compare(
            takenByNan ? opposite(relation) : relation, operands.get(0), operands.get(1), pos);
    return takenByNan ? Expr.not(test, pos) : test;
  }

  static Expr not(Expr condition, Pos pos) {
    if (condition instanceof Expr.Const constant) {
      return constant.bits() == 0 ? Expr.TRUE : Expr.FALSE;
    } else if (condition instanceof Expr.Conditional choice) {
      return choose(
          choice.condition(),
          not(choice.whenTrue(), pos),
          not(choice.whenFalse(), pos),
          choice.pos());
    } else if (condition instanceof Expr.Apply test && test.op() == Op.Unary.NOT) {
      return test.operand(0);
    } else if (condition instanceof Expr.Apply test
        && test.op() instanceof Op.Binary relation
        && relation.isComparison()
        && (RELATIONS.indexOf(relation) < 2
            || !((Type.Primitive) test.operand(0).type()).isFloating())) {
      return test.withOp(opposite(relation));
    }
    return Expr.not(condition, pos);
  }

  /** A choice between truths, as {@code &&} or {@code ||} where it is one. */
  static Expr choose(Expr condition, Expr whenTrue, Expr whenFalse, Pos pos) {
    if (whenTrue.equals(Expr.TRUE) && whenFalse.equals(Expr.FALSE)) {
      return condition;
    } else if (!whenTrue.equals(whenFalse)
        && (whenTrue.equals(Expr.FALSE) || whenFalse.equals(Expr.TRUE))) {
      return choose(not(condition, pos), whenFalse, whenTrue, pos);
    }
    return new Expr.Conditional(condition, whenTrue, whenFalse, Type.Primitive.BOOLEAN, pos);
  }

  private static Op.Binary relation(int opcode) {
    return RELATIONS.get((opcode - IFEQ) % RELATIONS.size());
  }

  private static Op.Binary opposite(Op.Binary relation) {
    return RELATIONS.get(RELATIONS.indexOf(relation) ^ 1);
  }
}
