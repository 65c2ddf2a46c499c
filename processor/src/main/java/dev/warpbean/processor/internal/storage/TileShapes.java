package dev.warpbean.processor.internal.storage;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Constants;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.TileOperation;
import java.util.ArrayList;
import java.util.List;

/** Works out the shape of each tile, as the {@link Known} parts of its value. */
final class TileShapes {
  private static final Known ONE = Known.of(1);

  private TileShapes() {}

  /** What the operation gives. */
  static Known result(TileOperation operation, List<Known> operands) {
    Known shape = shape(operation, operands);
    return operation == TileOperation.ROWS
        ? shape.part(0)
        : operation == TileOperation.COLUMNS ? shape.part(1) : shape;
  }

  private static Known shape(TileOperation operation, List<Known> operands) {
    Known first = operands.get(0);
    return switch (operation) {
      case ZEROS -> of(first, operands.get(1));
      case LOAD -> of(operands.get(3), operands.get(4));
      case STORE -> operands.get(3);
      case CONVERT, MAP, MAP_INDEXED, ROWS, COLUMNS -> first;
      case TRANSPOSE -> of(first.part(1), first.part(0));
      case AS_ROW -> of(ONE, unlessOne(first.part(1), first.part(0)));
      case MAP_TWO ->
          of(
              unlessOne(first.part(0), operands.get(1).part(0)),
              unlessOne(first.part(1), operands.get(1).part(1)));
      case REDUCE_ROWS -> of(first.part(0), ONE);
      case REDUCE_COLUMNS -> of(ONE, first.part(1));
      case PRODUCT, PRODUCT_TF32 -> operands.get(2);
    };
  }

  /** The operation with its shape in place of any operands that give it. */
  static Expr sized(Op.Tiled op, Expr.Apply apply, List<Known> known, Temporaries steps) {
    Known shape = shape(op.operation(), known);
    List<Integer> sizes = new ArrayList<>();
    for (Known size : List.of(shape.part(0), shape.part(1))) {
      if (!(size instanceof Known.Exactly || size == Known.Extreme.NONE)) {
        throw Problem.TILE_SHAPE.at(
            apply.pos(),
            "The build cannot tell this tile's shape",
            "Use constants for its sizes, and give each variable tiles of one shape.");
      }
      sizes.add(size.bound().orElse(1));
    }
    Expr.Apply shaped = apply.withOp(new Op.Tiled(op.operation(), sizes.get(0), sizes.get(1)));
    if (op.operation() != TileOperation.ZEROS && op.operation() != TileOperation.LOAD) {
      return shaped;
    }
    int first = apply.operands().size() - sizes.size();
    List<Expr> operands = apply.operands();
    if (operands.stream().skip(first).anyMatch(size -> Constants.integer(size).isEmpty())) {
      operands = steps.stable(operands);
      for (int i = 0; i < sizes.size(); i++) {
        steps.add(
            ArraySizes.unless(
                operands.get(first + i),
                Op.Binary.EQUAL,
                sizes.get(i),
                IllegalStateException.class,
                apply.pos(),
                "The build took this tile's size to be " + sizes.get(i) + ", but it is ",
                ""));
      }
    }
    return steps.then(shaped.withOperands(operands.subList(0, first)));
  }

  private static Known unlessOne(Known size, Known otherwise) {
    return size.equals(ONE) ? otherwise : size;
  }

  private static Known of(Known rows, Known columns) {
    return new Known.Parts(List.of(rows, columns));
  }
}
