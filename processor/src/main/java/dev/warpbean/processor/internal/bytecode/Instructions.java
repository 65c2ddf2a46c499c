package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ANEWARRAY;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.INSTANCEOF;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.LDC;
import static org.objectweb.asm.Opcodes.LOOKUPSWITCH;
import static org.objectweb.asm.Opcodes.MONITORENTER;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.MULTIANEWARRAY;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.SALOAD;
import static org.objectweb.asm.Opcodes.SASTORE;
import static org.objectweb.asm.Opcodes.SWAP;
import static org.objectweb.asm.Opcodes.TABLESWITCH;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.NewArrays;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Turns the instructions of one block into statements. */
final class Instructions {
  private final MethodTranslation in;
  private final Locals locals;
  private final InsnList code;
  private final BasicBlock block;
  private final OperandStack stack;
  private int index;

  Instructions(MethodTranslation in, Locals locals, BasicBlock block, List<Expr> start) {
    this.in = in;
    this.locals = locals;
    this.code = in.method.code().instructions;
    this.block = block;
    this.stack = new OperandStack(in, block, start);
  }

  /** Gives what it leaves on the stack. */
  List<Expr> translate() {
    for (index = block.first; index < block.end; index++) {
      if (code.get(index).getOpcode() >= 0) {
        block.pos = in.pos(index, block.cold);
        if (!block.cold && in.isInTry(index)) {
          stack.drop(
              MethodTranslation.refused(Problem.TRY.at(block.pos), List.of(), Type.Primitive.VOID));
        }
        translate(code.get(index), block.pos);
      }
    }
    return stack.left();
  }

  private void translate(AbstractInsnNode instruction, Pos pos) {
    int opcode = instruction.getOpcode();
    Optional<Expr> constant = Arithmetic.constant(instruction);
    if (constant.isPresent()) {
      stack.push(constant.get());
    } else if (opcode == JSR || opcode == RET) {
      refuse(Problem.TRY.at(pos), 0, Type.Primitive.VOID);
    } else if (Locals.slot(instruction) >= 0) {
      variable(instruction, pos);
    } else if (opcode >= POP && opcode <= SWAP) {
      stack.shuffle(opcode);
    } else if (Arithmetic.operands(opcode) > 0) {
      arithmetic(opcode, pos);
    } else if (opcode >= IALOAD && opcode <= SALOAD) {
      Type element = element(opcode - IALOAD, stack.peek(1));
      stack.push(new Expr.Apply(Op.Simple.LOAD, stack.pop(2), element, pos));
    } else if (opcode >= IASTORE && opcode <= SASTORE) {
      Expr value = stack.pop(element(opcode - IASTORE, stack.peek(2)));
      List<Expr> place = stack.pop(2);
      stack.push(
          Expr.apply(Op.Simple.STORE, Type.Primitive.VOID, pos, place.get(0), place.get(1), value));
    } else if (instruction instanceof FieldInsnNode access) {
      new FieldAccess(in, stack, access, pos).translate();
    } else if (instruction instanceof MethodInsnNode call) {
      invoke(call, pos);
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      stack.settle();
      stack.push(new DynamicCalls(in, call, stack::emit, pos).of(stack.popArguments(call.desc)));
    } else if (!FlowGraph.targets(instruction).isEmpty()) {
      jump(instruction, pos);
    } else if (FlowGraph.returns(opcode)) {
      stack.emit(new Stmt.Return(opcode == RETURN ? null : stack.pop(in.result()), pos));
    } else {
      other(instruction, pos);
    }
  }

  private void other(AbstractInsnNode instruction, Pos pos) {
    String named = instruction instanceof TypeInsnNode type ? type.desc : "";
    switch (instruction.getOpcode()) {
      case NEW -> stack.push(OperandStack.unfinished(index));
      case NEWARRAY, ANEWARRAY -> newArray(Descriptors.arrayMadeBy(instruction), 1, pos);
      case MULTIANEWARRAY ->
          newArray(
              ((MultiANewArrayInsnNode) instruction).desc,
              ((MultiANewArrayInsnNode) instruction).dims,
              pos);
      case ARRAYLENGTH ->
          stack.push(new Expr.Apply(Op.Simple.LENGTH, stack.pop(1), Type.Primitive.INT, pos));
      case CHECKCAST -> stack.push(cast(stack.pop(), named, pos));
      case INSTANCEOF -> {
        if (named.startsWith("[")) {
          refuse(
              Problem.UNSUPPORTED.at(pos, "A test for an array's class"),
              1,
              Type.Primitive.BOOLEAN);
        } else {
          stack.push(
              new Expr.Apply(
                  new Op.InstanceOf(Descriptors.className(named)),
                  stack.pop(1),
                  Type.Primitive.BOOLEAN,
                  pos));
        }
      }
      case ATHROW -> {
        // A stack trace starts where its exception is made.
        Pos made = stack.peek(0) instanceof Expr.Apply creation ? creation.pos() : pos;
        stack.push(
            new Expr.Apply(Op.HostCall.throwingOperand(), stack.pop(1), Type.Primitive.VOID, made));
      }
      case MONITORENTER, MONITOREXIT -> {
        if (in.locksOnlyItself()) {
          stack.drop(stack.pop());
        } else {
          refuse(Problem.SYNCHRONIZED.at(pos), 1, Type.Primitive.VOID);
        }
      }
      case LDC -> {
        // The device has no Class objects, but it can tell whether two would be the same.
        if (((LdcInsnNode) instruction).cst instanceof org.objectweb.asm.Type type
            && type.getSort() != org.objectweb.asm.Type.METHOD) {
          stack.push(Expr.classNamed(type.getInternalName().replace('/', '.')));
        } else {
          refuse(
              Problem.UNSUPPORTED.at(pos, "A method handle, or a constant that the JVM computes,"),
              0,
              in.onTop(index + 1));
        }
      }
      default -> {} // Only nop is left.
    }
  }

  private void variable(AbstractInsnNode instruction, Pos pos) {
    Expr.Read variable = locals.at(index);
    if (instruction instanceof IincInsnNode step) {
      Expr sum =
          Expr.apply(
              step.incr < 0 ? Op.Binary.SUBTRACT : Op.Binary.ADD,
              Type.Primitive.INT,
              pos,
              Arithmetic.widened(variable, pos),
              Expr.of(Math.abs(step.incr)));
      stack.emit(
          new Stmt.Assign(
              variable.variable(), Arithmetic.narrowed(sum, variable.type(), pos), pos));
    } else if (Locals.isStore(instruction.getOpcode())) {
      in.hints.noteStore(variable.variable(), Locals.slot(instruction), index);
      stack.emit(new Stmt.Assign(variable.variable(), stack.pop(variable.type()), pos));
    } else {
      stack.push(
          variable.type().equals(Type.Open.OBJECT)
              ? new Expr.Read(variable.variable(), in.onTop(index + 1))
              : variable);
    }
  }

  private void arithmetic(int opcode, Pos pos) {
    if (Arithmetic.compares(opcode)) {
      int test = following();
      if (test < block.end && Conditions.comparesWithZero(code.get(test).getOpcode())) {
        index = test;
        block.test =
            Conditions.not(
                Conditions.after(opcode, code.get(test).getOpcode(), stack.pop(2), pos), pos);
        return;
      }
      stack.settle();
    }
    stack.push(Arithmetic.of(opcode, stack.pop(Arithmetic.operands(opcode)), pos));
  }

  /** {@code kind} counts from the instruction for ints. Bytes and booleans share one. */
  private Type element(int kind, Expr array) {
    Type known = array.type() instanceof Type.Array ? array.type().indexed() : Type.Open.OBJECT;
    if (kind == AALOAD - IALOAD) {
      return known instanceof Type.Primitive ? Type.Open.OBJECT : known;
    }
    return known == Type.Primitive.BOOLEAN
        ? known
        : Descriptors.primitive("IJFD?BCS".substring(kind, kind + 1));
  }

  private void newArray(String descriptor, int dimensions, Pos pos) {
    List<Expr> sizes = stack.pop(dimensions);
    Type declared = ClassTypes.declared(descriptor);
    Expr made =
        in.orRefused(
            sizes,
            declared,
            pos,
            () -> {
              if (!(declared instanceof Type.Array array)) {
                throw new UnusableCode(
                    Problem.UNSUPPORTED_TYPE,
                    org.objectweb.asm.Type.getType(descriptor).getClassName());
              } else if (array.rank() == dimensions) {
                return NewArrays.local(
                    Hints.ARRAY, NewArrays.NO_LIMIT, sizes, in.types.exactArray(array), pos);
              } else if (dimensions > 1) {
                throw new UnusableCode(Problem.ROW_ASSIGNMENT);
              }
              // Its rows come later, so it holds them as it would any other objects.
              return NewArrays.local(
                  Hints.ARRAY, NewArrays.NO_LIMIT, sizes, new Type.Array(Type.Open.OBJECT, 1), pos);
            });
    in.hostForms.noteArray(descriptor, pos);
    stack.push(
        made.type().equals(declared)
                || made.type().parts().stream().noneMatch(Type.Open.OBJECT::equals)
            ? made
            : cast(made, descriptor, pos));
  }

  static Expr cast(Expr value, String named, Pos pos) {
    if (value instanceof Expr.Lambda) {
      // It names a further interface of the lambda's, such as Serializable.
      return value;
    }
    Op op =
        named.matches("\\[[L\\[].*")
            ? Op.OnReferences.ERASED_CAST
            : new Op.Downcast(Descriptors.className(named));
    return Expr.apply(op, ClassTypes.declared(Descriptors.of(named)), pos, value);
  }

  private void invoke(MethodInsnNode instruction, Pos pos) {
    int opcode = instruction.getOpcode();
    AbstractInsnNode next = code.get(Math.min(following(), code.size() - 1));
    if (instruction.name.equals("getClass")
        && next.getOpcode() == POP
        && instruction.desc.equals("()Ljava/lang/Class;")) {
      // How javac checked for null before Java 9.
      stack.push(Expr.nonNull(stack.pop(), pos));
      return;
    } else if (opcode != INVOKESTATIC) {
      // Java looks at the receiver only after it has the arguments.
      stack.settle();
    }
    List<Expr> operands = new ArrayList<>(stack.popArguments(instruction.desc));
    Expr receiver = opcode == INVOKESTATIC ? null : stack.popAny();
    boolean creates =
        receiver != null
            && OperandStack.isUnfinished(receiver)
            && instruction.name.equals(MethodRef.CONSTRUCTOR);
    if (receiver != null && !creates) {
      operands.add(
          0, OperandStack.isStream(receiver) ? receiver : OperandStack.plain(receiver, pos));
    }
    Expr value =
        new Invocations(
                in,
                new Invocations.Call(
                    creates ? NEW : opcode,
                    instruction.owner,
                    instruction.name,
                    instruction.desc,
                    operands,
                    pos))
            .translate(
                next.getOpcode() == CHECKCAST
                    ? ClassTypes.declared(Descriptors.of(((TypeInsnNode) next).desc))
                    : Type.Open.OBJECT);
    if (creates) {
      stack.finish(requireNonNull(receiver), value);
    } else {
      stack.push(value);
    }
  }

  private void jump(AbstractInsnNode instruction, Pos pos) {
    int opcode = instruction.getOpcode();
    if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
      block.test = stack.pop();
      block.keys = FlowGraph.keys(instruction);
    } else if (opcode != GOTO) {
      List<Expr> operands = stack.pop(Conditions.operands(opcode));
      if (in.method.owner().name.equals("java/util/Arrays")
          && operands.size() == 2
          && operands.stream().allMatch(operand -> operand.type().isView())) {
        // Arrays have no identity here. Unless both are null, this class asks only to save time.
        Expr bothNull =
            Expr.and(
                Conditions.of(IFNULL, operands.subList(0, 1), pos),
                Conditions.of(IFNULL, operands.subList(1, 2), pos),
                pos);
        block.test = opcode == IF_ACMPEQ ? Conditions.not(bothNull, pos) : bothNull;
      } else {
        block.test = Conditions.not(Conditions.of(opcode, operands, pos), pos);
      }
    }
  }

  private void refuse(Refusal refusal, int operands, Type type) {
    stack.push(MethodTranslation.refused(refusal, stack.pop(operands), type));
  }

  /** The index of the next real instruction. */
  private int following() {
    int next = index + 1;
    while (next < code.size() && code.get(next).getOpcode() < 0) {
      next++;
    }
    return next;
  }
}
