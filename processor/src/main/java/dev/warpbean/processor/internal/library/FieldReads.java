package dev.warpbean.processor.internal.library;

import static java.util.Objects.requireNonNull;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Stmt;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.Var;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.StoredTypes;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.util.ElementFilter;

/** Makes the functions that give the JVM's own value of a static field, or of an enum's field. */
public final class FieldReads {
  private final Declarations declarations;

  public FieldReads(Declarations declarations) {
    this.declarations = declarations;
  }

  /** Whether the operation gives the same on a device as on the JVM, from its operands alone. */
  public static boolean isArithmetic(Op op) {
    return op instanceof Op.Unary || op instanceof Op.Binary || op == Op.Simple.CAST;
  }

  /** {@code type} is storable. With no {@code sizes}, its arrays may have any shape. */
  public Function of(VariableElement field, Type type, List<Integer> sizes, Pos pos) {
    MethodRef ref = declarations.fieldRef(field);
    return Declarations.has(field, Modifier.STATIC)
        ? giving(ref, List.of(), staticValue(ref, type, sizes, pos), pos)
        : ofEnum(
            ref,
            (Type.Enumeration)
                new TypeMapper(declarations)
                    .map(Declarations.ownerOf(field).asType())
                    .orElseThrow(),
            type,
            pos);
  }

  public static Expr staticValue(MethodRef field, Type type, List<Integer> sizes, Pos pos) {
    Type element = type.ragged();
    for (int i = 0; i < sizes.size(); i++) {
      element = element.indexed();
    }
    return Expr.apply(
        new Op.Static(field, sizes),
        sizes.isEmpty() ? element : new Type.Array(element, sizes.size()),
        pos);
  }

  public static Function ofEnum(MethodRef field, Type.Enumeration owner, Type type, Pos pos) {
    Function.Parameter self = new Function.Parameter(new Var("self", 1), owner);
    Expr all =
        Expr.apply(
            new Op.Static(field, List.of(owner.constants().size())),
            new Type.Array(type.ragged(), 1),
            pos);
    Expr value =
        Expr.apply(
            Op.Simple.LOAD,
            type.ragged(),
            pos,
            all,
            Expr.convert(self.read(), Type.Primitive.INT, pos));
    return giving(field, List.of(self), value, pos);
  }

  /** It is always computed strictly. */
  public static Function giving(
      MethodRef field, List<Function.Parameter> parameters, Expr value, Pos pos) {
    return new Function(
        field,
        parameters,
        value.type(),
        List.of(new Stmt.Return(value, pos)),
        pos,
        Mode.DEFAULT,
        false);
  }

  /** Empty if the field's type cannot be copied, or a launcher in another module cannot read it. */
  public Optional<Function> fromOutside(VariableElement field, List<Integer> sizes, Pos pos) {
    return new StoredTypes(declarations)
        .of(field.asType())
        .filter(type -> type.isStorable() && closedPackage(field, type).isEmpty())
        .map(type -> of(field, type, sizes, pos));
  }

  /** A package that must be opened before another module can read the field and its objects. */
  public Optional<PackageElement> closedPackage(VariableElement field, Type type) {
    List<Element> read = new ArrayList<>(isExported(field) ? List.of() : List.of(field));
    type.contains(
        part -> {
          if (part instanceof Type.Struct struct) {
            // An inherited field may be another package's.
            declarations
                .typeNamed(struct.name())
                .ifPresent(
                    owner -> {
                      read.add(owner);
                      read.addAll(declarations.instanceFields(owner));
                    });
          }
          return false;
        });
    return read.stream()
        .map(declarations.elements::getPackageOf)
        .filter(each -> !isOpen(each))
        .findFirst();
  }

  private boolean isOpen(PackageElement where) {
    ModuleElement module = declarations.elements.getModuleOf(where);
    return module == null
        || module.isUnnamed()
        || module.isOpen()
        || declarations.elements.isAutomaticModule(module)
        || ElementFilter.opensIn(module.getDirectives()).stream()
            .anyMatch(opens -> opens.getPackage().equals(where));
  }

  private boolean isExported(Element element) {
    if (element instanceof PackageElement where) {
      ModuleElement module = declarations.elements.getModuleOf(where);
      return module == null
          || ElementFilter.exportsIn(module.getDirectives()).stream()
              .anyMatch(exports -> exports.getPackage().equals(where));
    }
    return Declarations.has(element, Modifier.PUBLIC)
        && isExported(requireNonNull(element.getEnclosingElement()));
  }
}
