package dev.warpbean.processor.internal.ir;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Finds and fills in type parameters. */
public final class TypeBindings {
  private TypeBindings() {}

  /**
   * Binds the variables in {@code declared} that have no value yet to their parts of {@code
   * actual}.
   */
  public static void match(Type declared, Type actual, Map<String, Type> bindings) {
    if (declared instanceof Type.Variable variable) {
      if (actual.isConcrete() && !actual.isSingleValue()) {
        bindings.putIfAbsent(variable.name(), actual);
      }
    } else if (declared instanceof Type.Open open && actual instanceof Type.Tile tile) {
      open.arguments().forEach(element -> match(element, tile.element(), bindings));
    } else if (declared instanceof Type.Array rows && rows.rank() > 1 && actual.isRagged()) {
      match(rows.indexed(), actual.indexed(), bindings);
    } else if (declared.getClass() == actual.getClass()
        && (declared.isView() || declared.label().equals(actual.label()))
        && declared.parts().size() == actual.parts().size()) {
      for (int i = 0; i < declared.parts().size(); i++) {
        match(declared.parts().get(i), actual.parts().get(i), bindings);
      }
    }
  }

  public static Type fill(Type type, Map<String, Type> bindings) {
    return type instanceof Type.Variable variable
        ? bindings.getOrDefault(variable.name(), type)
        : withParts(type, part -> fill(part, bindings));
  }

  public static Type withParts(Type type, UnaryOperator<Type> change) {
    if (type.parts().isEmpty() || type instanceof Type.Union || type instanceof Type.Tile) {
      // Their parts are concrete.
      return type;
    }
    List<Type> parts = type.parts().stream().map(change).toList();
    if (type instanceof Type.Array array) {
      return new Type.Array(parts.get(0), array.rank());
    } else if (type instanceof Type.Span) {
      return new Type.Span(parts.get(0));
    } else if (type instanceof Type.Struct struct) {
      return struct.withParts(parts);
    } else if (type instanceof Type.Open open) {
      return new Type.Open(open.name(), parts);
    }
    throw new UnknownNodeException(type);
  }
}
