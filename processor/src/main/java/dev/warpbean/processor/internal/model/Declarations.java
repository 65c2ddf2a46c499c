package dev.warpbean.processor.internal.model;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.MethodRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.RecordComponentElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Questions about classes and their members. */
public final class Declarations {
  public static final String DEVICE_PACKAGE = "dev.warpbean.device.";
  public static final Set<String> OBJECT_METHODS =
      Set.of("equals(Ljava/lang/Object;)", "hashCode()", "toString()");

  /** The classes of the JDK that give an object no fields, and have nothing to construct. */
  public static final Set<String> EMPTY_CLASSES =
      Set.of("java.lang.Object", "java.lang.Number", "java.lang.Record");

  public final Elements elements;
  public final Types types;

  /** Local and anonymous classes cannot be looked up by name. */
  private final Map<String, TypeElement> named = new HashMap<>();

  private final Map<TypeElement, Map<String, List<ExecutableElement>>> methods = new HashMap<>();

  public Declarations(Elements elements, Types types) {
    this.elements = elements;
    this.types = types;
  }

  public static TypeElement ownerOf(Element member) {
    return (TypeElement) requireNonNull(member.getEnclosingElement());
  }

  public static boolean has(Element element, Modifier modifier) {
    return element.getModifiers().contains(modifier);
  }

  public static List<VariableElement> enumConstants(TypeElement type) {
    return ElementFilter.fieldsIn(type.getEnclosedElements()).stream()
        .filter(field -> field.getKind() == ElementKind.ENUM_CONSTANT)
        .toList();
  }

  public String binaryName(TypeElement type) {
    String name = elements.getBinaryName(type).toString();
    named.put(name, type);
    return name;
  }

  public Optional<TypeElement> typeNamed(String binaryName) {
    return Optional.ofNullable(
        named.computeIfAbsent(
            binaryName,
            name -> {
              TypeElement type = elements.getTypeElement(name);
              return type != null ? type : elements.getTypeElement(name.replace('$', '.'));
            }));
  }

  public MethodRef ref(ExecutableElement method) {
    return new MethodRef(
        binaryName(ownerOf(method)), method.getSimpleName().toString(), descriptor(method));
  }

  public MethodRef fieldRef(VariableElement field) {
    return new MethodRef(
        binaryName(ownerOf(field)), field.getSimpleName().toString(), MethodRef.FIELD);
  }

  public Optional<VariableElement> field(MethodRef ref) {
    return typeNamed(ref.owner()).stream()
        .flatMap(owner -> ElementFilter.fieldsIn(owner.getEnclosedElements()).stream())
        .filter(field -> field.getSimpleName().contentEquals(ref.name()))
        .findFirst();
  }

  /** The parameters' part of a JVM method descriptor. */
  public String descriptor(ExecutableElement method) {
    return method.getParameters().stream()
        .map(parameter -> descriptor(parameter.asType()))
        .collect(Collectors.joining("", "(", ")"));
  }

  private String descriptor(TypeMirror type) {
    TypeMirror erased = types.erasure(type);
    return switch (erased.getKind()) {
      case ARRAY -> "[" + descriptor(((ArrayType) erased).getComponentType());
      case DECLARED ->
          "L" + binaryName((TypeElement) types.asElement(erased)).replace('.', '/') + ";";
      case BOOLEAN -> "Z";
      case LONG -> "J";
      default -> erased.getKind().name().substring(0, 1);
    };
  }

  public ExecutableElement canonicalConstructor(TypeElement record) {
    String descriptor =
        record.getRecordComponents().stream()
            .map(component -> descriptor(component.asType()))
            .collect(Collectors.joining("", "(", ")"));
    return ElementFilter.constructorsIn(record.getEnclosedElements()).stream()
        .filter(constructor -> descriptor(constructor).equals(descriptor))
        .findFirst()
        .orElseThrow();
  }

  /** The component types of {@code record}, with its type arguments filled in. */
  public List<TypeMirror> componentTypes(DeclaredType record) {
    TypeElement element = (TypeElement) record.asElement();
    if (element.getTypeParameters().isEmpty()) {
      return element.getRecordComponents().stream().map(Element::asType).toList();
    }
    return element.getRecordComponents().stream()
        .map(component -> componentType(record, component))
        .toList();
  }

  /** ecj has no implicit accessors in the rounds, but has the fields. */
  private TypeMirror componentType(DeclaredType record, RecordComponentElement component) {
    if (component.getAccessor() != null) {
      return ((ExecutableType) types.asMemberOf(record, component.getAccessor())).getReturnType();
    }
    return types.asMemberOf(
        record,
        ElementFilter.fieldsIn(record.asElement().getEnclosedElements()).stream()
            .filter(field -> field.getSimpleName().contentEquals(component.getSimpleName()))
            .findFirst()
            .orElseThrow());
  }

  /** {@code type} and all its supertypes, nearest first. */
  public Set<TypeElement> withSupertypes(TypeElement type) {
    Set<TypeElement> all = new LinkedHashSet<>(List.of(type));
    for (TypeMirror parent : types.directSupertypes(type.asType())) {
      if (types.asElement(parent) instanceof TypeElement element) {
        all.addAll(withSupertypes(element));
      }
    }
    return all;
  }

  /** The method that runs when {@code ref}'s name and descriptor are called on {@code type}. */
  public Optional<ExecutableElement> implementation(TypeElement type, MethodRef ref) {
    List<ExecutableElement> candidates =
        methods.computeIfAbsent(type, this::methodsByName).getOrDefault(ref.name(), List.of());
    Optional<ExecutableElement> found =
        candidates.stream()
            .filter(method -> descriptor(method).equals(ref.descriptor()))
            .filter(method -> ownerOf(method).equals(type) || !has(method, Modifier.PRIVATE))
            .findFirst();
    for (ExecutableElement candidate : candidates) {
      if (found.isPresent()
          && !candidate.equals(found.get())
          && elements.overrides(candidate, found.get(), type)) {
        found = Optional.of(candidate);
      }
    }
    return found;
  }

  /** Then {@link #implementation} cannot tell which of the two a call means. */
  public boolean hidesWithoutOverriding(ExecutableElement method) {
    TypeElement owner = ownerOf(method);
    List<ExecutableElement> alike =
        methods
            .computeIfAbsent(owner, this::methodsByName)
            .getOrDefault(method.getSimpleName().toString(), List.of())
            .stream()
            .filter(
                other ->
                    !has(other, Modifier.STATIC)
                        && !has(other, Modifier.PRIVATE)
                        && descriptor(other).equals(descriptor(method)))
            .toList();
    return alike.stream()
        .filter(other -> !elements.getPackageOf(other).equals(elements.getPackageOf(owner)))
        .filter(other -> !has(other, Modifier.PUBLIC) && !has(other, Modifier.PROTECTED))
        .anyMatch(
            other ->
                alike.stream()
                    .noneMatch(between -> elements.overrides(between, other, ownerOf(between))));
  }

  /** The method that a lambda of this interface implements. */
  public Optional<ExecutableElement> functionalMethod(TypeElement type) {
    if (type.getKind() != ElementKind.INTERFACE) {
      return Optional.empty();
    }
    return withSupertypes(type).stream()
        .flatMap(each -> ElementFilter.methodsIn(each.getEnclosedElements()).stream())
        .filter(method -> has(method, Modifier.ABSTRACT) && !isObjectMethod(method))
        .flatMap(method -> implementation(type, ref(method)).stream())
        .filter(method -> has(method, Modifier.ABSTRACT))
        .findFirst();
  }

  private Map<String, List<ExecutableElement>> methodsByName(TypeElement type) {
    return withSupertypes(type).stream()
        .flatMap(each -> each.getEnclosedElements().stream())
        .filter(ExecutableElement.class::isInstance)
        .map(ExecutableElement.class::cast)
        .collect(Collectors.groupingBy(method -> method.getSimpleName().toString()));
  }

  public boolean isObjectMethod(ExecutableElement method) {
    return OBJECT_METHODS.contains(method.getSimpleName() + descriptor(method));
  }

  public Optional<TypeElement> superclass(TypeElement type) {
    return Optional.ofNullable((TypeElement) types.asElement(type.getSuperclass()));
  }

  /** Those that each object of the class has, from its furthest superclass on. */
  public List<VariableElement> instanceFields(TypeElement type) {
    List<VariableElement> fields =
        new ArrayList<>(superclass(type).map(this::instanceFields).orElse(List.of()));
    ElementFilter.fieldsIn(type.getEnclosedElements()).stream()
        .filter(field -> !has(field, Modifier.STATIC))
        .forEach(fields::add);
    return fields;
  }

  /** The field for what an inner or a local class captures; {@code depth} counts its supertypes. */
  public static String capturedField(CharSequence name, int depth, int index) {
    return name + "$" + depth + "$" + index;
  }

  public boolean isThrowable(TypeElement type) {
    return withSupertypes(type).stream()
        .anyMatch(each -> binaryName(each).equals("java.lang.Throwable"));
  }

  /**
   * Its own name, and a {@code $} for each field of a superclass that it hides. The JDK's private
   * ones do not count, since javac may not see them.
   */
  public String fieldName(VariableElement field) {
    long hidden =
        superclass(ownerOf(field)).map(this::instanceFields).orElse(List.of()).stream()
            .filter(other -> other.getSimpleName().equals(field.getSimpleName()))
            .filter(
                other ->
                    has(other, Modifier.PUBLIC)
                        || has(other, Modifier.PROTECTED)
                        || !binaryName(ownerOf(other)).startsWith("java."))
            .count();
    return field.getSimpleName() + "$".repeat((int) hidden);
  }

  public boolean hasOnlyFinalFields(TypeElement type) {
    return instanceFields(type).stream().allMatch(field -> has(field, Modifier.FINAL));
  }

  /** Whether it is a member class whose objects each belong to one of the class around it. */
  public static boolean isInner(TypeElement type) {
    return type.getKind() == ElementKind.CLASS
        && type.getNestingKind() == NestingKind.MEMBER
        && !has(type, Modifier.STATIC);
  }

  /**
   * Whether it is one of Warpbean's intrinsics. {@code GpuRandom} is translated as any library's
   * class is.
   */
  public static boolean isOwn(String className) {
    return className.startsWith(DEVICE_PACKAGE) && !className.equals(DEVICE_PACKAGE + "GpuRandom");
  }
}
