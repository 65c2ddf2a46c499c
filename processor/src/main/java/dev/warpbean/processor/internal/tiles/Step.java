package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.TileOperation;
import dev.warpbean.processor.internal.ir.Type;
import java.util.List;
import java.util.stream.IntStream;

/** One operation on tiles, in one {@link Activation}. */
final class Step {
  final Activation activation;
  final Expr.Apply apply;

  /** Whether a loop around it, or around a call on the way to it, may run it again. */
  final boolean repeats;

  Step(Activation activation, Expr.Apply apply) {
    this.activation = activation;
    this.apply = apply;
    this.repeats = activation.repeats(apply);
  }

  Op.Tiled op() {
    return (Op.Tiled) apply.op();
  }

  TileOperation operation() {
    TileOperation given = op().operation();
    return given == TileOperation.AS_ROW && operand(0).rows > 1 ? TileOperation.TRANSPOSE : given;
  }

  boolean givesTile() {
    return apply.type() instanceof Type.Tile;
  }

  TileValue result() {
    return activation.tilesOf(apply).get(0).root();
  }

  TileValue operand(int index) {
    return activation.tilesOf(apply.operand(index)).get(0).root();
  }

  /** The places of the operands that are tiles. */
  List<Integer> tileOperands() {
    return IntStream.range(0, apply.operands().size())
        .filter(i -> apply.operand(i).type() instanceof Type.Tile)
        .boxed()
        .toList();
  }

  Type element(int operand) {
    return apply.operand(operand).type().parts().get(0);
  }

  /** Of a product. Whether its factors can lie in shared memory either way round. */
  boolean takesEitherWay() {
    return Builtins.isNarrowFloat(element(0))
        || (element(0) == Type.Primitive.FLOAT && operation() == TileOperation.PRODUCT);
  }
}
