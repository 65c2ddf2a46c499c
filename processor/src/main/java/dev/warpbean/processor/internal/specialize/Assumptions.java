package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What specialisation assumes about a whole entry, and cannot know before it has seen all of it. It
 * starts from the cheapest guess, and the entry is specialised again until nothing here changes.
 */
final class Assumptions {
  /** The classes whose objects are changed or compared with {@code ==}. Others are values. */
  private final Set<String> byReference = new HashSet<>();

  /** Those of them whose objects are stored in arrays from the host, which then hold values. */
  private final Set<String> replaced = new HashSet<>();

  private final Map<Type, Type.Reference> references = new HashMap<>();
  private final Set<Type.Reference> inArrays = new HashSet<>();
  private final Growth<Type.Reference> fields = new Growth<>();
  private final Growth<Object> results = new Growth<>();

  /** What is stored in a thread's or a block's arrays, by their declared element. */
  private final Growth<Type> elements = new Growth<>();

  /** What collectives with a lambda pass between threads, by its declared type. */
  private final Growth<Type> exchanged = new Growth<>();

  private Seen seen = new Seen();

  /** What the present attempt has come across. */
  private static final class Seen {
    final Set<String> byReference = new HashSet<>();
    final Set<String> replaced = new HashSet<>();
    final Set<String> comparedWithNull = new HashSet<>();
    final Set<MadeArray> arrays = new LinkedHashSet<>();
    final Set<Store> stores = new LinkedHashSet<>();
    boolean widened;
  }

  /** It takes values of {@code className}. If {@code blank}, Java fills it with nulls. */
  private record MadeArray(Type declared, String className, Type element, boolean blank) {}

  private record Store(Type element, Type value, Pos pos) {}

  /** One that goes on from what this has seen, and leaves it as it is. */
  Assumptions continued() {
    Assumptions next = new Assumptions();
    next.seen.comparedWithNull.addAll(seen.comparedWithNull);
    next.seen.arrays.addAll(seen.arrays);
    next.seen.stores.addAll(seen.stores);
    return next;
  }

  boolean isByReference(String className) {
    return byReference.contains(className);
  }

  boolean isReplaced(String className) {
    return replaced.contains(className);
  }

  /** If true, the class was taken for one of values, so this attempt's code will be thrown away. */
  boolean needReference(String className) {
    seen.byReference.add(className);
    return !isByReference(className);
  }

  void noteReplaced(String className) {
    seen.replaced.add(className);
  }

  void noteNullTest(Type type) {
    type.cases().forEach(each -> seen.comparedWithNull.add(Hierarchy.className(each)));
  }

  /** For all new objects of one class and its type arguments; this one starts as {@code value}. */
  Type.Reference reference(Type declared, Type.Struct value, Pos pos) {
    Type.Reference reference =
        references.computeIfAbsent(
            declared, absent -> new Type.Reference(value, references.size()));
    widen(reference, value, pos);
    return reference;
  }

  /** For the objects in an array from the host, whose fields keep their types. */
  Type.Reference inArray(Type.Struct element) {
    Type.Reference reference =
        references.computeIfAbsent(
            new Type.Array(element, 1), absent -> new Type.Reference(element, references.size()));
    inArrays.add(reference);
    return reference;
  }

  void noteField(Type.Reference object, int index, Type value, Pos pos) {
    if (!inArrays.contains(object)) {
      List<Type> parts = new ArrayList<>(object.target().parts());
      parts.set(index, value);
      widen(object, object.target().withParts(parts), pos);
    }
  }

  private void widen(Type.Reference object, Type.Struct value, Pos pos) {
    seen.widened |= fields.widen(object, value, pos);
    object.widen((Type.Struct) fields.get(object).orElseThrow());
  }

  /** What a recursive function gives, as far as is known; {@code start} at first. */
  Type result(Object function, Type start, Pos pos) {
    results.widen(function, start, pos);
    return results.get(function).orElseThrow();
  }

  Optional<Type> result(Object function) {
    return results.get(function);
  }

  void noteResult(Object function, Type found, Pos pos) {
    seen.widened |= results.widen(function, found, pos);
  }

  /** With {@code value} among them; the values that are declared so, and go between threads. */
  Type exchanged(Type declared, Type value, Pos pos) {
    seen.widened |= exchanged.widen(declared, value, pos);
    return exchanged.get(declared).orElseThrow();
  }

  /** The element of a new array of references, which holds {@code start} at first. */
  Type element(Type declared, String className, Type start, boolean blank) {
    Type element = elements.get(declared).map(stored -> Joins.of(start, stored)).orElse(start);
    // Zeros stand in for null only in plain values that nothing tells from it. And an element that
    // is simply an array would be taken for a row, which never changes.
    if ((blank && !(element.equals(start) && element.isPlain())) || element.isView()) {
      element = Joins.of(element, Type.Null.NULL);
    }
    seen.arrays.add(new MadeArray(declared, className, element, blank));
    return element;
  }

  /** The value does not fit the element. No type says which array it is, so any such may be it. */
  void noteStore(Type element, Type value, Pos pos) {
    seen.stores.add(new Store(element, value, pos));
  }

  /** Ends an attempt. If that was built on a wrong guess, this makes a better one and is false. */
  boolean held(Hierarchy hierarchy) {
    boolean moreByReference = byReference.addAll(seen.byReference);
    boolean regrouped = replaced.addAll(seen.replaced) || moreByReference;
    boolean elementsChanged = !regrouped && widenElements(hierarchy);
    if (regrouped) {
      elements.clear();
    }
    if (regrouped || elementsChanged) {
      // They name types that no value has any more.
      fields.clear();
      results.clear();
      exchanged.clear();
    } else if (!seen.widened) {
      return true;
    }
    seen = new Seen();
    return false;
  }

  private boolean widenElements(Hierarchy hierarchy) {
    boolean changed = false;
    for (MadeArray array : seen.arrays) {
      if (array.blank && seen.comparedWithNull.contains(Hierarchy.className(array.element))) {
        changed |= widenElement(array, Type.Null.NULL, new Pos("", 0));
      }
      for (Store store : seen.stores) {
        for (Type value :
            store.element.equals(array.element) ? store.value.cases() : List.<Type>of()) {
          if (value == Type.Null.NULL || hierarchy.mayBe(value, array.className)) {
            changed |= widenElement(array, value, store.pos);
          }
        }
      }
    }
    return changed;
  }

  private boolean widenElement(MadeArray array, Type value, Pos pos) {
    boolean needed = !Joins.of(array.element, value).equals(array.element);
    if (needed) {
      elements.widen(array.declared, value, pos);
    }
    return needed;
  }
}
