package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.diagnostics.Reporter;
import dev.warpbean.processor.internal.ir.Layout;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** Checks the types that cross between the host and a device. */
public final class Crossing {
  /** CUDA's 4 KiB, less the runtime's own parameter. */
  public static final int MOST_PARAMETER_BYTES = 4048;

  private static final int MOST_ELEMENT_BYTES = 4096;

  private final Declarations declarations;
  private final TypeMapper mapper;
  private final StoredTypes stored;
  private final Reporter reporter;

  /** The records that are being taken apart, outermost first. */
  private final List<TypeMirror> assembling = new ArrayList<>();

  Crossing(Declarations declarations, Reporter reporter) {
    this.declarations = declarations;
    this.mapper = new TypeMapper(declarations);
    this.stored = new StoredTypes(declarations);
    this.reporter = reporter;
  }

  /** Empty after an error, here and below. */
  Optional<Argument> readForKernel(VariableElement parameter) {
    return argument(parameter.getSimpleName().toString(), parameter.asType(), parameter, true);
  }

  Optional<Argument> readForMap(VariableElement parameter) {
    return argument(parameter.getSimpleName().toString(), parameter.asType(), parameter, false);
  }

  Optional<Argument> readReceiver(TypeElement record, Element kernel) {
    return isValue(record.asType())
        ? argument("self", record.asType(), kernel, true)
        : assembled("self", "", (DeclaredType) record.asType(), kernel, true);
  }

  Optional<Kernel.Parameter> readValue(String name, TypeMirror javaType, Element at) {
    return parameter(name, javaType, at, false);
  }

  /** {@code mayChange}: whether an array may hold objects whose fields can change. */
  private Optional<Argument> argument(String name, TypeMirror type, Element at, boolean mayChange) {
    if (!(mapper.map(type).orElse(null) instanceof Type.Struct record
        && record.contains(Type::isView))) {
      return parameter(name, type, at, mayChange).map(Argument.class::cast);
    } else if (assembling.stream().anyMatch(outer -> declarations.types.isSameType(outer, type))) {
      reporter.error(Problem.PARAMETER_TYPE, at, type, name, ": it contains itself");
    } else if (!isFullyNamed(withArguments(type))) {
      reporter.error(Problem.PARAMETER_TYPE, at, type, name, "");
    } else if (isVisible(withArguments(type), at)) {
      return assembled(name, name + ".", (DeclaredType) type, at, mayChange);
    }
    return Optional.empty();
  }

  private Optional<Argument> assembled(
      String name, String prefix, DeclaredType type, Element at, boolean mayChange) {
    TypeElement record = (TypeElement) type.asElement();
    List<TypeMirror> types = declarations.componentTypes(type);
    List<Argument> components = new ArrayList<>();
    List<Type.Field> fields = new ArrayList<>();
    assembling.add(type);
    for (int i = 0; i < types.size(); i++) {
      String own = record.getRecordComponents().get(i).getSimpleName().toString();
      Optional<Argument> component = argument(prefix + own, types.get(i), at, mayChange);
      component.ifPresent(components::add);
      component.ifPresent(valid -> fields.add(new Type.Field(own, valid.type())));
    }
    assembling.remove(assembling.size() - 1);
    return components.size() < types.size()
        ? Optional.empty()
        : Optional.of(
            new Argument.Assembled(
                name,
                type,
                new Type.Struct(declarations.binaryName(record), fields),
                declarations.ref(declarations.canonicalConstructor(record)),
                components));
  }

  private Optional<Kernel.Parameter> parameter(
      String name, TypeMirror javaType, Element at, boolean mayChange) {
    Optional<Kernel.Parameter> mapped =
        (mayChange ? stored.ofParameter(javaType) : stored.of(javaType))
            .map(type -> new Kernel.Parameter(name, javaType, type))
            .filter(Crossing::canCross);
    if (mapped.isEmpty() || !isFullyNamed(namedFor(javaType))) {
      reporter.error(
          Problem.PARAMETER_TYPE,
          at,
          javaType,
          name,
          mapped.isEmpty() ? Blame.of(javaType, mayChange, declarations) : "");
      return Optional.empty();
    }
    Type plain = mapped.get().plainType();
    long bytes = Layout.of(plain).bytes();
    if (!isVisible(namedFor(javaType), at)) {
      return Optional.empty();
    } else if (bytes > MOST_ELEMENT_BYTES) {
      reporter.error(
          Problem.PARAMETERS_TOO_LARGE,
          at,
          "One " + plain.label() + " takes",
          bytes,
          MOST_ELEMENT_BYTES);
      return Optional.empty();
    }
    return mapped;
  }

  /** Whether it is no array, and could be an element of any array. */
  boolean isValue(TypeMirror type) {
    return type.getKind() != TypeKind.VOID
        && stored
            .of(type)
            .filter(mapped -> !mapped.isView() && canCross(new Kernel.Parameter("", type, mapped)))
            .isPresent();
  }

  /** A box is only a type argument here: {@code Float[]} has no device array to match it. */
  private static boolean canCross(Kernel.Parameter parameter) {
    return parameter.plainType().isPlain()
        && (parameter.type() instanceof Type.Span
            || !(parameter.plainType() instanceof Type.Primitive)
            || parameter.plainJavaType().getKind().isPrimitive());
  }

  /** Codecs call constructors, which take no wildcards, from static methods. */
  private static boolean isFullyNamed(Stream<TypeMirror> types) {
    return types.noneMatch(
        type -> type.getKind() == TypeKind.WILDCARD || type.getKind() == TypeKind.TYPEVAR);
  }

  /** Whether the launcher of {@code at} can name them all. Reports the first that it cannot. */
  private boolean isVisible(Stream<TypeMirror> types, Element at) {
    PackageElement launcherPackage = declarations.elements.getPackageOf(at);
    Optional<Element> hidden =
        types.flatMap(type -> hiddenPart(type, launcherPackage).stream()).findFirst();
    hidden.ifPresent(part -> reporter.error(Problem.PRIVATE_KERNEL, at, part.getSimpleName()));
    return hidden.isEmpty();
  }

  private Optional<Element> hiddenPart(TypeMirror type, PackageElement launcherPackage) {
    for (Element part = type instanceof DeclaredType declared ? declared.asElement() : null;
        part instanceof TypeElement;
        part = part.getEnclosingElement()) {
      if (Declarations.has(part, Modifier.PRIVATE)
          || (!Declarations.has(part, Modifier.PUBLIC)
              && !declarations.elements.getPackageOf(part).equals(launcherPackage))) {
        return Optional.of(part);
      }
    }
    return Optional.empty();
  }

  boolean isMissing(TypeMirror type, Set<Element> seen) {
    if (type.getKind() == TypeKind.ERROR) {
      return true;
    }
    List<TypeMirror> inner = new ArrayList<>(arguments(type));
    if (type instanceof DeclaredType declared && seen.add(declared.asElement())) {
      inner.addAll(cases(declared));
      inner.addAll(parts(declared));
    }
    return inner.stream().anyMatch(part -> isMissing(part, seen));
  }

  /** The types that a launcher names for one that crosses. */
  private Stream<TypeMirror> namedFor(TypeMirror type) {
    Stream<? extends TypeMirror> inside;
    if (!(type instanceof DeclaredType declared) || isBuiltIn(declared, declarations)) {
      inside = arguments(type).stream().flatMap(this::namedFor);
    } else if (cases(declared).isEmpty()) {
      inside = parts(declared).stream().flatMap(this::namedFor);
    } else {
      inside =
          cases(declared).stream()
              .flatMap(
                  each ->
                      Stream.concat(
                          withArguments(each), parts(each).stream().flatMap(this::namedFor)));
    }
    return Stream.concat(withArguments(type), inside);
  }

  private static Stream<TypeMirror> withArguments(TypeMirror type) {
    return Stream.concat(
        Stream.of(type), arguments(type).stream().flatMap(Crossing::withArguments));
  }

  /** A class's type arguments, or an array's component. */
  private static List<? extends TypeMirror> arguments(TypeMirror type) {
    if (type instanceof ArrayType array) {
      return List.of(array.getComponentType());
    }
    return type instanceof DeclaredType declared ? declared.getTypeArguments() : List.of();
  }

  private List<DeclaredType> cases(DeclaredType type) {
    return StoredTypes.isSealed((TypeElement) type.asElement()) && !isBuiltIn(type, declarations)
        ? stored.casesOf(type)
        : List.of();
  }

  private List<TypeMirror> parts(DeclaredType type) {
    return type.asElement().getKind() == ElementKind.ENUM || isBuiltIn(type, declarations)
        ? List.of()
        : stored.partsOf(type);
  }

  /** Whether it is the JDK's, Warpbean's or bound to C++, so that its fields say nothing. */
  static boolean isBuiltIn(DeclaredType type, Declarations declarations) {
    TypeElement element = (TypeElement) type.asElement();
    String name = declarations.binaryName(element);
    return Annotated.find(element, Annotated.CUDA_CODE).isPresent()
        || (element.getKind() != ElementKind.RECORD
            && (name.startsWith("java.") || Declarations.isOwn(name)));
  }
}
