package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.StoredTypes;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;

/**
 * Maps the types of class files to the IR's, and names their fields as the source front end does.
 */
final class ClassTypes {
  static final String SPAN = Declarations.DEVICE_PACKAGE + "Span";

  private final ClassFiles classes;
  private final Members members;
  private final Declarations declarations;

  ClassTypes(ClassFiles classes, Members members, Declarations declarations) {
    this.classes = classes;
    this.members = members;
    this.declarations = declarations;
  }

  /**
   * Reads no class. That is enough for most values, whose real types the specialiser finds. Only a
   * primitive of the JVM has a primitive type here, and a box has not.
   */
  static Type declared(String descriptor) {
    int rank = descriptor.lastIndexOf('[') + 1;
    if (rank > 0) {
      return rank > TypeMapper.MOST_DIMENSIONS
          ? Type.Open.OBJECT
          : new Type.Array(declared(descriptor.substring(rank)), rank);
    } else if (Descriptors.isPrimitive(descriptor)) {
      return Descriptors.primitive(descriptor);
    }
    String name = Descriptors.className(descriptor);
    return name.equals(SPAN) ? new Type.Span(Type.Open.OBJECT) : new Type.Open(name, List.of());
  }

  /** As the source front end has it, for where no value can say: an enum, a record, a box… */
  Type exact(Type declared) {
    return exact(declared, new HashSet<>());
  }

  /** The same, but boxes stay open, so that they start as null. */
  Type.Array exactArray(Type.Array declared) {
    return declared.element() instanceof Type.Open open && TypeMapper.isBox(open.name())
        ? declared
        : (Type.Array) exact(declared);
  }

  private Type exact(Type declared, Set<String> enclosing) {
    if (declared instanceof Type.Array array) {
      return new Type.Array(exact(array.element(), enclosing), array.rank());
    } else if (!(declared instanceof Type.Open open) || declared.equals(Type.Open.OBJECT)) {
      return declared;
    } else {
      return TypeMapper.unboxed(open.name())
          .<Type>map(Type.class::cast)
          .orElseGet(() -> ofClass(classes.get(open.name()), enclosing).orElse(declared));
    }
  }

  private Optional<Type> ofClass(ClassNode type, Set<String> enclosing) {
    String name = Descriptors.className(type.name);
    if (!ClassFiles.annotations(type.invisibleAnnotations, Annotated.CUDA_CODE).isEmpty()) {
      return declarations
          .typeNamed(name)
          .flatMap(element -> new TypeMapper(declarations).map(element.asType()));
    } else if (ClassFiles.isEnum(type)) {
      return Optional.of(enumeration(type));
    } else if (!ClassFiles.isRecord(type) || !enclosing.add(name)) {
      return Optional.empty();
    }
    List<Type.Field> fields =
        members.instanceFields(type).stream()
            .map(
                field ->
                    new Type.Field(
                        field.node().name, exact(declared(field.node().desc), enclosing)))
            .toList();
    enclosing.remove(name);
    return Optional.of(new Type.Struct(name, fields));
  }

  Type.Struct record(ClassNode type) {
    if (exact(declared(Descriptors.of(type.name))) instanceof Type.Struct struct) {
      return struct;
    }
    throw new UnusableCode(Problem.UNSUPPORTED_TYPE, Descriptors.className(type.name));
  }

  static List<Members.Field> constantsOf(ClassNode type) {
    return Members.fieldsOf(type).stream()
        .filter(field -> field.is(ACC_ENUM) && field.is(ACC_STATIC))
        .toList();
  }

  static Type.Enumeration enumeration(ClassNode type) {
    return new Type.Enumeration(
        Descriptors.className(type.name),
        constantsOf(type).stream().map(field -> field.node().name).toList());
  }

  /** The enum that the class is, or is the body of a constant of. */
  Optional<ClassNode> enumOf(ClassNode type) {
    return classes.superclasses(type).stream().filter(ClassFiles::isEnum).findFirst();
  }

  /** See {@link Declarations#fieldName}. */
  String fieldName(Members.Field field) {
    if (isOuter(field)) {
      return outerField(field.owner());
    }
    long hidden =
        members.instanceFields(field.owner()).stream()
            .filter(other -> !other.equals(field) && other.node().name.equals(field.node().name))
            .filter(other -> !other.is(ACC_SYNTHETIC) || field.is(ACC_SYNTHETIC))
            .filter(
                other ->
                    isJdkInternal(other) == isJdkInternal(field)
                        && !other.owner().equals(field.owner()))
            .count();
    return field.node().name + "$".repeat((int) hidden) + (isJdkInternal(field) ? "$internal" : "");
  }

  private static boolean isJdkInternal(Members.Field field) {
    return field.owner().name.startsWith("java/")
        && !field.is(ACC_PUBLIC | ACC_PROTECTED)
        && !ClassFiles.isRecord(field.owner());
  }

  static boolean isOuter(Members.Field field) {
    return field.is(ACC_SYNTHETIC)
        && field.node().name.startsWith("this$")
        && ClassFiles.isInner(field.owner());
  }

  /** An inner class has this even where javac has left it out as unused, since exports set it. */
  String outerField(ClassNode inner) {
    return Declarations.capturedField("outer", classes.supertypes(inner).size(), 0);
  }

  /** See {@link MethodRef#description}. */
  Function description(ClassNode type, MethodRef ref) {
    List<Type.Field> fields = new ArrayList<>();
    List<String> changeable = new ArrayList<>();
    for (Members.Field field : members.instanceFields(type)) {
      if (!isOuter(field)) {
        fields.add(new Type.Field(fieldName(field), declared(field.node().desc)));
      }
      // A reference that a constructor may skip must start as null, which only these do.
      if (!field.is(ACC_FINAL)
          && !(Descriptors.isPrimitive(field.node().desc) && members.neverChanges(field))) {
        changeable.add(fieldName(field));
      }
    }
    classes.superclasses(type).stream()
        .filter(ClassFiles::isInner)
        .forEach(inner -> fields.add(new Type.Field(outerField(inner), Type.Open.OBJECT)));
    if (fields.stream().map(Type.Field::name).distinct().count() < fields.size()) {
      throw new UnusableCode(
          Problem.UNSUPPORTED,
          MethodRef.simpleName(ref.owner()) + ", which has two fields of one name,");
    }
    List<String> supertypes =
        classes.supertypes(type).stream().map(each -> Descriptors.className(each.name)).toList();
    Pos pos = new Pos("", 0);
    return new Function(
        ref,
        List.of(),
        stored(ref.owner()).orElse(Type.Open.OBJECT),
        List.of(Stmt.of(new Op.ClassInfo(supertypes, fields, changeable), pos)),
        pos);
  }

  /** The form that the class's declarations give its values in memory, if they give one. */
  Optional<Type> stored(String className) {
    return declarations
        .typeNamed(className)
        .flatMap(element -> new StoredTypes(declarations).of(element.asType()));
  }
}
