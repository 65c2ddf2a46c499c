package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.TileOperation;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.UnknownNodeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/**
 * Writes the C++ calls for the steps of one kernel, and adds up the shared memory that they use.
 */
final class StepCode {
  private static final int CONTROL_BYTES = 1024;

  /** Without loaders or products, only the word that a failed thread sets. */
  private static final int LEAST_CONTROL_BYTES = 16;

  private final Layouts layouts;
  private final boolean hasProducts;
  private final Predicate<Expr> mayFail;
  private final IntSupplier ids;
  private final Map<Step, Integer> offsets = new HashMap<>();
  private int scratch;
  private int stageBytes;
  private long scratchBytes;

  /** {@code mayFail} says whether a callback can fault. */
  StepCode(TileFlow flow, Layouts layouts, Predicate<Expr> mayFail, IntSupplier ids) {
    this.layouts = layouts;
    this.hasProducts = flow.steps.stream().anyMatch(step -> step.operation().isProduct());
    this.mayFail = mayFail;
    this.ids = ids;
    this.scratch = hasProducts ? CONTROL_BYTES : LEAST_CONTROL_BYTES;
    for (Step site : layouts.sites) {
      int bytes = ((Arrangement.Shared) site.result().arrangement()).bytes(site.element(0));
      offsets.put(site, site.repeats ? stageBytes : scratch);
      stageBytes += site.repeats ? bytes : 0;
      scratch += site.repeats ? 0 : bytes;
    }
  }

  /** Once all steps are written. */
  TilePlan plan(boolean rereads) {
    int end =
        scratch + (hasProducts ? Arrangement.Shared.aligned(scratchBytes) : (int) scratchBytes);
    return new TilePlan(
        layouts.workers, layouts.sites.size(), hasProducts, scratch, end, stageBytes, rereads);
  }

  /** {@code apply} is the step, with its operands and its type lowered. */
  Expr of(Step step, Expr.Apply apply, boolean inLoader) {
    Pos pos = apply.pos();
    // A rearranged operand passes through the scratch memory, which a later one may use too.
    Temporaries before = new Temporaries(ids, pos);
    List<Expr> operands = before.stable(apply.operands());
    TileOperation operation = step.operation();
    if (operation == TileOperation.ROWS || operation == TileOperation.COLUMNS) {
      return before.then(
          Expr.of(operation == TileOperation.ROWS ? step.op().rows() : step.op().columns()));
    } else if (offsets.containsKey(step)) {
      String site =
          "wb::Site<$result, "
              + layouts.sites.indexOf(step)
              + ", "
              + offsets.get(step)
              + ", "
              + step.repeats
              + ">::";
      return before.then(
          inLoader
              ? TileCode.reading(
                  site + "fill($thread, $0, $1, $2)", "tile_operands", apply.type(), pos, operands)
              : TileCode.waiting(
                  site + "take($thread)", "tile_operands", apply.type(), pos, List.of()));
    } else if (inLoader && operation == TileOperation.STORE) {
      before.add(TileCode.beforeStore(pos));
      return before.then(TileCode.afterStore(pos).value());
    }
    return before.then(
        inLoader ? Expr.zero(apply.type()) : inWorker(step, operands, apply.type(), before));
  }

  private Expr inWorker(Step step, List<Expr> operands, Type type, Temporaries before) {
    Pos pos = step.apply.pos();
    return switch (step.operation()) {
      case ZEROS -> Expr.zero(type);
      case LOAD ->
          TileCode.reading("wb::loaded<$result>($0, $1, $2)", "tile_memory", type, pos, operands);
      case STORE ->
          TileCode.storing("wb::store_tile($thread, $3, $0, $1, $2)", "tile_memory", pos, operands);
      case AS_ROW ->
          arranged(
              operands.get(0), step.operand(0).arrangement(), step.result().arrangement(), pos);
      case TRANSPOSE ->
          made(step, "wb::transposed($0)", step.operand(0).arrangement().transposed(), operands);
      case CONVERT ->
          TileCode.waiting(
              "wb::converted<$result, "
                  + format(type.parts().get(0))
                  + ", "
                  + format(step.element(0))
                  + ">($0)",
              "tile_numbers",
              type,
              pos,
              fitted(step, operands, before));
      case MAP ->
          made(
              step,
              "wb::mapped<$result>($0, $1)",
              step.result().arrangement(),
              fitted(step, operands, before));
      case MAP_TWO ->
          made(
              step,
              "wb::mapped<$result>($0, $1, $2)",
              step.result().arrangement(),
              fitted(step, operands, before));
      case MAP_INDEXED ->
          made(
              step,
              "wb::mapped_with_position<$result>($0, $1)",
              step.result().arrangement(),
              fitted(step, operands, before));
      case REDUCE_ROWS, REDUCE_COLUMNS -> reduced(step, operands);
      case PRODUCT, PRODUCT_TF32 -> product(step, operands, type, before);
      case ROWS, COLUMNS -> throw new UnknownNodeException(step.op());
    };
  }

  /** With each tile laid out as the result is. */
  private List<Expr> fitted(Step step, List<Expr> operands, Temporaries before) {
    List<Expr> fitted = new ArrayList<>(operands);
    for (int i : step.tileOperands()) {
      Spread wanted = ((Spread) step.result().arrangement()).narrowedTo(step.operand(i));
      fitted.set(
          i,
          before.stable(
              "arranged",
              arranged(operands.get(i), step.operand(i).arrangement(), wanted, step.apply.pos()),
              List.of()));
    }
    return fitted;
  }

  private Expr reduced(Step step, List<Expr> operands) {
    boolean ofRows = step.operation() == TileOperation.REDUCE_ROWS;
    Spread whole = (Spread) step.operand(0).arrangement();
    useScratch(
        (ofRows ? whole : whole.transposed()).exchangedInRowReduction()
            * Layout.of(step.element(0)).bytes()
            * layouts.workers);
    return made(
        step,
        "wb::reduced_" + (ofRows ? "rows" : "columns") + "($thread, $0, $1)",
        whole.narrowedTo(step.result()),
        operands);
  }

  /** A call that gives a tile laid out as {@code given}. */
  private Expr made(Step step, String code, Arrangement given, List<Expr> operands) {
    Pos pos = step.apply.pos();
    Type type = given.type(step.apply.type().parts().get(0));
    Expr call = TileCode.waiting(code, "tiles", type, pos, operands);
    if (operands.stream().anyMatch(mayFail)) {
      call = TileCode.waiting("wb::agreed($thread, $0)", "tiles", type, pos, List.of(call));
    }
    return arranged(call, given, step.result().arrangement(), pos);
  }

  private Expr arranged(Expr tile, Arrangement from, Arrangement to, Pos pos) {
    if (from.equals(to)) {
      return tile;
    }
    Type element = tile.type().parts().get(0);
    useScratch(((Spread) from).bytesToRearrange(element));
    return TileCode.waiting(
        "wb::arranged<$result>($thread, $0)", "tiles", to.type(element), pos, List.of(tile));
  }

  private Expr product(Step step, List<Expr> operands, Type type, Temporaries before) {
    Pos pos = step.apply.pos();
    Type factor = step.element(0);
    List<Expr> ready = new ArrayList<>(operands);
    int offset = 0;
    for (int i = 0; i < 2; i++) {
      TileValue tile = step.operand(i);
      boolean staysInRegisters =
          i == 0
              && Builtins.isNarrowFloat(factor)
              && tile.arrangement()
                  .equals(Spread.ofLeftFactor(tile.rows, tile.columns, layouts.workers));
      if (tile.arrangement() instanceof Spread && !staysInRegisters) {
        Arrangement.Shared shared =
            new Arrangement.Shared(tile.rows, tile.columns, i == 1 && !step.takesEitherWay());
        ready.set(
            i,
            before.save(
                "factor",
                TileCode.waiting(
                    "wb::shared<$result, " + offset + ">($thread, $0)",
                    "tile_operands",
                    shared.type(factor),
                    pos,
                    List.of(operands.get(i)))));
        offset += shared.bytes(factor);
      }
    }
    useScratch(offset);
    String factors =
        step.operation() == TileOperation.PRODUCT_TF32
            ? "Tf32"
            : factor == Type.Primitive.FLOAT
                ? "Float"
                : factor == Type.Primitive.BYTE ? "Byte" : factor.label();
    return TileCode.waiting(
        "wb::product<wb::" + factors + "Factors>($thread, $0, $1, $2)",
        "tile_products",
        type,
        pos,
        ready);
  }

  private void useScratch(long bytes) {
    scratchBytes = Math.max(scratchBytes, bytes);
  }

  private static String format(Type element) {
    return element instanceof Type.Primitive
        ? "wb::Plain"
        : "wb::" + element.label().toLowerCase(Locale.ROOT);
  }
}
