package dev.warpbean.processor.internal.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The narrowest type that holds the values of two others. */
public final class Joins {
  private Joins() {}

  public static Type of(Type first, Type second) {
    if (first.equals(second) || second.equals(Type.Open.INVALID)) {
      return first;
    } else if (first.equals(Type.Open.INVALID)) {
      return second;
    }
    List<Type> cases = new ArrayList<>(first.cases());
    for (Type added : second.cases()) {
      int index = indexOfKind(added, cases);
      if (index < 0) {
        cases.add(added);
      } else if (cases.get(index) instanceof Type.Struct struct) {
        cases.set(
            index,
            struct.withParts(
                IntStream.range(0, struct.fields().size())
                    .mapToObj(
                        i ->
                            of(
                                struct.fields().get(i).type(),
                                ((Type.Struct) added).fields().get(i).type()))
                    .toList()));
      }
    }
    return Type.Union.of(cases);
  }

  public static Type of(List<Expr> values) {
    return values.stream().map(Expr::type).reduce(Joins::of).orElse(Type.Union.NEVER);
  }

  /** A union has one case for all structs of a class, whatever their fields hold. */
  public static int indexOfKind(Type type, List<Type> cases) {
    for (int i = 0; i < cases.size(); i++) {
      if (cases.get(i).equals(type)
          || (cases.get(i) instanceof Type.Struct known
              && type instanceof Type.Struct struct
              && known.name().equals(struct.name())
              && known.fields().size() == struct.fields().size())) {
        return i;
      }
    }
    return -1;
  }
}
