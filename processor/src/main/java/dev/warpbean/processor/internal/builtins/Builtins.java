package dev.warpbean.processor.internal.builtins;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Meaning;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Trait;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.util.ElementFilter;

/** Binds Warpbean's own intrinsics and types, and the JDK's methods, to this release's C++. */
public final class Builtins {

  public static final String HALF = Declarations.DEVICE_PACKAGE + "Half";

  /** Whether CUDA can launch a child grid of some shape. */
  public static final MethodRef VALID_CHILD =
      new MethodRef(Declarations.DEVICE_PACKAGE + "ChildLaunch", "isValid", "()");

  private final Declarations declarations;
  private final Map<MethodRef, Binding> known = new HashMap<>();

  public Builtins(Declarations declarations) {
    this.declarations = declarations;
  }

  public static boolean isNarrowFloat(Type type) {
    return type instanceof Type.Struct struct
        && (struct.name().equals(HALF)
            || struct.name().equals(Declarations.DEVICE_PACKAGE + "BFloat16"));
  }

  /**
   * Refuses the call at {@code pos} if the annotations on the class path do not have the method.
   */
  public Binding binding(MethodRef ref, Pos pos) {
    return known.computeIfAbsent(
        ref,
        absent ->
            JdkMethods.has(ref)
                ? JdkMethods.binding(ref)
                : declared(ref).orElseThrow(() -> Problem.OLD_ANNOTATIONS.at(pos, ref.label())));
  }

  public Optional<Type> type(String className) {
    return declarations
        .typeNamed(className)
        .flatMap(type -> new TypeMapper(declarations).map(type.asType()));
  }

  /** Whether it is a user's opaque class whose objects have state that can change. */
  public boolean isChangeable(Type type) {
    return type instanceof Type.Foreign foreign
        && !Declarations.isOwn(foreign.name())
        && declarations.typeNamed(foreign.name()).stream()
            .flatMap(opaque -> declarations.withSupertypes(opaque).stream())
            .flatMap(each -> ElementFilter.fieldsIn(each.getEnclosedElements()).stream())
            .anyMatch(
                field ->
                    !Declarations.has(field, Modifier.STATIC)
                        && !(Declarations.has(field, Modifier.FINAL)
                            && new TypeMapper(declarations)
                                .map(field.asType())
                                .filter(Type::isPlain)
                                .isPresent()));
  }

  private Optional<Binding> declared(MethodRef ref) {
    // Annotations from before there were traits would make a fence look like any other call.
    return declarations
        .typeNamed(Annotated.INTRINSIC)
        .flatMap(present -> declarations.typeNamed(ref.owner()))
        .flatMap(owner -> declarations.implementation(owner, ref))
        .flatMap(
            method ->
                Annotated.find(method, Annotated.CUDA_CODE)
                    .map(code -> withTraits(Binding.of(ref, method, code), method)));
  }

  private static Binding withTraits(Binding binding, ExecutableElement method) {
    Annotated own = Annotated.intrinsic(method);
    List<Trait> traits = new ArrayList<>(own.choices("value", Trait.class));
    traits.addAll(Annotated.intrinsic(Declarations.ownerOf(method)).choices("value", Trait.class));
    if (binding.op().effect() == Op.Effect.COLLECTIVE) {
      traits.add(Trait.EXCHANGES_VALUES);
    }
    return binding.with(
        binding
            .op()
            .with(traits)
            .meaning(own.choice("is", Meaning.OPAQUE), own.get("axis", Integer.class, 0)));
  }
}
