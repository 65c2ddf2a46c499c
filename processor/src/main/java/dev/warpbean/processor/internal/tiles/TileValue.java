package dev.warpbean.processor.internal.tiles;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tiles that flow to the same variables, and so have one shape and one layout. */
final class TileValue {
  private TileValue parent = this;

  int rows = 1;
  int columns = 1;

  /** Whether a variable can keep it beyond the scope that made it. */
  boolean isReassigned;

  final List<Step> sources = new ArrayList<>();
  final List<Step> uses = new ArrayList<>();
  @Nullable Arrangement arrangement;

  /** The one that stands for all that have been merged with it. */
  TileValue root() {
    while (!parent.equals(parent.parent)) {
      parent = parent.parent;
    }
    return parent;
  }

  /** Only before any of the other fields is set. */
  void merge(TileValue other) {
    other.root().parent = root();
  }

  int size() {
    return rows * columns;
  }

  boolean isVector() {
    return rows == 1 || columns == 1;
  }

  String shape() {
    return rows + " x " + columns;
  }

  Arrangement arrangement() {
    return arrangement == null ? Spread.SINGLE : arrangement;
  }
}
