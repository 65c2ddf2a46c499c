package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_VARARGS;
import static org.objectweb.asm.Opcodes.ACC_VOLATILE;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.library.ClassPath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds the field or the method that an instruction means, by the JVM's rules. */
final class Members {
  private final ClassFiles classes;
  private final Map<Field, Boolean> unchanging = new HashMap<>();

  record Method(ClassNode owner, MethodNode code) {
    /** As the source declares it: an inner class's constructor does not list the outer object. */
    MethodRef ref() {
      boolean takesOuter = code.name.equals(MethodRef.CONSTRUCTOR) && ClassFiles.isInner(owner);
      return new MethodRef(
          Descriptors.className(owner.name),
          code.name,
          Descriptors.parameters(code.desc).stream()
              .skip(takesOuter ? 1 : 0)
              .collect(Collectors.joining("", "(", ")")));
    }

    boolean is(int flags) {
      return Descriptors.has(code.access, flags);
    }

    boolean has(String annotation) {
      return !ClassFiles.annotations(code.invisibleAnnotations, annotation).isEmpty();
    }
  }

  record Field(ClassNode owner, FieldNode node) {
    MethodRef ref() {
      return new MethodRef(Descriptors.className(owner.name), node.name, MethodRef.FIELD);
    }

    boolean is(int flags) {
      return Descriptors.has(node.access, flags);
    }
  }

  Members(ClassFiles classes) {
    this.classes = classes;
  }

  static List<Field> fieldsOf(ClassNode type) {
    return type.fields.stream().map(field -> new Field(type, field)).toList();
  }

  /** Those that each object of the class has, from its furthest superclass on. */
  List<Field> instanceFields(ClassNode type) {
    List<Field> fields = new ArrayList<>();
    classes
        .superclasses(type)
        .forEach(
            each ->
                fields.addAll(
                    0, fieldsOf(each).stream().filter(field -> !field.is(ACC_STATIC)).toList()));
    return fields;
  }

  Field field(FieldInsnNode access) {
    boolean isStatic = access.getOpcode() == GETSTATIC || access.getOpcode() == PUTSTATIC;
    ClassNode type = classes.get(access.owner);
    return declared(type, access)
        .or(
            () ->
                classes.supertypes(type).stream()
                    .flatMap(each -> declared(each, access).stream())
                    .findFirst())
        .filter(field -> field.is(ACC_STATIC) == isStatic)
        .orElseThrow(() -> UnusableCode.lacking(access.owner, "field " + access.name));
  }

  private static Optional<Field> declared(ClassNode type, FieldInsnNode access) {
    return fieldsOf(type).stream()
        .filter(field -> field.node.name.equals(access.name) && field.node.desc.equals(access.desc))
        .findFirst();
  }

  Method method(int opcode, String owner, String name, String descriptor) {
    return select(
            classes.get(owner.startsWith("[") ? "java/lang/Object" : owner),
            name,
            method -> method.code.desc.equals(descriptor) || isPolymorphic(method))
        .filter(method -> method.is(ACC_STATIC) == (opcode == INVOKESTATIC))
        .orElseThrow(() -> UnusableCode.lacking(owner, "method " + name + descriptor));
  }

  /** The method that runs when {@code ref} is called on its owner. */
  Optional<Method> implementation(MethodRef ref) {
    return select(
        classes.get(ref.owner()),
        ref.name(),
        method -> method.ref().descriptor().equals(ref.descriptor()));
  }

  Optional<Method> select(ClassNode type, String name, Predicate<Method> fits) {
    for (ClassNode each : name.startsWith("<") ? List.of(type) : classes.superclasses(type)) {
      Optional<Method> own =
          declared(each, name, fits).filter(method -> each.equals(type) || !method.is(ACC_PRIVATE));
      if (own.isPresent() || name.startsWith("<")) {
        return own;
      }
    }
    List<Method> inherited =
        classes.supertypes(type).stream()
            .flatMap(each -> declared(each, name, fits).stream())
            .filter(method -> !method.is(ACC_PRIVATE | ACC_STATIC))
            .toList();
    return inherited.stream()
        .filter(
            method ->
                inherited.stream()
                    .noneMatch(
                        other ->
                            !other.equals(method)
                                && classes.supertypes(other.owner).contains(method.owner)))
        .min(Comparator.comparing(method -> method.is(ACC_ABSTRACT)));
  }

  /** A bridge may differ from its method only in its result. */
  private static Optional<Method> declared(ClassNode type, String name, Predicate<Method> fits) {
    return type.methods.stream()
        .filter(code -> code.name.equals(name))
        .map(code -> new Method(type, code))
        .filter(fits)
        .min(Comparator.comparing(method -> method.is(ACC_BRIDGE)));
  }

  private static boolean isPolymorphic(Method method) {
    return method.owner.name.startsWith("java/lang/invoke/")
        && method.is(ACC_NATIVE)
        && method.is(ACC_VARARGS);
  }

  /** Whether the IR, which names a method by its parameters, could take another one for this. */
  boolean isAmbiguous(Method method) {
    MethodRef ref = method.ref();
    Predicate<Method> alike =
        other -> !other.equals(method) && other.ref().descriptor().equals(ref.descriptor());
    if (declared(method.owner, ref.name(), alike)
        .filter(other -> !other.is(ACC_BRIDGE))
        .isPresent()) {
      return true;
    }
    List<Method> above =
        classes.superclasses(method.owner).stream()
            .flatMap(each -> declared(each, ref.name(), alike).stream())
            .filter(other -> !other.is(ACC_PRIVATE | ACC_STATIC | ACC_BRIDGE))
            .toList();
    return !ref.name().startsWith("<")
        && !method.is(ACC_STATIC)
        && above.stream()
            .anyMatch(
                hidden ->
                    !hidden.is(ACC_PUBLIC | ACC_PROTECTED)
                        && !samePackage(hidden, method)
                        && above.stream()
                            .noneMatch(
                                between ->
                                    between.is(ACC_PUBLIC | ACC_PROTECTED)
                                        && samePackage(between, hidden)));
  }

  private static boolean samePackage(Method one, Method other) {
    return ClassPath.packageOf(one.ref().owner()).equals(ClassPath.packageOf(other.ref().owner()));
  }

  /** Whether it is final, or private and assigned only where a final one could be. */
  boolean neverChanges(Field field) {
    if (field.is(ACC_FINAL)
        || !(field.is(ACC_PRIVATE) || ClassFiles.isPrivate(field.owner))
        || field.is(ACC_VOLATILE)
        || ClassPath.isJdk(field.ref().owner())) {
      return field.is(ACC_FINAL);
    }
    return unchanging.computeIfAbsent(field, this::isOnlyInitialised);
  }

  private boolean isOnlyInitialised(Field field) {
    String initialiser = field.is(ACC_STATIC) ? Initialisers.METHOD : MethodRef.CONSTRUCTOR;
    return nestOf(field.owner).stream()
        .allMatch(
            type ->
                type.methods.stream()
                    .filter(code -> !(type.equals(field.owner) && code.name.equals(initialiser)))
                    .flatMap(code -> Arrays.stream(code.instructions.toArray()))
                    .noneMatch(
                        instruction ->
                            instruction instanceof FieldInsnNode access
                                && (access.getOpcode() == PUTFIELD
                                    || access.getOpcode() == PUTSTATIC)
                                && field.node.name.equals(access.name)
                                && classes
                                    .superclasses(classes.get(String.valueOf(access.owner)))
                                    .contains(field.owner)));
  }

  /** The classes that may use its private members: all those inside its top-level class. */
  List<ClassNode> nestOf(ClassNode type) {
    String top = type.name.replaceFirst("\\$[^/]*$", "");
    List<ClassNode> nest = new ArrayList<>(List.of(type));
    for (int i = 0; i < nest.size(); i++) {
      Stream.concat(
              Stream.of(top),
              Stream.concat(
                  nest.get(i).innerClasses.stream().map(inner -> inner.name),
                  Stream.ofNullable(nest.get(i).nestMembers).flatMap(List::stream)))
          .filter(name -> name != null && (name.equals(top) || name.startsWith(top + "$")))
          .flatMap(name -> classes.find(name).stream())
          .filter(member -> !nest.contains(member))
          .forEach(nest::add);
    }
    return nest;
  }
}
