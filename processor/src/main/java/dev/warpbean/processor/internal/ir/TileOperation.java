package dev.warpbean.processor.internal.ir;

/** What an {@link Op.Tiled} does, with its operands. A lambda is a callback. */
public enum TileOperation {
  /** Rows, columns. {@code ArraySizes} takes those two away, here and from a load. */
  ZEROS,
  /** Array, row, column, rows, columns. An array of one dimension is row 0. */
  LOAD,
  /** Array, row, column, tile. */
  STORE,
  /** Tile. It becomes one of the result's kind of number. */
  CONVERT,
  /** Tile. */
  TRANSPOSE,
  /** Tile. If it is one column, it becomes one row. */
  AS_ROW,
  /** Tile, lambda. */
  MAP,
  /** Tile, lambda. */
  MAP_INDEXED,
  /** Tile, tile, lambda. */
  MAP_TWO,
  /** Tile, lambda. */
  REDUCE_ROWS,
  /** Tile, lambda. */
  REDUCE_COLUMNS,
  /** Left, right, sum. */
  PRODUCT,
  /** Left, right, sum. */
  PRODUCT_TF32,
  /** Tile. */
  ROWS,
  /** Tile. */
  COLUMNS;

  public boolean isProduct() {
    return this == PRODUCT || this == PRODUCT_TF32;
  }
}
