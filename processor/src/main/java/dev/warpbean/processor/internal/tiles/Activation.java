package dev.warpbean.processor.internal.tiles;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Nodes;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A function at one place in a tile kernel's tree of calls. Each gets code of its own, since its
 * tiles may have other layouts, and its loads need other slots.
 */
final class Activation {
  final Function function;
  final Nodes nodes;

  /** Whether it runs for single elements, and not for the whole block. */
  final boolean isInLambda;

  /** By the very node that calls them. Functions that need no change are left out. */
  final IdentityHashMap<Expr.Apply, Activation> callees = new IdentityHashMap<>();

  final IdentityHashMap<Expr.Apply, Step> steps = new IdentityHashMap<>();

  /** The calls from here out to the kernel, each with the function that makes it. */
  final List<Map.Entry<MethodRef, Expr.Apply>> way = new ArrayList<>();

  private final boolean isRepeated;
  private final IdentityHashMap<Expr, List<TileValue>> expressions = new IdentityHashMap<>();
  private final Map<Var, List<TileValue>> variables = new HashMap<>();
  private final List<TileValue> result;

  Activation(Function kernel) {
    this(kernel, false, false);
  }

  private Activation(Function function, boolean isInLambda, boolean isRepeated) {
    this.function = function;
    this.nodes = Nodes.in(function.body());
    this.isInLambda = isInLambda;
    this.isRepeated = isRepeated;
    this.result = newTiles(function.result());
  }

  Activation calling(Expr.Apply call, Function callee) {
    Activation inner = new Activation(callee, isInLambda || isCallback(call), repeats(call));
    inner.way.add(Map.entry(function.ref(), call));
    inner.way.addAll(way);
    callees.put(call, inner);
    return inner;
  }

  static boolean isCallback(Expr expr) {
    return expr instanceof Expr.Apply apply && apply.op() instanceof Op.Callback;
  }

  boolean repeats(Expr.Apply apply) {
    return isRepeated
        || nodes.ofKind(Stmt.Loop.class).stream()
            .anyMatch(loop -> Nodes.in(List.of(loop)).has(apply));
  }

  /** One for each tile in its type, in the order of the type's parts. */
  List<TileValue> tilesOf(Expr expr) {
    return expr instanceof Expr.Read read
        ? tilesOf(read.variable(), read.type())
        : expressions.computeIfAbsent(expr, absent -> newTiles(expr.type()));
  }

  List<TileValue> tilesOf(Var variable, Type type) {
    return variables.computeIfAbsent(variable, absent -> newTiles(type));
  }

  List<TileValue> tilesOfResult() {
    return result;
  }

  static int countTiles(Type type) {
    return type instanceof Type.Tile
        ? 1
        : type.parts().stream().mapToInt(Activation::countTiles).sum();
  }

  private static List<TileValue> newTiles(Type type) {
    return Stream.generate(TileValue::new).limit(countTiles(type)).toList();
  }
}
