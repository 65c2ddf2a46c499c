package dev.warpbean.runtime.internal.jvm;

import static dev.warpbean.runtime.internal.data.Sizes.toCover;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.IDENTITY;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.INCLUSIVE;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.INNER;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.LAST;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.LENGTH;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RESULT;
import static dev.warpbean.runtime.internal.manifest.PatternParameter.RUN;

import dev.warpbean.internal.Lane;
import dev.warpbean.runtime.internal.backend.ArrayView;
import dev.warpbean.runtime.internal.backend.Geometry;
import dev.warpbean.runtime.internal.data.Shape;
import dev.warpbean.runtime.internal.manifest.KernelSpec;
import dev.warpbean.runtime.internal.manifest.PatternParameter;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.OptionalLong;

/**
 * Maps, reductions and scans on the JVM, with the arguments and the results of their GPU kernels.
 */
final class JvmPatterns {
  private static final int MAP_TILE = 4096;
  private static final int SCAN_TILE = 4096;
  private static final int SHORT_RUNS_PER_PART = 256;

  private JvmPatterns() {}

  @FunctionalInterface
  interface Part {
    void run(long index) throws Throwable;
  }

  /** Independent parts, which run as the blocks of a grid. */
  record Parts(long count, Part part) {
    GridRun asGrid(Carriers carriers, OptionalLong seed) {
      Geometry shape = new Geometry();
      shape.setGrid((int) count, 1, 1);
      shape.setBlock(1, 1, 1);
      return new GridRun(
          shape,
          Body.original(threads -> part.run(Lane.current().blockX), null),
          carriers,
          seed,
          null);
    }
  }

  /** Whether a span is read or written here, and not given to the user's method. */
  static boolean takesView(JvmKernel kernel, int parameter) {
    KernelSpec.Role role = kernel.spec().role();
    return switch (role) {
      case KERNEL, TEAM, TILES, HAND_WRITTEN -> false;
      case MAP -> parameter == role.indexOf(RESULT);
      case REDUCE, REDUCE_STRIDED, REDUCE_COLUMNS, REDUCE_ROWS, GROUP_TABLES ->
          parameter < role.firstInput() || kernel.spec().reducesWithoutMap(kernel.index());
      case SCAN, GROUP_TOTALS, GROUP_SORT -> true;
    };
  }

  static Object value(JvmKernel kernel, Object[] values, PatternParameter parameter) {
    return values[kernel.spec().role().indexOf(parameter)];
  }

  static Parts map(JvmKernel kernel, Object[] values) {
    ArrayView result = (ArrayView) value(kernel, values, RESULT);
    return new Parts(
        toCover(result.length(), MAP_TILE),
        tile -> {
          int count = (int) Math.min(MAP_TILE, result.length() - tile * MAP_TILE);
          Object buffer = result.type().newArray(Shape.of(count));
          new ElementReader(kernel, values, buffer, count).read(tile * MAP_TILE, 1, count);
          JvmMemory.rowsOf(result).copyIn(buffer, 0, result.offset() + tile * MAP_TILE, count);
        });
  }

  static Parts reduce(JvmKernel kernel, Object[] values) {
    ArrayView result = (ArrayView) value(kernel, values, RESULT);
    Object identity = value(kernel, values, IDENTITY);
    long length = (Long) value(kernel, values, LENGTH);
    long inner = (Long) value(kernel, values, INNER);
    boolean last = (Boolean) value(kernel, values, LAST);
    int tile =
        kernel.spec().role().takesRun()
            ? ((Long) value(kernel, values, RUN)).intValue()
            : kernel.spec().tile();
    long runs = Math.max(1, toCover(length, tile));
    int each = kernel.spec().role() == KernelSpec.Role.REDUCE ? 1 : SHORT_RUNS_PER_PART;
    ReductionTree tree = new ReductionTree(kernel, result.type());
    return new Parts(
        toCover(result.length(), each),
        part -> {
          int capacity = (int) Math.max(1, Math.min(tile, length));
          Object buffer = result.type().newArray(Shape.of(capacity));
          ElementReader reader = new ElementReader(kernel, values, buffer, capacity);
          for (long at = part * each; at < Math.min(result.length(), (part + 1) * each); at++) {
            long start = at / inner % runs * tile;
            int count = (int) Math.min(tile, length - start);
            Object total = identity;
            if (count > 0) {
              reader.read((at / inner / runs * length + start) * inner + at % inner, inner, count);
              total =
                  last
                      ? tree.combine(identity, tree.total(buffer, count))
                      : tree.total(buffer, count);
            }
            Array.set(buffer, 0, total);
            JvmMemory.rowsOf(result).copyIn(buffer, 0, result.offset() + at, 1);
          }
        });
  }

  static Parts scan(JvmKernel kernel, Object[] values) {
    ArrayView result = (ArrayView) value(kernel, values, RESULT);
    return new Parts(
        1,
        only ->
            scan(
                new ReductionTree(kernel, result.type()),
                (ArrayView) values[kernel.spec().role().firstInput()],
                result,
                value(kernel, values, IDENTITY),
                (Boolean) value(kernel, values, INCLUSIVE)));
  }

  /** A run of whole tiles that is a subtree, and all that comes before the tile after it. */
  private record Subtree(Object total, Object carryAfter) {}

  private static void scan(
      ReductionTree tree, ArrayView source, ArrayView result, Object identity, boolean inclusive)
      throws Throwable {
    int tile = (int) Math.min(SCAN_TILE, source.length());
    int originals = tile + 1;
    Object buffer = result.type().newArray(Shape.of(originals + tile));
    Deque<Subtree> subtrees = new ArrayDeque<>();
    for (long start = 0; start < source.length(); start += tile) {
      int count = (int) Math.min(tile, source.length() - start);
      Array.set(buffer, 0, subtrees.isEmpty() ? identity : subtrees.element().carryAfter);
      JvmMemory.rowsOf(source).copyOut(source.offset() + start, count, buffer, 1);
      System.arraycopy(buffer, 1, buffer, originals, count);
      tree.prefixes(buffer, count);
      if (inclusive) {
        tree.pairwise(buffer, count, originals);
      }
      JvmMemory.rowsOf(result)
          .copyIn(buffer, inclusive ? originals : 0, result.offset() + start, count);
      if (start + tile < source.length()) {
        Object total = Array.get(buffer, tile);
        for (long earlier = start / tile; earlier % 2 == 1; earlier /= 2) {
          total = tree.combine(subtrees.pop().total, total);
        }
        subtrees.push(
            new Subtree(
                total,
                tree.combine(
                    subtrees.isEmpty() ? identity : subtrees.element().carryAfter, total)));
      }
    }
  }
}
