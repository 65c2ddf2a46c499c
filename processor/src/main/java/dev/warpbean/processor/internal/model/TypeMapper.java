package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Maps Java types to device types. */
public final class TypeMapper {
  public static final int MOST_DIMENSIONS = 3;

  /** Bounds the time spent on records that nest records, which can double at each level. */
  public static final int MOST_COMPONENTS = 1024;

  private static final Map<String, Type.Primitive> BOXES =
      Map.of(
          "java.lang.Boolean",
          Type.Primitive.BOOLEAN,
          "java.lang.Byte",
          Type.Primitive.BYTE,
          "java.lang.Character",
          Type.Primitive.CHAR,
          "java.lang.Short",
          Type.Primitive.SHORT,
          "java.lang.Integer",
          Type.Primitive.INT,
          "java.lang.Long",
          Type.Primitive.LONG,
          "java.lang.Float",
          Type.Primitive.FLOAT,
          "java.lang.Double",
          Type.Primitive.DOUBLE);

  private final Declarations declarations;
  private final Set<String> enclosingRecords = new HashSet<>();
  private int components;

  public TypeMapper(Declarations declarations) {
    this.declarations = declarations;
  }

  public static boolean isBox(String binaryName) {
    return BOXES.containsKey(binaryName);
  }

  public static Optional<Type.Primitive> unboxed(String binaryName) {
    return Optional.ofNullable(BOXES.get(binaryName));
  }

  /** The binary name of the class that boxes {@code type}. */
  public static String boxOf(Type.Primitive type) {
    return BOXES.keySet().stream()
        .filter(box -> BOXES.get(box) == type)
        .findFirst()
        .orElse("java.lang.Void");
  }

  /** Empty if the device has no such values. */
  public Optional<Type> map(TypeMirror type) {
    components = 0;
    return Optional.ofNullable(map(type, 0));
  }

  /** As {@link #map}, but a box stays open, so that an element or a field of it starts as null. */
  public Optional<Type> mapKeepingBox(TypeMirror type) {
    return map(type)
        .map(
            mapped ->
                mapped instanceof Type.Primitive boxed && !type.getKind().isPrimitive()
                    ? new Type.Open(boxOf(boxed), List.of())
                    : mapped);
  }

  private @Nullable Type map(TypeMirror type, int interfaceDepth) {
    return switch (type.getKind()) {
      case VOID, BOOLEAN, BYTE, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE ->
          Type.Primitive.valueOf(type.getKind().name());
      case ARRAY -> array(map(((ArrayType) type).getComponentType(), interfaceDepth));
      case DECLARED -> declared((DeclaredType) type, interfaceDepth);
      case TYPEVAR -> variable((TypeVariable) type, interfaceDepth);
      case WILDCARD -> wildcard((WildcardType) type, interfaceDepth);
      case INTERSECTION -> Type.Open.OBJECT;
      case NULL -> Type.Null.NULL;
      default -> null;
    };
  }

  private static @Nullable Type array(@Nullable Type component) {
    if (component instanceof Type.Array rows) {
      return rows.rank() < MOST_DIMENSIONS ? new Type.Array(rows.element(), rows.rank() + 1) : null;
    }
    return component == null ? null : new Type.Array(component, 1);
  }

  private @Nullable Type wildcard(WildcardType type, int interfaceDepth) {
    TypeMirror bound =
        type.getExtendsBound() != null ? type.getExtendsBound() : type.getSuperBound();
    return bound == null ? Type.Open.OBJECT : map(bound, interfaceDepth);
  }

  private @Nullable Type variable(TypeVariable type, int interfaceDepth) {
    Element element = type.asElement();
    boolean captured = !SourceVersion.isIdentifier(element.getSimpleName());
    if (captured
        || (declarations.types.asElement(type.getUpperBound()) instanceof TypeElement bound
            && isBox(bound.getQualifiedName().toString()))) {
      return map(type.getUpperBound(), interfaceDepth);
    }
    // A method's type parameter may hide its class's.
    boolean ofClass = ((TypeParameterElement) element).getGenericElement() instanceof TypeElement;
    return new Type.Variable((ofClass ? "class." : "") + element.getSimpleName());
  }

  private @Nullable Type declared(DeclaredType type, int interfaceDepth) {
    TypeElement element = (TypeElement) type.asElement();
    String name = declarations.binaryName(element);
    Optional<Annotated> binding = Annotated.find(element, Annotated.CUDA_CODE);
    if (isBox(name)) {
      return BOXES.get(name);
    } else if (binding.isPresent()) {
      return new Type.Foreign(
          name,
          binding.get().text("value"),
          binding.get().list("include", String.class),
          Annotated.intrinsic(element).choice("is", Meaning.OPAQUE));
    } else if (name.equals("dev.warpbean.device.Span")) {
      Type spanned =
          type.getTypeArguments().isEmpty()
              ? Type.Open.OBJECT
              : map(type.getTypeArguments().get(0), interfaceDepth);
      return spanned == null ? null : new Type.Span(spanned);
    } else if (element.getKind() == ElementKind.RECORD) {
      String instance = interfaceDepth + type.toString();
      if (!enclosingRecords.add(instance)) {
        return open(name, type, interfaceDepth);
      }
      Type struct = struct(name, type, interfaceDepth);
      enclosingRecords.remove(instance);
      return struct;
    } else if (element.getKind() == ElementKind.ENUM) {
      return element.getNestingKind() == NestingKind.ANONYMOUS
          ? map(element.getSuperclass(), interfaceDepth)
          : new Type.Enumeration(
              name,
              Declarations.enumConstants(element).stream()
                  .map(constant -> constant.getSimpleName().toString())
                  .toList());
    } else if (element.getKind() == ElementKind.INTERFACE
        || isOrdinaryClass(element)
        || name.equals(Type.Tile.CLASS)) {
      return open(name, type, interfaceDepth);
    }
    return null;
  }

  /** Not one of Warpbean's, nor bound to C++, nor a subclass of such a class. */
  private boolean isOrdinaryClass(TypeElement type) {
    return type.getKind() == ElementKind.CLASS
        && !Declarations.isOwn(declarations.binaryName(type))
        && Annotated.find(type, Annotated.CUDA_CODE).isEmpty()
        && declarations.superclass(type).map(this::isOrdinaryClass).orElse(true);
  }

  /** The arguments only help to find type parameters, so deep or unmappable ones may be vague. */
  private Type open(String name, DeclaredType type, int interfaceDepth) {
    List<Type> arguments = new ArrayList<>();
    for (TypeMirror argument : type.getTypeArguments()) {
      Type mapped = interfaceDepth < 2 ? map(argument, interfaceDepth + 1) : null;
      arguments.add(mapped == null ? Type.Open.OBJECT : mapped);
    }
    return new Type.Open(name, arguments);
  }

  private @Nullable Type struct(String name, DeclaredType type, int interfaceDepth) {
    List<? extends RecordComponentElement> declared =
        ((TypeElement) type.asElement()).getRecordComponents();
    List<TypeMirror> componentTypes = declarations.componentTypes(type);
    List<Type.Field> fields = new ArrayList<>();
    for (int i = 0; i < declared.size(); i++) {
      // A record that contains itself with ever larger type arguments ends here too.
      Type component =
          ++components > MOST_COMPONENTS ? null : map(componentTypes.get(i), interfaceDepth);
      if (component == null) {
        return null;
      }
      fields.add(new Type.Field(declared.get(i).getSimpleName().toString(), component));
    }
    return new Type.Struct(name, fields);
  }
}
