package dev.warpbean.processor.internal.bytecode;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.NewArrays;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Rewriter;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Annotated;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What a variable passes on to the code around it: its name, {@code MaxLength} and {@code Unroll}.
 */
final class Hints extends Rewriter {
  /** The name of an array that is made for no variable. */
  static final String ARRAY = "array";

  private final MethodNode method;
  private final Map<Var, Integer> limits = new HashMap<>();
  private final IdentityHashMap<Pos, Integer> limitsOfFields = new IdentityHashMap<>();
  private String name = ARRAY;
  private int limit = NewArrays.NO_LIMIT;

  /** The instructions of a loop, by their indices. */
  record Extent(int header, int first, int end) {}

  /** Where an annotated variable is in scope. */
  private record Range(int slot, int first, int end, int value) {}

  Hints(MethodNode method) {
    this.method = method;
  }

  void noteStore(Var variable, int slot, int index) {
    ranges(Annotated.MAX_LENGTH).stream()
        .filter(range -> range.slot == slot && range.first <= index + 1 && index < range.end)
        .forEach(range -> limits.put(variable, range.value));
  }

  void noteStore(Members.Field field, Pos pos) {
    ClassFiles.annotations(field.node().invisibleAnnotations, Annotated.MAX_LENGTH)
        .forEach(annotation -> limitsOfFields.put(pos, ClassFiles.valueOf(annotation)));
  }

  /**
   * A counter's scope holds its loop. That of an element in {@code for (int x : xs)} is inside it.
   */
  Map<Extent, Integer> unrolling(Collection<Extent> loops) {
    Map<Extent, Integer> copies = new HashMap<>();
    Comparator<Extent> bySize = Comparator.comparing(loop -> loop.end - loop.first);
    for (Range range : ranges(Annotated.UNROLL)) {
      boolean counts =
          IntStream.range(range.first, range.end)
              .mapToObj(method.instructions::get)
              .anyMatch(
                  each -> Locals.isStore(each.getOpcode()) && Locals.slot(each) == range.slot);
      (counts
              ? loops.stream()
                  .filter(loop -> range.first <= loop.header && loop.header < range.end)
                  .max(bySize)
              : loops.stream()
                  .filter(loop -> loop.first < range.first && range.first <= loop.end)
                  .min(bySize))
          .ifPresent(loop -> copies.put(loop, range.value));
    }
    return copies;
  }

  @Override
  public Stmt stmt(Stmt stmt) {
    name =
        stmt instanceof Stmt.Assign assign
                && !assign.variable().name().equals(MethodTranslation.TEMPORARY)
            ? assign.variable().name()
            : ARRAY;
    limit =
        stmt instanceof Stmt.Assign assign
            ? limits.getOrDefault(assign.variable(), NewArrays.NO_LIMIT)
            : NewArrays.NO_LIMIT;
    return super.stmt(stmt);
  }

  @Override
  public Expr expr(Expr given) {
    if (given instanceof Expr.Apply store && store.op() instanceof Op.SetMember field) {
      name = field.name();
      limit = limitsOfFields.getOrDefault(store.pos(), NewArrays.NO_LIMIT);
    }
    Expr expr = super.expr(given);
    return expr instanceof Expr.Apply apply ? apply.withOp(marked(apply.op())) : expr;
  }

  private Op marked(Op op) {
    if (op instanceof Op.LocalArray array) {
      return new Op.LocalArray(name, array.sizes());
    } else if (op instanceof Op.SharedArray array) {
      return new Op.SharedArray(name, array.site(), array.sizes());
    } else if (op instanceof Op.SizedArray array) {
      return new Op.SizedArray(name, array.site(), array.site().isEmpty() ? limit : array.most());
    }
    return op instanceof Op.Clone ? new Op.Clone(name, limit) : op;
  }

  private List<Range> ranges(String annotation) {
    List<Range> ranges = new ArrayList<>();
    for (LocalVariableAnnotationNode each :
        ClassFiles.annotations(method.invisibleLocalVariableAnnotations, annotation)) {
      for (int i = 0; i < each.index.size(); i++) {
        int first = method.instructions.indexOf(each.start.get(i));
        ranges.add(
            new Range(
                each.index.get(i),
                Math.max(0, first),
                method.instructions.indexOf(each.end.get(i)),
                ClassFiles.valueOf(each)));
      }
    }
    return ranges;
  }
}
