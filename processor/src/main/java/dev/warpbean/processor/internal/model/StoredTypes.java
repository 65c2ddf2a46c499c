package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;

/**
 * Maps Java types to the form that their values have in memory which the host fills. No value says
 * what those are, so the declarations must: a sealed type is a union of null and all its classes,
 * and any other class stands for exactly itself.
 */
public final class StoredTypes {
  /** A generic class may well be inside itself, as in a pair of pairs, but not without end. */
  static final int MOST_SELF_NESTING = 8;

  private final Declarations declarations;
  private final TypeMapper mapper;
  private final Deque<Element> enclosing = new ArrayDeque<>();
  private int components;

  public StoredTypes(Declarations declarations) {
    this.declarations = declarations;
    this.mapper = new TypeMapper(declarations);
  }

  /** Empty if the declarations leave it open, or it has an object with a field that can change. */
  public Optional<Type> of(TypeMirror type) {
    return start(type, false);
  }

  /** As {@link #of}, but an array's own elements may be objects whose fields can change. */
  public Optional<Type> ofParameter(TypeMirror type) {
    return start(type, type.getKind() == TypeKind.ARRAY);
  }

  /** The records, enums and classes that the values of a sealed type can have. */
  public List<TypeElement> classesOf(TypeElement type) {
    Set<TypeElement> classes = new LinkedHashSet<>();
    if (!isSealed(type) || !Declarations.has(type, Modifier.ABSTRACT)) {
      classes.add(type);
    }
    if (isSealed(type)) {
      type.getPermittedSubclasses()
          .forEach(
              each -> classes.addAll(classesOf((TypeElement) declarations.types.asElement(each))));
    }
    return List.copyOf(classes);
  }

  /** As {@link #classesOf}, with the type arguments that {@code sealed} gives each. */
  public List<DeclaredType> casesOf(DeclaredType sealed) {
    return classesOf((TypeElement) sealed.asElement()).stream()
        .map(each -> withArgumentsFrom(sealed, each))
        .toList();
  }

  private DeclaredType withArgumentsFrom(DeclaredType sealed, TypeElement type) {
    if (type.getTypeParameters().isEmpty()) {
      return (DeclaredType) type.asType();
    }
    Map<Element, TypeMirror> arguments = new HashMap<>();
    bind(type.asType(), sealed, arguments);
    return declarations.types.getDeclaredType(
        type,
        type.getTypeParameters().stream()
            .map(parameter -> arguments.getOrDefault(parameter, parameter.asType()))
            .toArray(TypeMirror[]::new));
  }

  /** Finds the type variables that {@code type} passes on to its supertype {@code sealed}. */
  private void bind(TypeMirror type, DeclaredType sealed, Map<Element, TypeMirror> arguments) {
    if (!(type instanceof DeclaredType declared)
        || !declared.asElement().equals(sealed.asElement())) {
      declarations.types.directSupertypes(type).forEach(parent -> bind(parent, sealed, arguments));
      return;
    }
    List<? extends TypeMirror> passed = declared.getTypeArguments();
    for (int i = 0; i < Math.min(passed.size(), sealed.getTypeArguments().size()); i++) {
      if (passed.get(i) instanceof TypeVariable variable) {
        arguments.put(variable.asElement(), sealed.getTypeArguments().get(i));
      }
    }
  }

  public static boolean isSealed(TypeElement type) {
    return Declarations.has(type, Modifier.SEALED) && type.getKind() != ElementKind.ENUM;
  }

  private Optional<Type> start(TypeMirror type, boolean mayChange) {
    components = 0;
    return stored(type, mayChange);
  }

  private Optional<Type> stored(TypeMirror type, boolean mayChange) {
    Optional<Type> mapped = mapper.map(type);
    if (mapped.isEmpty() || mapped.get().isConcrete()) {
      return mapped;
    } else if (type instanceof ArrayType array && mapped.get() instanceof Type.Array whole) {
      return stored(array.getComponentType(), mayChange)
          .map(row -> new Type.Array(whole.rank() == 1 ? row : row.parts().get(0), whole.rank()));
    } else if (!(type instanceof DeclaredType declared)) {
      return Optional.empty();
    } else if (mapped.get() instanceof Type.Span) {
      return declared.getTypeArguments().stream()
          .findFirst()
          .flatMap(this::value)
          .map(Type.Span::new);
    } else {
      TypeElement element = (TypeElement) declared.asElement();
      return isSealed(element) ? union(declared) : struct(declared, mayChange);
    }
  }

  private Optional<Type> value(TypeMirror type) {
    return stored(type, false);
  }

  private Optional<Type> union(DeclaredType sealed) {
    List<Type> cases = new ArrayList<>(List.of(Type.Null.NULL));
    for (DeclaredType each : casesOf(sealed)) {
      Optional<Type> type = ofCase(each);
      if (type.isEmpty()) {
        return type;
      }
      cases.add(type.get());
    }
    return Optional.of(Type.Union.of(cases));
  }

  /** For the objects of exactly that class, even if it is sealed too. */
  private Optional<Type> ofCase(DeclaredType type) {
    return isSealed((TypeElement) type.asElement()) ? struct(type, false) : value(type);
  }

  private Optional<Type> struct(DeclaredType type, boolean mayChange) {
    TypeElement element = (TypeElement) type.asElement();
    String name = declarations.binaryName(element);
    boolean record = element.getKind() == ElementKind.RECORD;
    if (!(record || isSelfContained(element, mayChange))
        || Collections.frequency(enclosing, element) == MOST_SELF_NESTING) {
      return Optional.empty();
    }
    enclosing.push(element);
    try {
      List<String> names =
          record
              ? element.getRecordComponents().stream()
                  .map(each -> each.getSimpleName().toString())
                  .toList()
              : declarations.instanceFields(element).stream().map(declarations::fieldName).toList();
      List<TypeMirror> types = partsOf(type);
      List<Type.Field> fields = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        Optional<Type> part =
            ++components > TypeMapper.MOST_COMPONENTS ? Optional.empty() : value(types.get(i));
        if (part.isEmpty()) {
          return part;
        }
        fields.add(new Type.Field(names.get(i), part.get()));
      }
      return Optional.of(new Type.Struct(name, fields));
    } finally {
      enclosing.pop();
    }
  }

  /** The types of a record's components or a class's fields, with type arguments filled in. */
  public List<TypeMirror> partsOf(DeclaredType type) {
    TypeElement element = (TypeElement) type.asElement();
    return element.getKind() == ElementKind.RECORD
        ? declarations.componentTypes(type)
        : declarations.instanceFields(element).stream()
            .map(field -> declarations.types.asMemberOf(type, field))
            .toList();
  }

  /** Whether its declared fields are all that there is to one of its objects. */
  private boolean isSelfContained(TypeElement type, boolean mayChange) {
    return type.getKind() == ElementKind.CLASS
        && !declarations.binaryName(type).startsWith("java.")
        && declarations.withSupertypes(type).stream()
            .filter(each -> each.getKind() == ElementKind.CLASS)
            .map(declarations::binaryName)
            .allMatch(
                name -> !name.startsWith("java.") || Declarations.EMPTY_CLASSES.contains(name))
        && !Declarations.has(type, Modifier.ABSTRACT)
        && (mayChange || declarations.hasOnlyFinalFields(type))
        && !mayCapture(type);
  }

  /** Whether its objects may hold an outer object, or local variables. */
  boolean mayCapture(TypeElement type) {
    return declarations.withSupertypes(type).stream()
        .anyMatch(
            each ->
                Declarations.isInner(each)
                    || each.getNestingKind() == NestingKind.LOCAL
                    || each.getNestingKind() == NestingKind.ANONYMOUS);
  }
}
