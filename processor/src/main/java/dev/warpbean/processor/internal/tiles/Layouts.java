package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.TileOperation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * Chooses the number of workers, and an {@link Arrangement} for each tile. These are only guesses
 * at what is fastest: wherever a step needs another, {@link StepCode} rearranges the tile.
 */
final class Layouts {
  private static final int WORKERS_IN_A_GROUP = 128;
  private static final int LEAST_WORKERS = 32;
  private static final int MOST_WORKERS = 1024;

  /** With so many loads under way in each thread, a multiprocessor keeps its memory busy. */
  private static final int WORDS_IN_A_THREAD = 32;

  private static final int WIDEST_ACCESS = 16;
  private static final int REGISTERS_IN_A_BLOCK = 1 << 16;
  private static final int MOST_REGISTERS_FOR_A_TILE = 128;

  final int workers;

  /** The loads that go straight to shared memory. */
  final List<Step> sites = new ArrayList<>();

  private final TileFlow flow;

  Layouts(TileFlow flow) {
    this.flow = flow;
    List<Step> products = flow.steps.stream().filter(step -> step.operation().isProduct()).toList();
    this.workers = products.isEmpty() ? workersForLargestTile() : workersFor(products);
    // Those in loops gain most.
    flow.steps.stream()
        .sorted(Comparator.comparing(step -> !step.repeats))
        .forEach(this::stageIfOnlyFactor);
    for (Step product : products) {
      TileValue sum = product.result();
      sum.arrangement = Spread.ofSum(sum.rows, sum.columns, workers);
      product.operand(2).arrangement = sum.arrangement;
    }
    spreadOut();
    for (Step product : products) {
      TileValue left = product.operand(0);
      if (Builtins.isNarrowFloat(product.element(0))) {
        choose(left, Spread.ofLeftFactor(left.rows, left.columns, workers));
      }
    }
    flow.tiles().stream()
        .sorted(Comparator.comparing(TileValue::size).reversed())
        .forEach(
            tile -> choose(tile, Spread.inRuns(tile.rows, tile.columns, widestRun(tile), workers)));
  }

  private int workersForLargestTile() {
    long largest =
        flow.steps.stream()
            .filter(Step::givesTile)
            .mapToLong(step -> step.result().size() * Long.highestOneBit(wordsInElement(step)))
            .max()
            .orElse(0);
    return (int) Math.max(LEAST_WORKERS, Math.min(MOST_WORKERS, largest / WORDS_IN_A_THREAD));
  }

  private static long wordsInElement(Step step) {
    return Layout.roundUp(Layout.of(step.apply.type().parts().get(0)).bytes(), Integer.BYTES)
        / Integer.BYTES;
  }

  private static int workersFor(List<Step> products) {
    return products.stream().anyMatch(product -> product.result().rows > Spread.ROWS_OF_A_GROUP)
        ? 2 * WORKERS_IN_A_GROUP
        : WORKERS_IN_A_GROUP;
  }

  /** Refuses the first tile that would leave no registers for anything else. */
  void requireRoom(BiConsumer<Refusal, MethodRef> report) {
    int most = Math.min(MOST_REGISTERS_FOR_A_TILE, REGISTERS_IN_A_BLOCK / workers / 2);
    for (Step step : flow.steps) {
      if (step.givesTile() && step.result().arrangement() instanceof Spread spread) {
        long registers = spread.elementsInThread() * wordsInElement(step);
        if (registers > most) {
          report.accept(
              Problem.TILES_TOO_LARGE.at(
                  step.apply.pos(),
                  "This tile of "
                      + step.result().shape()
                      + " would take "
                      + registers
                      + " registers in each of "
                      + workers
                      + " threads, and at most "
                      + most
                      + " are free",
                  "Use smaller tiles, and more blocks or a loop."),
              step.activation.function.ref());
          return;
        }
      }
    }
  }

  private void stageIfOnlyFactor(Step load) {
    if (load.operation() == TileOperation.LOAD
        && sites.size() < TilePlan.MOST_SITES
        && isOnlyFactor(load.result(), false)) {
      sites.add(load);
      stage(
          load.result(), new Arrangement.Shared(load.result().rows, load.result().columns, false));
    }
  }

  /** Its slot is used again when its load next runs, so no variable may keep it until then. */
  private static boolean isOnlyFactor(TileValue tile, boolean byColumns) {
    List<Step> uses =
        tile.uses.stream()
            .filter(use -> use.givesTile() || use.operation() == TileOperation.STORE)
            .toList();
    return tile.sources.size() == 1
        && !tile.isReassigned
        && !uses.isEmpty()
        && uses.stream()
            .allMatch(
                use ->
                    use.op().operation() == TileOperation.TRANSPOSE
                        ? isOnlyFactor(use.result(), !byColumns)
                        : use.operation().isProduct()
                            && !use.operand(2).equals(tile)
                            && (use.takesEitherWay()
                                || !use.operand(byColumns ? 0 : 1).equals(tile)));
  }

  private static void stage(TileValue tile, Arrangement shared) {
    tile.arrangement = shared;
    tile.uses.stream()
        .filter(use -> use.operation() == TileOperation.TRANSPOSE)
        .forEach(use -> stage(use.result(), shared.transposed()));
  }

  /** Enough for the widest access to the narrowest array that tiles of its shape meet. */
  private int widestRun(TileValue tile) {
    return flow.steps.stream()
        .filter(
            step ->
                step.operation() == TileOperation.LOAD || step.operation() == TileOperation.STORE)
        .filter(step -> step.op().rows() == tile.rows && step.op().columns() == tile.columns)
        .mapToInt(step -> WIDEST_ACCESS / (int) Layout.of(step.element(0)).bytes())
        .reduce(WIDEST_ACCESS / Integer.BYTES, Math::max);
  }

  private void choose(TileValue tile, Spread spread) {
    if (tile.arrangement == null) {
      tile.arrangement = spread;
      spreadOut();
    }
  }

  /** Gives the tiles next to those that are settled the layouts that need no rearranging. */
  private void spreadOut() {
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Step step : flow.steps) {
        if (step.givesTile() && !step.operation().isProduct()) {
          for (int operand : step.tileOperands()) {
            changed |= follows(step, step.operand(operand), step.result());
            changed |= follows(step, step.result(), step.operand(operand));
          }
        }
      }
    }
  }

  private boolean follows(Step step, TileValue tile, TileValue settled) {
    if (tile.arrangement != null || !(settled.arrangement instanceof Spread spread)) {
      return false;
    } else if (step.operation() == TileOperation.TRANSPOSE) {
      // A matrix is better rearranged, or its loads or its stores would go down the columns.
      tile.arrangement = tile.isVector() ? spread.transposed() : null;
    } else if (tile.rows <= settled.rows && tile.columns <= settled.columns) {
      tile.arrangement = spread.narrowedTo(tile);
    }
    return tile.arrangement != null;
  }
}
