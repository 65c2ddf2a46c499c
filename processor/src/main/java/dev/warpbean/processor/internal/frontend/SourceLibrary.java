package dev.warpbean.processor.internal.frontend;

import static java.util.Objects.requireNonNull;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ImplicitMembers;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/** Finds functions in this compilation's sources, and otherwise in what is already compiled. */
public final class SourceLibrary implements Library {
  private final Javac javac;
  private final Declarations declarations;
  private final Library compiled;
  private final Captures captures;
  private final Map<MethodRef, Lookup> known = new HashMap<>();

  public SourceLibrary(Javac javac, Declarations declarations, Library compiled) {
    this.javac = javac;
    this.declarations = declarations;
    this.compiled = compiled;
    this.captures = new Captures(javac, declarations);
  }

  public boolean hasSource(String binaryName) {
    return declarations.typeNamed(binaryName).filter(javac::hasSource).isPresent();
  }

  @Override
  public Lookup find(MethodRef ref) {
    Lookup lookup = known.get(ref);
    if (lookup == null) {
      lookup =
          declarations
              .typeNamed(ref.owner())
              .map(owner -> findIn(owner, ref))
              .orElseGet(() -> compiled.find(ref));
      known.put(ref, lookup);
    }
    return lookup;
  }

  @Override
  public boolean leavesOutChanges(MethodRef field) {
    return !hasSource(field.owner()) && compiled.leavesOutChanges(field);
  }

  private Lookup findIn(TypeElement owner, MethodRef ref) {
    if (ref.descriptor().equals(MethodRef.DESCRIPTION)) {
      return javac.hasSource(owner) || hasNothingHidden(owner, ref)
          ? new Found(new Descriptions(declarations, captures).of(owner, ref, this), List.of())
          : compiled.find(ref);
    } else if (!javac.hasSource(owner)
        && (!Declarations.isOwn(ref.owner()) || owner.getKind() == ElementKind.RECORD)) {
      return compiled.find(ref);
    } else if (ref.descriptor().equals(MethodRef.STANDARD_TEXT)) {
      return standardText(owner, ref);
    } else if (ref.descriptor().equals(MethodRef.FIELD)
        || ref.descriptor().equals(MethodRef.INITIALISER)) {
      return declarations
          .field(ref)
          .map(
              field ->
                  translate(
                      ref,
                      field,
                      (in, tree) -> new FinalFields(in, field, (VariableTree) tree).value()))
          .orElse(Absent.NO_CODE);
    }

    Optional<ExecutableElement> found = declarations.implementation(owner, ref.asOrdinaryCall());
    if (found.isEmpty()) {
      return inherited(owner, ref);
    }
    ExecutableElement method = found.get();
    MethodRef actual = declarations.ref(method);
    boolean variesByConstant =
        owner.getKind() == ElementKind.ENUM
            && owner.getNestingKind() != NestingKind.ANONYMOUS
            && !Declarations.has(owner, Modifier.FINAL);
    if (variesByConstant
        && javac.hasSource(owner)
        && !Declarations.ownerOf(method).equals(owner)
        && !Declarations.has(method, Modifier.FINAL)) {
      return translate(
          ref,
          Declarations.enumConstants(owner).get(0),
          (in, tree) -> new Enums(in).inherited(owner, method, tree));

    } else if (Declarations.has(method, Modifier.ABSTRACT) && !variesByConstant) {
      return Absent.ABSTRACT;
    } else if (actual.owner().equals("java.lang.Object")) {
      return Absent.OF_OBJECT;
    } else if (!actual.equals(ref.asOrdinaryCall())) {
      return find(actual);

    } else if (!javac.hasSource(owner) || Declarations.has(method, Modifier.NATIVE)) {
      return Absent.NO_CODE;
    } else if (javac.attributed(method) == null) {
      return implicit(owner, ref, javac.pos(owner));
    }
    return translate(
        ref,
        method,
        (in, tree) ->
            method.getKind() == ElementKind.CONSTRUCTOR
                ? new Methods(in).constructor(method, (MethodTree) tree)
                : new Methods(in).method(method, (MethodTree) tree));
  }

  /**
   * Whether javac shows all that there is to say of a compiled class. Only a class has hidden
   * fields.
   */
  private boolean hasNothingHidden(TypeElement type, MethodRef ref) {
    return type.getKind() != ElementKind.CLASS
        || !(new TypeMapper(declarations).map(type.asType()).orElse(null) instanceof Type.Open)
        || Declarations.EMPTY_CLASSES.contains(ref.owner())
        || ref.owner().equals(Type.Open.STRING_NAME);
  }

  /** A compiled superclass may have methods that javac does not show. */
  private Lookup inherited(TypeElement owner, MethodRef ref) {
    return declarations
        .superclass(owner)
        .filter(unused -> !ref.name().equals(MethodRef.CONSTRUCTOR))
        .map(parent -> find(ref.in(declarations.binaryName(parent))))
        .orElse(Absent.NO_CODE);
  }

  private Lookup implicit(TypeElement owner, MethodRef ref, Pos pos) {
    return new TypeMapper(declarations)
        .map(owner.asType())
        .filter(Type.Struct.class::isInstance)
        .flatMap(record -> ImplicitMembers.find(ref, (Type.Struct) record, pos))
        .<Lookup>map(function -> new Found(function, List.of()))
        .orElse(Absent.NO_CODE);
  }

  private Lookup standardText(TypeElement owner, MethodRef ref) {
    ExecutableElement toString =
        declarations
            .implementation(owner, new MethodRef(ref.owner(), ref.name(), "()"))
            .orElseThrow();
    boolean standard;
    if (owner.getKind() != ElementKind.ENUM && owner.getKind() != ElementKind.RECORD) {
      standard = false;
    } else if (owner.getKind() == ElementKind.ENUM && Declarations.has(owner, Modifier.FINAL)) {
      standard = !Declarations.ownerOf(toString).equals(owner);

    } else {
      standard =
          javac.attributed(toString) == null
              && Declarations.enumConstants(owner).stream().noneMatch(this::overridesText);
    }
    return standard
        ? new Found(
            new Function(ref, List.of(), Type.Primitive.VOID, List.of(), new Pos("", 0)), List.of())
        : Absent.NO_CODE;
  }

  private boolean overridesText(VariableElement constant) {
    ClassTree body =
        ((NewClassTree)
                ((VariableTree) requireNonNull(javac.attributed(constant)).getLeaf())
                    .getInitializer())
            .getClassBody();
    return body != null
        && body.getMembers().stream()
            .anyMatch(
                member ->
                    member instanceof MethodTree method
                        && method.getName().contentEquals("toString"));
  }

  private Lookup translate(
      MethodRef ref, Element member, BiFunction<Translation, Tree, Function> translator) {
    TreePath path = javac.attributed(member);
    if (path == null || javac.hasErrors(path)) {
      return Absent.BROKEN;
    }
    Translation translation = new Translation(javac, declarations, captures, compiled, ref, path);
    try {
      return new Found(translator.apply(translation, path.getLeaf()), translation.refusals);
    } catch (Javac.Unattributed reportedByJavac) {
      return Absent.BROKEN;
    }
  }
}
