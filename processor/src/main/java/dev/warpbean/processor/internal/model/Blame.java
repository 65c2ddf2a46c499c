package dev.warpbean.processor.internal.model;

import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/** Names the innermost part that keeps a type from crossing. */
final class Blame {
  private final Declarations declarations;
  private final StoredTypes stored;
  private final List<DeclaredType> outer = new ArrayList<>();

  /** Where a type stands in a parameter, as {@code component in.label}; or the whole of it. */
  private record Place(String kind, String path) {
    static final Place WHOLE = new Place("", "");

    Place then(String kind, Object name) {
      return new Place(kind, path.isEmpty() ? name.toString() : path + "." + name);
    }

    @Override
    public String toString() {
      return "its " + kind + " " + path;
    }
  }

  private Blame(Declarations declarations) {
    this.declarations = declarations;
    this.stored = new StoredTypes(declarations);
  }

  /**
   * The end of a sentence, or nothing if the type's name says it all.
   *
   * @param mayChange whether an array's own elements may be objects whose fields can change
   */
  static String of(TypeMirror type, boolean mayChange, Declarations declarations) {
    if (type.toString().equals(KernelReader.TEAM)) {
      return ": only the first parameter of a @GpuKernel can be a Team";
    }
    TypeMirror element = type;
    while (element instanceof ArrayType array) {
      element = array.getComponentType();
    }
    if (new TypeMapper(declarations).map(type).orElse(null) instanceof Type.Span) {
      element =
          ((DeclaredType) type)
              .getTypeArguments().stream().map(TypeMirror.class::cast).findFirst().orElse(type);
    }
    return new Blame(declarations)
        .explain(element, Place.WHOLE, mayChange && type instanceof ArrayType)
        .map(reason -> ": " + reason)
        .orElse("");
  }

  private Optional<String> explain(TypeMirror type, Place place, boolean mayChange) {
    Optional<String> itsType =
        place.path.isEmpty() ? Optional.empty() : Optional.of(place + " is of type " + type);
    if (!(type instanceof DeclaredType declared) || Crossing.isBuiltIn(declared, declarations)) {
      return itsType;
    } else if (!StoredTypes.isSealed((TypeElement) declared.asElement())) {
      return explainClass(declared, place, mayChange).or(() -> itsType);
    }
    return stored.casesOf(declared).stream()
        .filter(each -> each.asElement().getKind() != ElementKind.ENUM)
        .flatMap(
            each ->
                explainClass(each, place.then("class", each.asElement().getSimpleName()), false)
                    .stream())
        .findFirst()
        .or(() -> itsType);
  }

  private Optional<String> explainClass(DeclaredType type, Place place, boolean mayChange) {
    TypeElement element = (TypeElement) type.asElement();
    boolean record = element.getKind() == ElementKind.RECORD;
    List<? extends Element> parts =
        record ? element.getRecordComponents() : declarations.instanceFields(element);
    Optional<? extends Element> changing =
        parts.stream()
            .filter(part -> !record && !mayChange && !Declarations.has(part, Modifier.FINAL))
            .findFirst();
    if (outer.stream().anyMatch(each -> declarations.types.isSameType(each, type))
        || outer.stream().filter(each -> each.asElement().equals(element)).count()
            == StoredTypes.MOST_SELF_NESTING) {
      return Optional.of(place + " makes it contain itself");
    } else if (Declarations.has(element, Modifier.ABSTRACT)) {
      return Optional.of(
          element.getSimpleName() + " is not sealed, so its values could have any class");
    } else if (!record && stored.mayCapture(element)) {
      return Optional.of(element.getSimpleName() + " is or extends an inner or a local class");
    } else if (changing.isPresent()) {
      return Optional.of(
          "the field "
              + element.getSimpleName()
              + "."
              + changing.get().getSimpleName()
              + " is not final");
    }
    List<TypeMirror> types = stored.partsOf(type);
    for (int i = 0; i < parts.size(); i++) {
      if (stored.of(types.get(i)).filter(Type::isPlain).isEmpty()) {
        outer.add(type);
        return explain(
            types.get(i),
            place.then(record ? "component" : "field", parts.get(i).getSimpleName()),
            false);
      }
    }
    return Optional.empty();
  }
}
