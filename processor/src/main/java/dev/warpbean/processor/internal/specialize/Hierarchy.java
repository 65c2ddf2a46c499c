package dev.warpbean.processor.internal.specialize;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.TypeBindings;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Answers what Java's declarations say about the class of a specialised value. */
final class Hierarchy {
  private static final Set<String> OF_ARRAYS =
      Set.of("java.lang.Object", "java.lang.Cloneable", "java.io.Serializable");

  private final Specializer specializer;

  Hierarchy(Specializer specializer) {
    this.specializer = specializer;
  }

  /** The binary name of the class of a value with one case; for an array, its label. */
  static String className(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.isDeferred() ? Type.Open.STRING_NAME : struct.name();
    } else if (type instanceof Type.Reference object) {
      return object.target().name();
    } else if (type instanceof Type.Enumeration enumeration) {
      return enumeration.name();
    } else if (type instanceof Type.Foreign foreign) {
      return foreign.name();
    } else if (type instanceof Type.Open open) {
      return open.name();
    } else if (type instanceof Type.Primitive primitive) {
      return TypeMapper.boxOf(primitive);
    } else if (type instanceof Type.Span) {
      return Declarations.DEVICE_PACKAGE + "Span";
    } else if (type instanceof Type.Tile) {
      return Type.Tile.CLASS;
    } else if (type.isClassObject()) {
      return Class.class.getName();
    }
    return type instanceof Type.Text ? Type.Open.STRING_NAME : type.label();
  }

  Optional<Op.ClassInfo> info(String className) {
    return Specializer.isClosureName(className)
        ? Optional.empty()
        : specializer.library.describe(className);
  }

  Op.ClassInfo requireInfo(String className, Pos pos) {
    return info(className)
        .orElseThrow(
            () ->
                specializer.library.find(MethodRef.description(className))
                        instanceof Library.Unusable unusable
                    ? unusable.at(pos)
                    : Problem.NO_SOURCE.at(pos, MethodRef.simpleName(className)));
  }

  /** With each class in it that {@link StoredTypes} has a form for in that form. */
  Type closed(Type type) {
    if (type instanceof Type.Open open) {
      return description(open.name()).map(Function::result).filter(Type::isConcrete).orElse(type);
    }
    return type.isConcrete() ? type : TypeBindings.withParts(type, this::closed);
  }

  boolean isInstance(Type type, String className, Pos pos) {
    return supertypes(type)
        .orElseThrow(() -> Problem.NO_SOURCE.at(pos, "A test of the class of " + type.label()))
        .contains(className);
  }

  /** As {@link #isInstance}, but true of a local record that an old export does not describe. */
  boolean mayBe(Type type, String className) {
    return supertypes(type).map(all -> all.contains(className)).orElse(true);
  }

  /** Whether it is an object of an ordinary class, whose identity Java programs can rely on. */
  boolean isObject(Type type) {
    return (type instanceof Type.Reference
        || (type instanceof Type.Struct struct
            && !Strings.isString(struct)
            && info(struct.name())
                .filter(info -> !info.supertypes().contains("java.lang.Record"))
                .isPresent()));
  }

  boolean hasChangeableFields(Type type) {
    return isObject(type)
        && info(className(type)).filter(info -> !info.changeable().isEmpty()).isPresent();
  }

  private Optional<Collection<String>> supertypes(Type type) {
    if (type instanceof Type.Array array) {
      Set<String> all = new HashSet<>(OF_ARRAYS);
      if (array.indexed() instanceof Type.Primitive element) {
        all.add("[" + element.descriptor());
      }
      return Optional.of(all);
    } else if (specializer.deferred(type).isPresent()) {
      return Optional.empty();
    }
    String name =
        specializer.closure(type).map(Specializer.Closure::implemented).orElse(className(type));
    return info(name).map(Op.ClassInfo::supertypes);
  }

  private Optional<Function> description(String className) {
    return !Specializer.isClosureName(className)
            && specializer.library.find(MethodRef.description(className))
                instanceof Library.Found found
        ? Optional.of(found.function())
        : Optional.empty();
  }
}
