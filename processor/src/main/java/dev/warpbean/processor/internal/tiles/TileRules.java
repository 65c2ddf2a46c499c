package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.TileOperation;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.storage.ArrayFlow;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Refuses shapes that do not fit, and effects that would not happen once and in order. */
final class TileRules {
  private static final int MOST_SIZE = 1 << 15;
  private static final int LEAST_PRODUCT_SIZE = 16;
  private static final int LEAST_INNER_BYTES = 32;
  private static final int MOST_PRODUCT_COLUMNS = 256;
  private static final String LAMBDA =
      "a tile's lambda, which may run in any order and more than once";

  private final ArrayFlow arrays;
  private final BiConsumer<Refusal, MethodRef> report;

  TileRules(ArrayFlow arrays, BiConsumer<Refusal, MethodRef> report) {

    this.arrays = arrays;
    this.report = report;
  }

  void checkFlow(TileFlow flow) {
    for (Activation in : flow.activations) {
      for (Expr.Apply apply : in.nodes.applications()) {
        if (in.isInLambda && apply.has(Trait.PRINTS)) {
          report.accept(
              Problem.NOT_IN_TILES.at(
                  apply.pos(), "A print", LAMBDA, "Store the tile, and print it on the host."),
              in.function.ref());
        } else if (apply.op() instanceof Op.Callback callback
            && arrays.changesWhatItIsGiven(callback.method())) {
          report.accept(
              Problem.NOT_IN_TILES.at(
                  apply.pos(),
                  "A change to an array or an object",
                  LAMBDA,
                  "Return the value, and store the tile."),
              in.function.ref());
        } else if (apply.op() instanceof Op.Intrinsic bound
            && apply.has(Trait.WRITES_MEMORY)
            && apply.operands().stream()
                .anyMatch(operand -> arrays.comesFromEntry(in.function.ref(), operand, in.way))) {
          report.accept(
              Problem.NOT_IN_TILES.at(
                  apply.pos(),
                  bound.source().label() + ", which may write to the kernel's arrays,",
                  "a tile kernel",
                  "Store a tile, or assign the elements. If bound code only reads, say so in its"
                      + " effect."),
              in.function.ref());
        }
      }
    }
    for (Step step : flow.steps) {
      refusal(step).ifPresent(refusal -> report.accept(refusal, step.activation.function.ref()));
    }
  }

  private static Optional<Refusal> refusal(Step step) {
    Op.Tiled op = step.op();
    TileOperation operation = op.operation();
    Pos pos = step.apply.pos();
    if (step.activation.isInLambda
        && operation != TileOperation.ROWS
        && operation != TileOperation.COLUMNS) {
      return Optional.of(
          Problem.NOT_IN_TILES.at(
              pos,
              "Another operation on tiles",
              LAMBDA,
              "Make that tile first, and map the two together."));
    } else if ((operation == TileOperation.ZEROS || operation == TileOperation.LOAD)
        && !(isSize(op.rows()) && isSize(op.columns()))) {
      return wrongShape(
          pos,
          "A tile's sizes must be powers of two up to "
              + MOST_SIZE
              + ", and this one is "
              + op.rows()
              + " x "
              + op.columns(),
          "Take the next larger one: what lies outside an array loads as zero, and is not stored.");
    } else if (step.givesTile()
        && (step.result().rows != op.rows() || step.result().columns != op.columns())) {
      return wrongShape(
          pos,
          "This tile of "
              + op.rows()
              + " x "
              + op.columns()
              + " shares a variable with one of "
              + step.result().shape(),
          "Give each variable tiles of one shape.");
    } else if (operation == TileOperation.AS_ROW && !step.operand(0).isVector()) {
      return wrongShape(
          pos,
          "A tile of " + step.operand(0).shape() + " cannot be stored to an array of one dimension",
          "Store it to an array of two, or reduce it first.");
    } else if (operation == TileOperation.MAP_TWO
        && !(fits(step.operand(0), step.result()) && fits(step.operand(1), step.result()))) {
      return wrongShape(
          pos,
          "Tiles of "
              + step.operand(0).shape()
              + " and "
              + step.operand(1).shape()
              + " cannot be mapped together",
          "Each size must be the same in both, or 1 in one of them.");
    }
    return operation.isProduct()
        ? refusalOfProduct(step, step.operand(0), step.operand(1), step.operand(2))
        : Optional.empty();
  }

  private static Optional<Refusal> refusalOfProduct(
      Step step, TileValue left, TileValue right, TileValue sum) {
    Pos pos = step.apply.pos();
    String product = "A product of " + left.shape() + " and " + right.shape();
    long leastInner =
        Math.max(LEAST_PRODUCT_SIZE, LEAST_INNER_BYTES / Layout.of(step.element(0)).bytes());
    if (left.columns != right.rows) {
      return wrongShape(
          pos,
          product + " does not exist",
          "The first needs as many columns as the second has rows. Does one need transpose()?");
    } else if (sum.rows != left.rows || sum.columns != right.columns) {
      return wrongShape(
          pos,
          product + " cannot be added to a tile of " + sum.shape(),
          "Make the sum " + left.rows + " x " + right.columns + ".");
    } else if (Math.min(sum.rows, sum.columns) < LEAST_PRODUCT_SIZE || left.columns < leastInner) {
      return wrongShape(
          pos,
          product + " is too small for the tensor cores",
          "Give it at least "
              + LEAST_PRODUCT_SIZE
              + " rows and columns, and an inner size of "
              + leastInner
              + ". What lies outside an array loads as zero.");
    }
    return sum.columns > MOST_PRODUCT_COLUMNS
        ? wrongShape(
            pos,
            product + " is too wide for the tensor cores",
            "Give it at most " + MOST_PRODUCT_COLUMNS + " columns, and launch more blocks.")
        : Optional.empty();
  }

  private static boolean isSize(int size) {
    return size > 0 && size <= MOST_SIZE && Integer.bitCount(size) == 1;
  }

  private static boolean fits(TileValue operand, TileValue result) {
    return (operand.rows == 1 || operand.rows == result.rows)
        && (operand.columns == 1 || operand.columns == result.columns);
  }

  private static Optional<Refusal> wrongShape(Pos pos, String statement, String remedy) {
    return Optional.of(Problem.TILE_SHAPE.at(pos, statement, remedy));
  }
}
