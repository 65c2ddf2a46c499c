package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How a tile is spread over the workers' registers. Each list says for each bit of an index, from
 * the lowest, which bit of the thread's number it is, or that each thread has both halves.
 */
record Spread(List<Integer> rows, List<Integer> columns) implements Arrangement {
  static final Spread SINGLE = new Spread(List.of(), List.of());

  /** With fewer rows, a product cannot be Hopper's own instruction. */
  static final int ROWS_OF_A_GROUP = 64;

  private static final int HELD = -1;
  private static final int LANE_BITS = 5;

  /** As the tensor cores have a product's sum. Warps that have no rows share the columns out. */
  static Spread ofSum(int rows, int columns, int workers) {
    Spread whole = ofLeftFactor(rows, columns, workers);
    List<Integer> across = new ArrayList<>(whole.columns);
    int place = across.size() - 1;
    for (int bit = log(workers) - 1;
        rows < ROWS_OF_A_GROUP && place >= 4 && !whole.rows.contains(bit);
        bit--) {
      across.set(place--, bit);
    }
    return new Spread(whole.rows, across);
  }

  /** As they take a factor of 16 bits from registers. */
  static Spread ofLeftFactor(int rows, int columns, int workers) {
    List<Integer> down = new ArrayList<>(List.of(2, 3, 4, HELD));
    IntStream.range(LANE_BITS, log(workers)).forEach(down::add);
    return new Spread(filled(down, rows), filled(List.of(HELD, 0, 1), columns));
  }

  /**
   * For loads and stores, with up to {@code run} neighbours in each thread. Lanes go along a row,
   * and warps go to other rows where they can, so that a row is reduced with no barrier.
   */
  static Spread inRuns(int rows, int columns, int run, int workers) {
    int held = Math.min(log(Math.min(run, columns)), log(Math.max(1, rows * columns / workers)));
    List<Integer> across = new ArrayList<>(Collections.nCopies(held, HELD));
    List<Integer> down = new ArrayList<>();
    for (int bit = 0; bit < log(workers); bit++) {
      boolean fitsAcross = across.size() < log(columns);
      boolean fitsDown = down.size() < log(rows);
      (fitsAcross && (bit < LANE_BITS || !fitsDown) ? across : down).add(bit);
    }
    return new Spread(filled(down, rows), filled(across, columns));
  }

  private static List<Integer> filled(List<Integer> lowest, int size) {
    return IntStream.range(0, log(size))
        .mapToObj(place -> place < lowest.size() ? lowest.get(place) : HELD)
        .toList();
  }

  private static int log(int size) {
    return Integer.numberOfTrailingZeros(size);
  }

  /** For a tile whose sizes are each this one's, or 1. */
  Spread narrowedTo(TileValue tile) {
    return new Spread(tile.rows == 1 ? List.of() : rows, tile.columns == 1 ? List.of() : columns);
  }

  @Override
  public Spread transposed() {
    return new Spread(columns, rows);
  }

  int elementsInThread() {
    return 1 << (Collections.frequency(rows, HELD) + Collections.frequency(columns, HELD));
  }

  /** What {@code wb::arranged} needs of the scratch memory. */
  long bytesToRearrange(Type element) {
    long bytes = Layout.of(element).bytes();
    return ((bytes << columns.size()) + Math.max(bytes, Integer.BYTES)) << rows.size();
  }

  /** How many values a thread passes to other warps in {@code wb::reduced_rows}. */
  int exchangedInRowReduction() {
    // Bit 0 comes first, and then the others from the highest.
    int live = elementsInThread();
    for (int step = 0; step < columns.size(); step++) {
      int bit = columns.get(step == 0 ? 0 : columns.size() - step);
      if (bit >= LANE_BITS) {
        return live;
      }
      live /= bit == HELD ? 2 : 1;
    }
    return 0;
  }

  @Override
  public Type.Tile type(Type element) {
    return new Type.Tile(element, "wb::Tile", axis(rows) + ", " + axis(columns));
  }

  private static String axis(List<Integer> bits) {
    return bits.stream().map(String::valueOf).collect(Collectors.joining(", ", "wb::Axis<", ">"));
  }
}
