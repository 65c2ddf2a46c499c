package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Finds the small private tables that code only indexes, so that nvcc may fold their elements. */
final class TableReads extends SourceInterpreter {
  private static final int MOST_ELEMENTS = 256;

  private final BytecodeLibrary library;
  private Predicate<AbstractInsnNode> givesTable = instruction -> false;
  private boolean escapes;

  TableReads(BytecodeLibrary library) {
    super(ASM9);
    this.library = library;
  }

  /** Whether reading its elements and its length is all that is ever done with the field. */
  boolean areAll(Members.Field field, Initialisers.Outcome outcome) {
    if (!(field.is(ACC_PRIVATE)
            && outcome.value() instanceof Value.Elements table
            && table.maker.equals(field.owner())
            && table.descriptor.length() == 2
            && table.values.size() <= MOST_ELEMENTS)
        || !isListed(field)) {
      return false;
    }
    givesTable =
        instruction ->
            instruction instanceof FieldInsnNode access
                && access.getOpcode() == GETSTATIC
                && field.node().name.equals(access.name);
    for (ClassNode type : library.members.nestOf(field.owner())) {
      for (MethodNode method : type.methods) {
        if (Arrays.stream(method.instructions.toArray()).anyMatch(givesTable)) {
          follow(new Members.Method(type, method));
        }
      }
    }
    return !escapes;
  }

  /**
   * Straight from its initialiser, whose last store leaves it on the stack, so that nothing else
   * has it.
   */
  private static boolean isListed(Members.Field field) {
    return field.owner().methods.stream()
        .flatMap(method -> Arrays.stream(method.instructions.toArray()))
        .filter(
            instruction ->
                instruction instanceof FieldInsnNode access
                    && access.getOpcode() == PUTSTATIC
                    && field.node().name.equals(access.name))
        .map(AbstractInsnNode::getPrevious)
        .allMatch(
            before ->
                before != null && before.getOpcode() >= IASTORE && before.getOpcode() <= SASTORE);
  }

  private void follow(Members.Method method) {
    Verification.of(method);
    try {
      new Analyzer<>(this).analyze(method.owner().name, method.code());
    } catch (AnalyzerException e) {
      escapes = true;
    }
  }

  private void note(boolean onlyReads, List<? extends SourceValue> operands) {
    escapes |=
        !onlyReads
            && operands.stream().anyMatch(operand -> operand.insns.stream().anyMatch(givesTable));
  }

  @Override
  public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
    return value;
  }

  @Override
  public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
    note(instruction.getOpcode() == ARRAYLENGTH, List.of(value));
    return super.unaryOperation(instruction, value);
  }

  @Override
  public SourceValue binaryOperation(
      AbstractInsnNode instruction, SourceValue first, SourceValue second) {
    note(instruction.getOpcode() <= SALOAD, List.of(first, second));
    return super.binaryOperation(instruction, first, second);
  }

  @Override
  public SourceValue ternaryOperation(
      AbstractInsnNode instruction, SourceValue array, SourceValue index, SourceValue value) {
    note(false, List.of(array, value));
    return super.ternaryOperation(instruction, array, index, value);
  }

  @Override
  public SourceValue naryOperation(
      AbstractInsnNode instruction, List<? extends SourceValue> values) {
    note(false, values);
    return super.naryOperation(instruction, values);
  }
}
