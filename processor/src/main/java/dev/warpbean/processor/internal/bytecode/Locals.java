package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.IINC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Turns the JVM's slots into variables. Stores belong to one variable only if a load can see both,
 * so this needs no debug information, and takes only names from it.
 */
final class Locals {
  private final MethodTranslation in;
  private final InsnList code;
  private final Map<BasicBlock, List<BasicBlock>> predecessors;

  /** Joins instructions, by their index, with the starts of blocks. */
  private final Map<Object, Object> joined = new HashMap<>();

  private final Map<BasicBlock, Map<Integer, Integer>> lastStores = new HashMap<>();
  private final Set<Start> followed = new HashSet<>();
  private final Map<Object, Expr.Read> variables = new HashMap<>();
  private final Map<Object, Integer> stores = new HashMap<>();

  /** What a slot holds when a block starts. */
  private record Start(BasicBlock block, int slot) {}

  Locals(MethodTranslation in, FlowGraph graph, Map<Integer, Function.Parameter> parameters) {
    this.in = in;
    this.code = in.method.code().instructions;
    List<BasicBlock> blocks = graph.blocks();
    this.predecessors = FlowGraph.predecessors(blocks);
    List<Start> needed = new ArrayList<>();
    List<Object> definitions = new ArrayList<>();
    blocks.forEach(block -> scan(block, needed, definitions));
    needed.forEach(this::follow);
    parameters.forEach(
        (slot, parameter) -> {
          definitions.add(new Start(graph.entry, slot));
          variables.put(root(new Start(graph.entry, slot)), parameter.read());
        });
    definitions.forEach(definition -> stores.merge(root(definition), 1, Integer::sum));
  }

  /** The variable that the instruction loads, stores or increments. */
  Expr.Read at(int index) {
    return variables.computeIfAbsent(
        root(index),
        absent -> {
          int opcode = code.get(index).getOpcode();
          int kind = opcode == IINC ? 0 : opcode - (isStore(opcode) ? ISTORE : ILOAD);
          Type type =
              kind == ALOAD - ILOAD
                  ? Type.Open.OBJECT
                  : Descriptors.primitive("IJFD".substring(kind, kind + 1));
          Expr.Read variable =
              in.newVariable(name(in.method.code(), slot(code.get(index)), index + 1), type);
          if (stores.getOrDefault(root(index), 0) == 1) {
            in.steady.add(variable.variable());
          }
          return variable;
        });
  }

  boolean isAssigned(Function.Parameter parameter) {
    return variables.entrySet().stream()
        .anyMatch(
            each ->
                each.getValue().equals(parameter.read())
                    && stores.getOrDefault(each.getKey(), 0) > 1);
  }

  static String name(MethodNode method, int slot, int index) {
    return Stream.ofNullable(method.localVariables)
        .flatMap(List::stream)
        .filter(
            local ->
                local.index == slot
                    && local.name != null
                    && !local.name.isEmpty()
                    && covers(method.instructions, local.start, local.end, index))
        .map(local -> local.name.equals("this") ? "self" : local.name)
        .findFirst()
        .orElse("v" + slot);
  }

  /** Whether the range has the instruction. One that is not in the code has none. */
  static boolean covers(InsnList code, LabelNode start, LabelNode end, int index) {
    return start != null
        && end != null
        && code.indexOf(start) <= index
        && index <= code.indexOf(end);
  }

  static boolean isStore(int opcode) {
    return (opcode >= ISTORE && opcode <= ASTORE) || opcode == IINC;
  }

  /** Negative if it uses no variable. */
  static int slot(AbstractInsnNode instruction) {
    return instruction instanceof VarInsnNode access
        ? access.var
        : instruction instanceof IincInsnNode step ? step.var : -1;
  }

  private void scan(BasicBlock block, List<Start> needed, List<Object> definitions) {
    Map<Integer, Integer> last = new HashMap<>();
    lastStores.put(block, last);
    for (int index = block.first; index < block.end; index++) {
      int slot = slot(code.get(index));
      int opcode = code.get(index).getOpcode();
      if (slot >= 0 && (opcode == IINC || !isStore(opcode))) {
        Integer store = last.get(slot);
        join(index, store != null ? store : new Start(block, slot));
        if (store == null) {
          needed.add(new Start(block, slot));
        }
      }
      if (isStore(opcode)) {
        last.put(slot, index);
        definitions.add(index);
      }
    }
  }

  private void follow(Start start) {
    for (BasicBlock before :
        followed.add(start)
            ? requireNonNull(predecessors.get(start.block))
            : List.<BasicBlock>of()) {
      Integer store = requireNonNull(lastStores.get(before)).get(start.slot);
      join(start, store != null ? store : new Start(before, start.slot));
      if (store == null) {
        follow(new Start(before, start.slot));
      }
    }
  }

  private void join(Object one, Object other) {
    if (!root(one).equals(root(other))) {
      joined.put(root(one), root(other));
    }
  }

  private Object root(Object member) {
    Object parent = joined.get(member);
    if (parent == null) {
      return member;
    }
    Object root = root(parent);
    joined.put(member, root);
    return root;
  }
}
