package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Writes a flow graph as nested statements, along its dominator tree, after Norman Ramsey's "Beyond
 * Relooper". A block with one way in stands where that is. Any other comes after a labelled
 * statement that the ways in break out of. What follows a loop stands after it, and not inside.
 */
final class Structure {
  private final List<BasicBlock> blocks;
  private final Map<BasicBlock, List<BasicBlock>> predecessors;
  private final Map<BasicBlock, Integer> order = new HashMap<>();
  private final Map<BasicBlock, BasicBlock> dominators = new HashMap<>();

  /** The blocks of each loop by its header, outer loops first. */
  private final Map<BasicBlock, Set<BasicBlock>> loops = new LinkedHashMap<>();

  /** The blocks that stand after a block's own code, and those that stand after its loop. */
  private final Map<BasicBlock, List<BasicBlock>> afterCode = new HashMap<>();

  private final Map<BasicBlock, List<BasicBlock>> afterLoop = new HashMap<>();
  private final Set<BasicBlock> labelled = new HashSet<>();
  private final Map<BasicBlock, Integer> unrolling = new HashMap<>();

  private Structure(FlowGraph graph) {
    this.blocks = graph.blocks();
    this.predecessors = FlowGraph.predecessors(blocks);
    blocks.forEach(block -> order.put(block, order.size()));
  }

  /** Each list of statements in it ends with a jump, and an {@code if} is always the last. */
  static List<Stmt> of(FlowGraph graph, Hints hints) {
    Structure structure = new Structure(graph);
    structure.blocks.forEach(structure::findDominator);
    structure.blocks.forEach(structure::findLoop);
    structure.blocks.forEach(structure::place);
    Map<Hints.Extent, BasicBlock> extents = new HashMap<>();
    structure.loops.forEach(
        (header, body) ->
            extents.put(
                new Hints.Extent(
                    header.first,
                    body.stream().mapToInt(block -> block.first).min().orElseThrow(),
                    body.stream().mapToInt(block -> block.end).max().orElseThrow()),
                header));
    hints
        .unrolling(extents.keySet())
        .forEach(
            (extent, copies) ->
                structure.unrolling.put(requireNonNull(extents.get(extent)), copies));
    return structure.tree(graph.entry);
  }

  /** Where loops have one entrance each, jumps back change nothing, so one round is enough. */
  private void findDominator(BasicBlock block) {
    waysIn(block).stream()
        .reduce(this::commonDominator)
        .ifPresent(found -> dominators.put(block, found));
  }

  private BasicBlock commonDominator(BasicBlock one, BasicBlock other) {
    BasicBlock left = one;
    BasicBlock right = other;
    while (!left.equals(right)) {
      if (rank(left) > rank(right)) {
        left = requireNonNull(dominators.get(left));
      } else {
        right = requireNonNull(dominators.get(right));
      }
    }
    return left;
  }

  private void findLoop(BasicBlock header) {
    Deque<BasicBlock> pending =
        new ArrayDeque<>(
            before(header).stream().filter(block -> rank(block) >= rank(header)).toList());
    if (pending.stream().anyMatch(latch -> !commonDominator(latch, header).equals(header))) {
      throw new UnusableCode(
          Problem.UNSUPPORTED, "A loop with two entrances, which no Java source has,");
    } else if (!pending.isEmpty()) {
      Set<BasicBlock> body = new HashSet<>(List.of(header));
      while (!pending.isEmpty()) {
        BasicBlock next = pending.remove();
        if (body.add(next)) {
          pending.addAll(before(next));
        }
      }
      loops.put(header, body);
    }
  }

  private void place(BasicBlock block) {
    BasicBlock dominator = dominators.get(block);
    List<BasicBlock> left =
        loops.keySet().stream()
            .filter(header -> body(header).contains(dominator) && !body(header).contains(block))
            .toList();
    if (waysIn(block).size() > 1) {
      labelled.add(block);
      (left.isEmpty() ? afterCode : afterLoop)
          .computeIfAbsent(
              left.isEmpty() ? requireNonNull(dominator) : left.get(0), absent -> new ArrayList<>())
          .add(block);
    } else if (!left.isEmpty() && mainExit(left.get(left.size() - 1)).equals(block)) {
      labelled.add(block);
      afterLoop.computeIfAbsent(left.get(left.size() - 1), absent -> new ArrayList<>()).add(block);
    }
  }

  /** Where the loop's own condition leads, or else the exit that is last in the code. */
  private BasicBlock mainExit(BasicBlock header) {
    Set<BasicBlock> from =
        header.statements.isEmpty() && header.branches() && !body(header).containsAll(header.next)
            ? Set.of(header)
            : body(header);
    return from.stream()
        .flatMap(block -> block.next.stream())
        .filter(next -> !body(header).contains(next))
        .max(Comparator.comparing(next -> next.first))
        .orElseThrow();
  }

  private List<Stmt> tree(BasicBlock block) {
    List<Stmt> own = new ArrayList<>(block.statements);
    own.addAll(exit(block));
    List<Stmt> code = followed(own, afterCode.getOrDefault(block, List.of()));
    if (!loops.containsKey(block)) {
      return code;
    }
    Stmt loop =
        new Stmt.Loop(
            label("loop", block),
            Expr.TRUE,
            true,
            code,
            List.of(),
            unrolling.getOrDefault(block, Stmt.Loop.NO_HINT),
            block.pos);
    return followed(List.of(loop), afterLoop.getOrDefault(block, List.of()));
  }

  private List<Stmt> followed(List<Stmt> first, List<BasicBlock> followers) {
    List<Stmt> code = first;
    for (BasicBlock follower : followers) {
      code = new ArrayList<>(List.of(new Stmt.Block(label("part", follower), code, follower.pos)));
      code.addAll(tree(follower));
    }
    return code;
  }

  private List<Stmt> exit(BasicBlock block) {
    if (block.test == null) {
      return block.next.isEmpty() ? List.of() : way(block, block.next.get(0));
    } else if (block.branches()) {
      return List.of(
          new Stmt.If(
              block.test, way(block, block.next.get(0)), way(block, block.next.get(1)), block.pos));
    }
    BasicBlock otherwise = block.next.get(block.keys.size());
    Map<BasicBlock, List<Expr.Const>> values = new TreeMap<>(Comparator.comparing(this::rank));
    values.put(otherwise, List.of());
    Set<Integer> seen = new HashSet<>();
    for (int i = 0; i < block.keys.size(); i++) {
      if (seen.add(block.keys.get(i)) && !block.next.get(i).equals(otherwise)) {
        values
            .computeIfAbsent(block.next.get(i), absent -> new ArrayList<>())
            .add(Expr.of(block.keys.get(i)));
      }
    }
    List<Stmt.Case> cases = new ArrayList<>();
    values.forEach((target, keys) -> cases.add(new Stmt.Case(keys, way(block, target))));
    return List.of(new Stmt.Switch(label("switch", block), block.test, cases, block.pos));
  }

  private List<Stmt> way(BasicBlock from, BasicBlock to) {
    if (rank(to) <= rank(from)) {
      return List.of(new Stmt.Continue(label("loop", to), from.pos));
    }
    return labelled.contains(to) ? List.of(new Stmt.Break(label("part", to), from.pos)) : tree(to);
  }

  /** A function's labels need differ only from each other. */
  private Var label(String kind, BasicBlock block) {
    return new Var(kind, 3 * rank(block) + List.of("loop", "part", "switch").indexOf(kind));
  }

  private List<BasicBlock> waysIn(BasicBlock block) {
    return before(block).stream().filter(each -> rank(each) < rank(block)).toList();
  }

  private List<BasicBlock> before(BasicBlock block) {
    return requireNonNull(predecessors.get(block));
  }

  private Set<BasicBlock> body(BasicBlock header) {
    return requireNonNull(loops.get(header));
  }

  private int rank(BasicBlock block) {
    return requireNonNull(order.get(block));
  }
}
