package dev.warpbean.processor.internal.emit;

import dev.warpbean.processor.internal.model.CppWords;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Hands out C++ names that are near the Java ones and hide nothing that the code uses. */
final class Names {
  private final Set<String> globals = new HashSet<>();
  private final Set<String> locals = new HashSet<>();

  void reserve(String name) {
    globals.add(name);
  }

  String global(String wanted) {
    return take(wanted, globals);
  }

  String local(String wanted) {
    return take(wanted, locals);
  }

  /** Names in a scope of their own, such as a struct's fields. */
  List<String> members(List<String> wanted) {
    Set<String> taken = new HashSet<>();
    return wanted.stream()
        .map(
            name -> unique(name, candidate -> !globals.contains(candidate) && taken.add(candidate)))
        .toList();
  }

  /** Frees the locals that {@code inside} names, as its closing brace does. */
  void scope(Runnable inside) {
    Set<String> outer = Set.copyOf(locals);
    inside.run();
    locals.retainAll(outer);
  }

  private String take(String wanted, Set<String> into) {
    return unique(
        wanted,
        candidate ->
            !globals.contains(candidate) && !locals.contains(candidate) && into.add(candidate));
  }

  private static String unique(String wanted, Predicate<String> claim) {
    String name = CppWords.safe(wanted);
    for (int copy = 2; !claim.test(name); copy++) {
      name = CppWords.safe(wanted + (wanted.matches(".*[0-9]") ? "_" : "") + copy);
    }
    return name;
  }
}
