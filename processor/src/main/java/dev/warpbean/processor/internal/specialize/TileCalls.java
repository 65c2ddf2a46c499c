package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.builtins.Builtins;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Temporaries;
import dev.warpbean.processor.internal.ir.TileOperation;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.ArrayList;
import java.util.List;

/**
 * Specialises a call of one of {@code Tile}'s methods. The elements' types flow from the values.
 */
final class TileCalls {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final MethodRef OF_ONE =
      new MethodRef("java.util.function.Function", "apply", "(" + OBJECT + ")");
  private static final MethodRef OF_TWO =
      new MethodRef("java.util.function.BiFunction", "apply", "(" + OBJECT + OBJECT + ")");
  private static final MethodRef INDEXED =
      new MethodRef(Type.Tile.CLASS + "$Indexed", "apply", "(" + OBJECT + "II)");

  private final Instantiation in;
  private final MethodRef method;
  private final Pos pos;

  TileCalls(Instantiation in, MethodRef method, Pos pos) {
    this.in = in;
    this.method = method;
    this.pos = pos;
  }

  Expr of(List<Expr> given) {
    Temporaries steps = in.temporaries(pos);
    // Java evaluates all arguments before it looks at any, and the IR has some in another order.
    boolean inOrder =
        !method.name().equals("store")
            && given.stream().noneMatch(each -> each.type() instanceof Type.Union);
    List<Expr> operands =
        (inOrder ? given : steps.stable(given))
            .stream().map(each -> in.conversions.nonNull(each, pos)).toList();
    if (Instantiation.typesOf(operands).contains(Type.Union.NEVER)) {
      return steps.then(
          Operations.unreached(
              new Expr.Apply(new Op.Builtin(method), operands, Type.Open.OBJECT, pos)));
    }
    Expr made = operation(operands);
    return made instanceof Expr.Apply apply
            && Instantiation.typesOf(apply.operands()).contains(Type.Open.INVALID)
        ? Expr.INVALID
        : steps.then(made);
  }

  private Expr operation(List<Expr> operands) {
    Expr first = operands.get(0);
    return switch (method.name()) {
      case "floats" -> tile(TileOperation.ZEROS, Type.Primitive.FLOAT, operands);
      case "ints" -> tile(TileOperation.ZEROS, Type.Primitive.INT, operands);
      case "load" ->
          tile(
              TileOperation.LOAD,
              storedIn(first),
              operands.size() == 5
                  ? operands
                  : List.of(first, Expr.of(0), operands.get(1), Expr.of(1), operands.get(2)));
      case "store" -> store(first, operands.get(1), operands.subList(2, operands.size()));
      case "rows" -> apply(TileOperation.ROWS, Type.Primitive.INT, operands);
      case "columns" -> apply(TileOperation.COLUMNS, Type.Primitive.INT, operands);
      case "toFloats" -> converted(first, Type.Primitive.FLOAT);
      case "toHalves" -> converted(first, narrow("Half"));
      case "toBFloat16s" -> converted(first, narrow("BFloat16"));
      case "transpose" -> tile(TileOperation.TRANSPOSE, element(first), operands);
      case "map" ->
          operands.size() == 2
              ? mapped(TileOperation.MAP, OF_ONE, List.of(element(first)), operands)
              : mapped(
                  TileOperation.MAP_TWO,
                  OF_TWO,
                  List.of(element(first), element(operands.get(1))),
                  operands);
      case "mapIndexed" ->
          mapped(
              TileOperation.MAP_INDEXED,
              INDEXED,
              List.of(element(first), Type.Primitive.INT, Type.Primitive.INT),
              operands);
      case "reduceRows" -> reduced(TileOperation.REDUCE_ROWS, operands);
      case "reduceColumns" -> reduced(TileOperation.REDUCE_COLUMNS, operands);
      case "matmul" -> product(TileOperation.PRODUCT, operands);
      case "matmulTf32" -> product(TileOperation.PRODUCT_TF32, operands);
      default -> throw Problem.OLD_ANNOTATIONS.at(pos, method.label());
    };
  }

  private Expr store(Expr tile, Expr array, List<Expr> place) {
    Type stored = storedIn(array);
    Expr numbers = converted(tile, stored);
    return apply(
        TileOperation.STORE,
        Type.Primitive.VOID,
        place.size() == 2
            ? List.of(array, place.get(0), place.get(1), numbers)
            : List.of(
                array,
                Expr.of(0),
                place.get(0),
                tile(TileOperation.AS_ROW, stored, List.of(numbers))));
  }

  private Expr converted(Expr tile, Type to) {
    Type from = element(tile);
    if (!Builtins.isNarrowFloat(from)
        && !(from instanceof Type.Primitive
            && from != Type.Primitive.BOOLEAN
            && from != Type.Primitive.CHAR)) {
      throw Problem.TILE_ELEMENT.at(
          pos, method.label(), "numbers", tile.type().label(), "Map it to numbers first.");
    }
    return from.equals(to) ? tile : tile(TileOperation.CONVERT, to, List.of(tile));
  }

  private Expr mapped(
      TileOperation operation, MethodRef called, List<Type> parameters, List<Expr> operands) {
    Type given =
        new CallResolver(in).resultOf(called, operands.get(operands.size() - 1), parameters, pos);
    // What only ever throws has no type to give.
    List<Type> cases = given.cases().stream().filter(each -> each != Type.Null.NULL).toList();
    Type element = cases.isEmpty() ? parameters.get(0) : Type.Union.of(cases);
    if (given.equals(Type.Open.INVALID)) {
      return Expr.INVALID;
    } else if (!element.isPlain()
        || element instanceof Type.Union
        || element.isSingleValue()
        || Specializer.isClosure(element)) {
      throw Problem.TILE_ELEMENT.at(
          pos,
          method.label(),
          "one primitive type, enum, record or class for all elements",
          element.label(),
          "Convert what the lambda gives.");
    }
    return withLambda(operation, called, parameters, element, operands);
  }

  private Expr reduced(TileOperation operation, List<Expr> operands) {
    Type element = element(operands.get(0));
    return withLambda(operation, OF_TWO, List.of(element, element), element, operands);
  }

  private Expr withLambda(
      TileOperation operation,
      MethodRef called,
      List<Type> parameters,
      Type element,
      List<Expr> given) {
    List<Expr> operands = new ArrayList<>(given);
    Op.Callback callback = new Op.Callback(called, parameters);
    Expr function = operands.remove(operands.size() - 1);
    operands.add(
        new CallResolver(in)
            .callback(callback, Expr.apply(callback, element, pos, function), false));
    return tile(operation, element, operands);
  }

  private Expr product(TileOperation operation, List<Expr> operands) {
    Type factor = element(operands.get(0));
    Type sum = element(operands.get(2));
    boolean known =
        factor == Type.Primitive.FLOAT
            || (operation == TileOperation.PRODUCT
                && (factor == Type.Primitive.BYTE || Builtins.isNarrowFloat(factor)));
    if (!known
        || !factor.equals(element(operands.get(1)))
        || sum != (factor == Type.Primitive.BYTE ? Type.Primitive.INT : Type.Primitive.FLOAT)) {
      throw Problem.TILE_ELEMENT.at(
          pos,
          method.label(),
          operation == TileOperation.PRODUCT
              ? "factors of Half, BFloat16 or float and a sum of float, or factors of byte and a"
                  + " sum of int"
              : "floats",
          "factors of "
              + factor.label()
              + " and "
              + element(operands.get(1)).label()
              + " and a sum of "
              + sum.label(),
          "Convert them, as with toFloats() or toBFloat16s().");
    }
    return tile(operation, sum, operands);
  }

  private Type element(Expr value) {
    if (value.type() instanceof Type.Tile tile) {
      return tile.element();
    }
    throw Problem.TILE_ELEMENT.at(
        pos,
        method.label(),
        "one type of element",
        value.type().label(),
        "Give each variable tiles of one type.");
  }

  private Type storedIn(Expr value) {
    if (value.type() instanceof Type.Array array
        && (array.element() instanceof Type.Primitive || Builtins.isNarrowFloat(array.element()))) {
      return array.element();
    }
    throw Problem.TILE_ARRAY.at(
        pos, "rows that may differ in length, or elements that may be null");
  }

  private Type narrow(String name) {
    return in.specializer.builtins.type(Declarations.DEVICE_PACKAGE + name).orElseThrow();
  }

  private Expr tile(TileOperation operation, Type element, List<Expr> operands) {
    return apply(operation, new Type.Tile(element), operands);
  }

  private Expr apply(TileOperation operation, Type result, List<Expr> operands) {
    return new Expr.Apply(new Op.Tiled(operation, 0, 0), operands, result, pos);
  }
}
