package dev.warpbean.processor.internal.frontend;

import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.StoredTypes;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Makes a class's {@link MethodRef#description}. Its result is the class's stored type, if any. */
final class Descriptions {
  private final Declarations declarations;
  private final Captures captures;

  Descriptions(Declarations declarations, Captures captures) {
    this.declarations = declarations;
    this.captures = captures;
  }

  /** {@code library} describes its superclass, which may have fields that javac does not show. */
  Function of(TypeElement type, MethodRef ref, Library library) {
    List<Type.Field> fields = new ArrayList<>();
    List<String> changeable = new ArrayList<>();
    if (new TypeMapper(declarations).map(type.asType()).orElse(null) instanceof Type.Open
        && !ref.owner().startsWith("java.")) {
      declarations
          .superclass(type)
          .flatMap(parent -> library.describe(declarations.binaryName(parent)))
          .ifPresent(
              inherited -> {
                fields.addAll(inherited.fields());
                changeable.addAll(inherited.changeable());
              });
      for (VariableElement field : declarations.instanceFields(type)) {
        if (Declarations.ownerOf(field).equals(type)) {
          fields.add(field(declarations.fieldName(field), field));
          changeable.addAll(
              Declarations.has(field, Modifier.FINAL)
                  ? List.of()
                  : List.of(declarations.fieldName(field)));
        }
      }
      captures
          .of(type)
          .forEach(captured -> fields.add(field(captures.fieldName(type, captured), captured)));
    }

    List<String> supertypes =
        declarations.withSupertypes(type).stream().map(declarations::binaryName).toList();
    Pos pos = new Pos("", 0);
    return new Function(
        ref,
        List.of(),
        new StoredTypes(declarations).of(type.asType()).orElse(Type.Open.OBJECT),
        List.of(Stmt.of(new Op.ClassInfo(supertypes, fields, changeable), pos)),
        pos);
  }

  /** One of a type that the device lacks can still be null, as long as nothing uses it. */
  private Type.Field field(String name, Element variable) {
    return new Type.Field(
        name,
        new TypeMapper(declarations).mapKeepingBox(variable.asType()).orElse(Type.Open.OBJECT));
  }
}
