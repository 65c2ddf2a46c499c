package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Refusal;
import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Holds types that only ever widen. One that keeps getting deeper would do so for ever, as that of
 * a list which a loop adds to.
 */
final class Growth<K> {
  private static final int MOST_DEEPENINGS = 12;

  /** A tree doubles each time, and must be caught before it is refused for its size. */
  private static final int MOST_PARTS_OF_A_TREE = TypeMapper.MOST_COMPONENTS / 8;

  private final Map<K, Type> types = new HashMap<>();
  private final Map<K, Integer> deepenings = new HashMap<>();

  Optional<Type> get(K key) {
    return Optional.ofNullable(types.get(key));
  }

  /** Whether this has changed a type that it already had. */
  boolean widen(K key, Type added, Pos pos) {
    Type old = types.putIfAbsent(key, added);
    Type wider = old == null ? added : Joins.of(old, added);
    if (old == null || wider.equals(old)) {
      return false;
    }
    int times = depth(wider) > depth(old) ? deepenings.merge(key, 1, Integer::sum) : 0;
    if (isRunaway(times, size(wider))) {
      Optional<Refusal> chain = chain(wider, pos);
      if (chain.isPresent()) {
        throw chain.get();
      }
    }
    types.put(key, wider);
    return true;
  }

  void clear() {
    types.clear();
    deepenings.clear();
  }

  private static boolean isRunaway(int deepenings, int size) {
    return deepenings > MOST_DEEPENINGS || (deepenings > 2 && size > MOST_PARTS_OF_A_TREE);
  }

  /**
   * The same for the arguments of a function that is called from within {@code outer} calls of it.
   */
  static Optional<Refusal> chain(List<List<Type>> outer, List<Type> arguments, Pos pos) {
    for (int i = 0; i < arguments.size(); i++) {
      int times = 0;
      int deepest = depth(outer.get(0).get(i));
      for (List<Type> call : outer) {
        times += depth(call.get(i)) > deepest ? 1 : 0;
        deepest = Math.max(deepest, depth(call.get(i)));
      }
      if (isRunaway(times, size(arguments.get(i)))) {
        return chain(arguments.get(i), pos);
      }
    }
    return Optional.empty();
  }

  /** Empty unless a struct in {@code type} holds another of its class, or an array an array. */
  private static Optional<Refusal> chain(Type type, Pos pos) {
    if (type.parts().stream().anyMatch(part -> part.contains(inner -> isLike(inner, type)))) {
      return Optional.of(
          Strings.isString(type)
              ? Problem.STRING.at(pos, "Joining text again and again")
              : Problem.CHAIN.at(
                  pos,
                  type instanceof Type.Array
                      ? "an array that holds arrays"
                      : Specializer.isClosure(type)
                          ? "a lambda that captures another"
                          : type.label()));
    }
    return type.parts().stream().flatMap(part -> chain(part, pos).stream()).findFirst();
  }

  private static boolean isLike(Type one, Type other) {
    return (one instanceof Type.Struct first && other instanceof Type.Struct second)
        ? first.name().equals(second.name())
        : one instanceof Type.Array && other instanceof Type.Array;
  }

  private static int depth(Type type) {
    return 1 + type.parts().stream().mapToInt(Growth::depth).max().orElse(0);
  }

  private static int size(Type type) {
    return 1 + type.parts().stream().mapToInt(Growth::size).sum();
  }
}
