package dev.warpbean.processor.internal.ir;

import java.util.List;
import java.util.Optional;

/**
 * Makes arrays of zeros or nulls, with sizes that are constants if the expressions alone say so.
 */
public final class NewArrays {
  public static final int NO_LIMIT = -1;

  private NewArrays() {}

  /** {@code most} is what {@code MaxLength} says. */
  public static Expr local(String name, int most, List<Expr> sizes, Type type, Pos pos) {
    return constantSizes(sizes)
        .map(constants -> Expr.apply(new Op.LocalArray(name, constants), type, pos))
        .orElseGet(() -> new Expr.Apply(new Op.SizedArray(name, "", most), sizes, type, pos));
  }

  /** {@code site} differs for each call in the program's text. */
  public static Expr shared(String name, String site, List<Expr> sizes, Type type, Pos pos) {
    return constantSizes(sizes)
        .map(constants -> Expr.apply(new Op.SharedArray(name, site, constants), type, pos))
        .orElseGet(() -> new Expr.Apply(new Op.SizedArray(name, site, NO_LIMIT), sizes, type, pos));
  }

  private static Optional<List<Integer>> constantSizes(List<Expr> sizes) {
    List<Integer> constants =
        sizes.stream()
            .flatMap(size -> Constants.integer(size).stream())
            .filter(size -> size >= 0)
            .map(Long::intValue)
            .toList();
    return Optional.of(constants).filter(found -> found.size() == sizes.size());
  }
}
