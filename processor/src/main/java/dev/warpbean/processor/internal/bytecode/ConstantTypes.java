package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.NEW;

import dev.warpbean.processor.internal.ir.Joins;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Finds the form in which the runtime is to copy a constant. What the initialiser shows says more
 * than the declaration, and the runtime checks it. A part that cannot be copied is a gap.
 */
final class ConstantTypes {
  private static final int MOST_DEPTH = 6;
  private static final int MOST_CASES = 64;

  private final BytecodeLibrary library;

  ConstantTypes(BytecodeLibrary library) {
    this.library = library;
  }

  static boolean isGap(Type type) {
    return type instanceof Type.Struct struct && struct.isUnknown();
  }

  /** Not counting the fields that can change, which no code could have either. */
  static boolean hasGaps(Type type) {
    return type.contains(
        part -> part instanceof Type.Struct gap && gap.isUnknown() && !gap.isChanging());
  }

  Type of(Initialisers.Outcome outcome, Members.Field field) {
    return ofAll(List.of(outcome), field);
  }

  /** For a field that has these values in different objects. */
  Type ofAll(List<Initialisers.Outcome> outcomes, Members.Field field) {
    String descriptor = field.node().desc;
    Type gap = Type.Struct.unknown(field.ref().label());
    List<Value> values =
        new ArrayList<>(outcomes.stream().map(Initialisers.Outcome::value).toList());
    boolean certain =
        outcomes.stream()
            .allMatch(outcome -> outcome.certain() && !(outcome.value() instanceof Value.Unknown));
    if (!certain) {
      values.removeIf(value -> value instanceof Value.Unknown || value instanceof Value.Plain);
      Set<ClassNode> seen =
          values.stream()
              .flatMap(
                  value ->
                      value instanceof Value.Instance object
                          ? Stream.of(object.type)
                          : Stream.empty())
              .collect(Collectors.toSet());
      candidates(field).stream().filter(object -> !seen.contains(object.type)).forEach(values::add);
    }
    Type found = joined(values.stream().map(value -> of(value, descriptor, gap, 0)).toList(), gap);
    Type type =
        certain
            ? found
            : isGap(found) || Descriptors.isPrimitive(descriptor) || found.isView()
                ? of(Value.Unknown.WORD, descriptor, found, 0)
                : joined(List.of(found, Type.Null.NULL), gap);

    int[] parts = {0};
    return type.contains(part -> ++parts[0] > TypeMapper.MOST_COMPONENTS / 2) ? gap : type;
  }

  /** An object of each class that fits the field, and that its own class ever makes. */
  private List<Value.Instance> candidates(Members.Field field) {
    List<Value.Instance> all = new ArrayList<>();
    field.owner().methods.stream()
        .flatMap(method -> Arrays.stream(method.instructions.toArray()))
        .flatMap(
            each ->
                each instanceof TypeInsnNode made && made.getOpcode() == NEW
                    ? Stream.ofNullable(made.desc)
                    : Stream.empty())
        .distinct()
        .filter(
            name ->
                field.node().desc.startsWith("L") && !ClassPath.isJdk(Descriptors.className(name)))
        .flatMap(name -> library.classes.find(name).stream())
        .filter(
            type ->
                library.classes.supertypes(type).stream()
                    .anyMatch(each -> Descriptors.of(each.name).equals(field.node().desc)))
        .forEach(type -> all.add(new Value.Instance(field.owner(), type)));
    all.forEach(Value::distrust);
    return all;
  }

  private Type of(Value value, String descriptor, Type gap, int depth) {
    if (Descriptors.isPrimitive(descriptor)) {
      return Descriptors.primitive(descriptor);
    }
    Optional<Type> declared = declared(descriptor);
    if (value instanceof Value.Unknown
        || depth == MOST_DEPTH
        || declared.filter(Type.Union.class::isInstance).isPresent()) {
      // Libraries leave a table null where an option turns it off.
      return declared.map(type -> joined(List.of(type, Type.Null.NULL), gap)).orElse(gap);
    } else if (value instanceof Value.Plain plain) {
      return plain.constant().type();
    } else if (value instanceof Value.Boxed box) {
      return box.constant().type();
    } else if (value instanceof Value.Elements array) {
      Type element = element(array, gap, depth);
      return isGap(element) ? gap : new Type.Array(element, 1);
    }
    return value instanceof Value.Instance object ? struct(object, depth) : gap;
  }

  private Type element(Value.Elements array, Type gap, int depth) {
    String descriptor = array.descriptor.substring(1);
    Type found =
        Descriptors.isPrimitive(descriptor) || array.values.isEmpty()
            ? gap
            : joined(
                array.values.stream().map(each -> of(each, descriptor, gap, depth + 1)).toList(),
                gap);
    // Rows and elements that are still null here are filled in by code that was not followed.
    return isGap(found)
            || found == Type.Null.NULL
            || (!array.trusted && found.cases().contains(Type.Null.NULL))
        ? declared(descriptor).orElse(gap)
        : found;
  }

  private Type struct(Value.Instance object, int depth) {
    Optional<ClassNode> enumeration = library.types.enumOf(object.type);
    if (enumeration.isPresent()) {
      return ClassTypes.enumeration(enumeration.get());
    }
    List<Type.Field> fields = new ArrayList<>();
    for (Members.Field field : library.members.instanceFields(object.type)) {
      Type gap = Type.Struct.unknown(field.ref().label());
      boolean inReach =
          !field.is(ACC_SYNTHETIC) && library.classes.path.isOpen(field.ref().owner());
      fields.add(
          new Type.Field(
              library.types.fieldName(field),
              !library.members.neverChanges(field)
                  ? Type.Struct.changing(field.ref().label())
                  : inReach ? of(object.field(field), field.node().desc, gap, depth + 1) : gap));
    }
    return new Type.Struct(Descriptors.className(object.type.name), fields);
  }

  private Optional<Type> declared(String descriptor) {
    if (descriptor.startsWith("[")) {
      return declared(descriptor.substring(1)).map(element -> new Type.Array(element, 1));
    } else if (Descriptors.isPrimitive(descriptor)) {
      return Optional.of(Descriptors.primitive(descriptor));
    }
    return library
        .types
        .stored(Descriptors.className(descriptor))
        .filter(
            type ->
                type.isStorable()
                    && !type.contains(
                        part ->
                            part instanceof Type.Struct struct
                                && !library.classes.path.isOpen(struct.name())))
        .map(Type::ragged);
  }

  /** A stored union starts with null, and the runtime tells its cases apart by their classes. */
  private static Type joined(List<Type> types, Type gap) {
    Type all = types.stream().distinct().reduce(Joins::of).orElse(gap);
    if (all.contains(
        part ->
            part instanceof Type.Union union
                && (union.cases().size() > MOST_CASES
                    || union.cases().stream().anyMatch(ConstantTypes::isGap)
                    || union.cases().stream().filter(Type::isView).count() > 1))) {
      return gap;
    }
    return withNulls(all);
  }

  private static Type withNulls(Type type) {
    if (type instanceof Type.Union union) {
      return Type.Union.of(
          Stream.concat(
                  Stream.of(Type.Null.NULL), union.cases().stream().map(ConstantTypes::withNulls))
              .toList());
    }
    return TypeBindings.withParts(type, ConstantTypes::withNulls);
  }
}
