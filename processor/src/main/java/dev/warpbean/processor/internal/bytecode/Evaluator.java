package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DSTORE;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ACMPEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPLE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.LSTORE;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Follows the calls and the branches of one class's static initialiser. A call that cannot be
 * followed gives an unknown value. At a branch on one, the initialiser itself goes on where the two
 * ways meet.
 */
final class Evaluator {
  private static final int MOST_STEPS = 2_000_000;
  private static final int MOST_DEPTH = 40;
  private static final Pos NOWHERE = new Pos("", 0);

  final Initialisers all;
  final ClassNode type;
  private final Map<Members.Field, Initialisers.Outcome> statics = new HashMap<>();
  private final Evaluations operations = new Evaluations(this);
  private boolean certain = true;
  private boolean stopped;
  private int steps;
  private int depth;

  /** How many of the running instructions are in a {@code try} that has a {@code catch}. */
  private int guarded;

  private final Set<ClassNode> met = new HashSet<>();

  /** The code cannot be followed any further. */
  @SuppressWarnings("serial") // It never leaves the evaluator.
  static final class Stuck extends RuntimeException {
    Stuck() {
      super(null, null, false, false);
    }
  }

  Evaluator(Initialisers all, ClassNode type) {
    this.all = all;
    this.type = type;
  }

  void run() {
    for (Members.Field field : Members.fieldsOf(type)) {
      if (field.is(ACC_STATIC) && field.node().value != null) {
        Arithmetic.literal(field.node().value)
            .filter(
                value ->
                    value
                            .type()
                            .equals(
                                ((Value.Plain) Value.blank(field.node().desc)).constant().type())
                        || (value.type() instanceof Type.Text
                            && field.node().desc.equals(Descriptors.STRING)))
            .ifPresent(value -> assign(field, new Value.Plain((Expr.Const) value)));
      }
    }
    try {
      all.members
          .select(
              type,
              Initialisers.METHOD,
              method -> method.is(ACC_STATIC) && method.code().desc.equals("()V"))
          .ifPresent(method -> execute(method, List.of()));
    } catch (Stuck | UnusableCode e) {
      stopped = true;
      forgetChanges();
    }
  }

  Initialisers.Outcome outcome(Members.Field field) {
    return statics.getOrDefault(
        field,
        new Initialisers.Outcome(
            stopped ? Value.unknown(field.node().desc) : Value.blank(field.node().desc), certain));
  }

  Value read(Members.Field field) {
    meet(field.owner());
    boolean own = field.owner().equals(type);
    if (!own && !all.members.neverChanges(field)) {
      return Value.unknown(field.node().desc);
    }
    Initialisers.Outcome outcome = own ? outcome(field) : all.of(field);
    if (!outcome.certain() && !(outcome.value() instanceof Value.Made)) {
      return Value.unknown(field.node().desc);
    }
    certain &= outcome.certain();
    return outcome.value();
  }

  void assign(Members.Field field, Value value) {
    if (!field.owner().equals(type)) {
      value.distrust();
      return;
    } else if (value instanceof Value.Instance object && object.home == null) {
      object.home = field;
    }
    statics.put(field, new Initialisers.Outcome(value, certain));
  }

  /** Any code may have changed what another class has made, before this one was initialised. */
  boolean canRead(Value.Made value) {
    return value.trusted
        && (value.maker.equals(type) || ClassPath.isJdk(Descriptors.className(value.maker.name)));
  }

  void doubtUnlessJdk() {
    certain &= ClassPath.isJdk(Descriptors.className(type.name));
  }

  /** Null for a method with no result. */
  @Nullable Value call(MethodInsnNode call, List<? extends Value> arguments) {
    int outer = depth;
    try {
      Optional<Value> builtIn = JdkValues.call(this, call, arguments);
      return builtIn.isPresent() ? builtIn.get() : execute(target(call, arguments), arguments);
    } catch (Stuck | UnusableCode e) {
      if (guarded > 0) {
        // It may throw, and nothing then says which way the code goes on.
        throw new Stuck();
      }
      depth = outer;
      arguments.forEach(Value::distrust);
      boolean ofJdk = ClassPath.isJdk(Descriptors.className(call.owner));
      if (!ofJdk
          || call.owner.startsWith(type.name)
          || arguments.stream().anyMatch(each -> mayCallBack(each, new HashSet<>()))) {
        forgetChanges();
      }
      return Value.unknown(Descriptors.result(call.desc));
    }
  }

  private static boolean mayCallBack(Value value, Set<Value.Made> seen) {
    return value instanceof Value.Closure
        || (value instanceof Value.Instance object
            && !ClassPath.isJdk(Descriptors.className(object.type.name)))
        || (value instanceof Value.Made made
            && seen.add(made)
            && made.parts().stream().anyMatch(part -> mayCallBack(part, seen)));
  }

  /** The first use of a class may run its initialiser, which may come back to this class. */
  private void meet(ClassNode other) {
    if (!other.equals(type)
        && !ClassPath.isJdk(Descriptors.className(other.name))
        && met.add(other)
        && other.methods.stream().anyMatch(method -> Initialisers.METHOD.equals(method.name))
        && other.methods.stream()
            .flatMap(method -> Arrays.stream(method.instructions.toArray()))
            .anyMatch(
                each ->
                    (each instanceof MethodInsnNode call && type.name.equals(call.owner))
                        || (each instanceof FieldInsnNode field
                            && type.name.equals(field.owner)))) {
      forgetAssignable();
    }
  }

  private Members.Method target(MethodInsnNode call, List<? extends Value> arguments) {
    Members.Method named = all.members.method(call.getOpcode(), call.owner, call.name, call.desc);
    if (call.getOpcode() == INVOKESTATIC
        || call.getOpcode() == INVOKESPECIAL
        || named.is(ACC_PRIVATE)) {
      return named;
    } else if (arguments.get(0) instanceof Value.Instance object) {
      return all.members.method(INVOKEVIRTUAL, object.type.name, call.name, call.desc);
    } else if (arguments.get(0) instanceof Value.Closure
        && !named.is(ACC_ABSTRACT)
        && Descriptors.result(call.desc).startsWith("Ljava/util/")) {
      // One of the JDK's combinators.
      return named;
    }
    throw new Stuck();
  }

  private @Nullable Value execute(Members.Method method, List<? extends Value> arguments) {
    if (method.is(ACC_NATIVE | ACC_ABSTRACT) || ++depth > MOST_DEPTH) {
      throw new Stuck();
    }
    all.verify(method);
    meet(method.owner());
    Frame<Value> frame = new Frame<>(method.code().maxLocals, method.code().maxStack);
    int slot = 0;
    for (Value argument : arguments) {
      frame.setLocal(slot, argument);
      slot += argument.getSize();
    }
    AbstractInsnNode next = method.code().instructions.getFirst();
    while (!FlowGraph.returns(next.getOpcode())) {
      next = next.getOpcode() < 0 ? next.getNext() : step(method, next, frame);
    }
    depth--;
    return next.getOpcode() == RETURN ? null : frame.pop();
  }

  private AbstractInsnNode step(
      Members.Method method, AbstractInsnNode instruction, Frame<Value> frame) {
    int opcode = instruction.getOpcode();
    List<LabelNode> targets = FlowGraph.targets(instruction);
    if (++steps > MOST_STEPS || opcode == ATHROW || opcode == JSR || opcode == RET) {
      throw new Stuck();
    } else if (opcode == GOTO) {
      return targets.get(0);
    } else if (instruction instanceof JumpInsnNode jump) {
      return jumps(opcode, frame)
          .map(taken -> taken ? jump.label : jump.getNext())
          .orElseGet(() -> skip(method, jump, frame));
    } else if (!targets.isEmpty()) {
      if (!(frame.pop() instanceof Value.Plain key)) {
        return skip(method, instruction, frame);
      }
      int index = FlowGraph.keys(instruction).indexOf((int) key.constant().bits());
      return targets.get(index < 0 ? targets.size() - 1 : index);
    }

    operate(method, instruction, frame);
    return instruction.getNext();
  }

  private void operate(Members.Method method, AbstractInsnNode instruction, Frame<Value> frame) {
    InsnList code = method.code().instructions;
    int outer = guarded;
    for (TryCatchBlockNode block : method.code().tryCatchBlocks) {
      if (block.type != null
          && Locals.covers(code, block.start, block.end, code.indexOf(instruction))) {
        guarded++;
      }
    }
    try {
      operations.current = method;
      frame.execute(instruction, operations);
      // What works on an unknown value may throw, and so may a cast.
      if (guarded > 0
          && (instruction.getOpcode() == CHECKCAST
              || (frame.getStackSize() > 0
                  && frame.getStack(frame.getStackSize() - 1) instanceof Value.Unknown))) {
        throw new Stuck();
      }
    } catch (AnalyzerException e) {
      throw new Stuck();
    } finally {
      guarded = outer;
    }
  }

  private static Optional<Boolean> jumps(int opcode, Frame<Value> frame) {
    List<Value> operands = new ArrayList<>();
    while (operands.size() < Conditions.operands(opcode)) {
      operands.add(0, frame.pop());
    }
    if (opcode <= IF_ICMPLE) {
      return Evaluations.constants(operands)
          .flatMap(numbers -> Constants.integer(Conditions.of(opcode, numbers, NOWHERE)))
          .map(bit -> bit != 0);
    }
    operands.add(new Value.Plain(Expr.NULL));
    Value one = operands.get(0);
    Value other = operands.get(1);
    boolean known =
        !(one instanceof Value.Unknown || other instanceof Value.Unknown)
            && (one instanceof Value.Made
                || other instanceof Value.Made
                || other.equals(new Value.Plain(Expr.NULL)));
    return Optional.of(one.equals(other) == (opcode == IF_ACMPEQ || opcode == IFNULL))
        .filter(unused -> known);
  }

  /** Forgets all that the code around a branch may change, and gives the instruction after it. */
  private AbstractInsnNode skip(
      Members.Method method, AbstractInsnNode branch, Frame<Value> frame) {
    if (depth > 1) {
      throw new Stuck();
    }
    InsnList code = method.code().instructions;
    Frame<BasicValue>[] types = Verification.of(method);
    int end = code.indexOf(branch) + 1;
    int kept = frame.getStackSize();
    BitSet seen = new BitSet();
    for (int first = end - 1, i = first; i < end; i = seen.nextClearBit(first)) {
      seen.set(i);
      for (LabelNode target : FlowGraph.targets(code.get(i))) {
        first = Math.min(first, code.indexOf(target));
        end = Math.max(end, code.indexOf(target));
      }
      kept = types[i] == null ? kept : Math.min(kept, types[i].getStackSize());
      forget(code.get(i), frame);
    }
    if (end >= code.size() || types[end] == null) {
      throw new Stuck();
    }
    forgetChanges();
    IntStream.range(0, frame.getLocals())
        .mapToObj(frame::getLocal)
        .filter(Objects::nonNull)
        .forEach(Value::distrust);
    List<Value> stack =
        IntStream.range(0, Math.min(kept, types[end].getStackSize()))
            .mapToObj(frame::getStack)
            .toList();
    frame.clearStack();
    for (int i = 0; i < types[end].getStackSize(); i++) {
      frame.push(
          i < stack.size() ? stack.get(i) : new Value.Unknown(types[end].getStack(i).getSize()));
    }
    return code.get(end);
  }

  private void forget(AbstractInsnNode instruction, Frame<Value> frame) {
    int opcode = instruction.getOpcode();
    if (FlowGraph.returns(opcode)) {
      throw new Stuck();
    } else if (Locals.isStore(opcode) && Locals.slot(instruction) < frame.getLocals()) {
      frame.setLocal(
          Locals.slot(instruction),
          new Value.Unknown(opcode == LSTORE || opcode == DSTORE ? 2 : 1));
    } else if (opcode == PUTSTATIC && instruction instanceof FieldInsnNode access) {
      assign(all.members.field(access), Value.unknown(access.desc));
    }
  }

  private void forgetChanges() {
    statics.values().forEach(outcome -> outcome.value().distrust());
    forgetAssignable();
  }

  private void forgetAssignable() {
    Members.fieldsOf(type).stream()
        .filter(field -> field.is(ACC_STATIC) && !field.is(ACC_FINAL))
        .forEach(field -> assign(field, Value.unknown(field.node().desc)));
  }
}
