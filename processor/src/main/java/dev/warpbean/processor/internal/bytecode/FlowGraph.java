package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.JSR;
import static org.objectweb.asm.Opcodes.RET;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.warpbean.processor.internal.ir.Pos;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** The basic blocks of a method, without its exception handlers. */
final class FlowGraph {
  /** It has no instructions, and nothing jumps to it. */
  final BasicBlock entry;

  private final InsnList code;
  private final TreeMap<Integer, BasicBlock> byStart = new TreeMap<>();

  FlowGraph(InsnList code, Pos pos) {
    this.code = code;
    TreeSet<Integer> starts = new TreeSet<>(List.of(0, code.size()));
    for (AbstractInsnNode instruction : code) {
      targets(instruction).forEach(target -> starts.add(code.indexOf(target)));
      if (!targets(instruction).isEmpty() || ends(instruction.getOpcode())) {
        starts.add(code.indexOf(instruction) + 1);
      }
    }
    starts
        .headSet(code.size())
        .forEach(
            start ->
                byStart.put(
                    start, new BasicBlock(start, requireNonNull(starts.higher(start)), pos)));
    byStart.values().forEach(this::link);
    entry = new BasicBlock(0, 0, pos);
    entry.next = List.of(requireNonNull(byStart.get(0)));
    markCold();
  }

  /** Those that can be reached. Only the jump back to a loop's start goes to an earlier one. */
  List<BasicBlock> blocks() {
    List<BasicBlock> order = new ArrayList<>();
    visit(entry, new HashSet<>(), order);
    Collections.reverse(order);
    return order;
  }

  /** Each way in once. */
  static Map<BasicBlock, List<BasicBlock>> predecessors(List<BasicBlock> blocks) {
    Map<BasicBlock, List<BasicBlock>> before = new HashMap<>();
    blocks.forEach(block -> before.put(block, new ArrayList<>()));
    blocks.forEach(
        block ->
            block.next.stream()
                .distinct()
                .forEach(next -> requireNonNull(before.get(next)).add(block)));
    return before;
  }

  /** A switch's come in the order of its keys, and then the default. */
  static List<LabelNode> targets(AbstractInsnNode instruction) {
    if (instruction instanceof TableSwitchInsnNode table) {
      return Stream.concat(table.labels.stream(), Stream.of(table.dflt)).toList();
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      return Stream.concat(lookup.labels.stream(), Stream.of(lookup.dflt)).toList();
    }
    return instruction instanceof JumpInsnNode jump && jump.getOpcode() != JSR
        ? List.of(jump.label)
        : List.of();
  }

  static List<Integer> keys(AbstractInsnNode choice) {
    return choice instanceof TableSwitchInsnNode table
        ? IntStream.range(0, table.labels.size()).mapToObj(i -> table.min + i).toList()
        : ((LookupSwitchInsnNode) choice).keys;
  }

  static boolean returns(int opcode) {
    return opcode >= IRETURN && opcode <= RETURN;
  }

  private static boolean ends(int opcode) {
    return returns(opcode) || opcode == ATHROW || opcode == JSR || opcode == RET;
  }

  private void link(BasicBlock block) {
    AbstractInsnNode last = code.get(block.end - 1);
    List<Integer> starts = new ArrayList<>();
    boolean conditional = last instanceof JumpInsnNode && last.getOpcode() != GOTO;
    if (!ends(last.getOpcode()) && (conditional || targets(last).isEmpty())) {
      starts.add(block.end);
    }
    targets(last).forEach(target -> starts.add(code.indexOf(target)));
    // Only code that cannot be reached runs off the end.
    block.next = starts.stream().map(byStart::get).filter(Objects::nonNull).toList();
  }

  /** Later code is visited first, so that the order stays near that of the source. */
  private static void visit(BasicBlock block, Set<BasicBlock> seen, List<BasicBlock> finished) {
    if (seen.add(block)) {
      block.next.stream()
          .sorted(Comparator.comparing(next -> -next.first))
          .forEach(next -> visit(next, seen, finished));
      finished.add(block);
    }
  }

  private void markCold() {
    List<BasicBlock> blocks = blocks();
    Map<BasicBlock, List<BasicBlock>> before = predecessors(blocks);
    Deque<BasicBlock> returning = new ArrayDeque<>();
    for (BasicBlock block : blocks) {
      block.cold = true;
      if (block.end > 0 && returns(code.get(block.end - 1).getOpcode())) {
        returning.add(block);
      }
    }
    while (!returning.isEmpty()) {
      BasicBlock block = returning.remove();
      if (block.cold) {
        block.cold = false;
        returning.addAll(requireNonNull(before.get(block)));
      }
    }
  }
}
