package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;

/** Where a tile's elements are. */
sealed interface Arrangement permits Spread, Arrangement.Shared {
  Type.Tile type(Type element);

  Arrangement transposed();

  /** A {@code wb::SharedTile}, which only a product can read. */
  record Shared(int rows, int columns, boolean byColumns) implements Arrangement {
    private static final int ALIGNMENT = 1024;

    /** The swizzle depends on the bits of an address. */
    static int aligned(long bytes) {
      return (int) Math.min(1 << 24, Layout.roundUp(bytes, ALIGNMENT));
    }

    int bytes(Type element) {
      return aligned(Layout.of(element).bytes() * rows * columns);
    }

    @Override
    public Type.Tile type(Type element) {
      return new Type.Tile(element, "wb::SharedTile", rows + ", " + columns + ", " + byColumns);
    }

    @Override
    public Shared transposed() {
      return new Shared(columns, rows, !byColumns);
    }
  }
}
