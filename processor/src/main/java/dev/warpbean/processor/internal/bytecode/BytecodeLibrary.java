package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.builtins.JdkMethods;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.library.ImplicitMembers;
import dev.warpbean.processor.internal.library.Library;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;

/** Finds functions in class files: those on the class path and the module path, and the JDK's. */
public final class BytecodeLibrary implements Library {
  /** The first release in which all of {@code StrictMath} is written in Java. */
  private static final int STRICT_MATH_IN_JAVA = 21;

  final ClassFiles classes;
  final Members members;
  final ClassTypes types;
  final Declarations declarations;
  final ConstantFields constants;
  private final Library exported;
  private final Map<MethodRef, Lookup> known = new HashMap<>();

  /** What is {@code exported} comes first, since it has the type arguments that javac erases. */
  public BytecodeLibrary(ClassFiles classes, Declarations declarations, Library exported) {
    this.classes = classes;
    this.declarations = declarations;
    this.exported = exported;
    this.members = new Members(classes);
    this.types = new ClassTypes(classes, members, declarations);
    this.constants = new ConstantFields(this);
  }

  @Override
  public Lookup find(MethodRef ref) {
    Lookup lookup = known.get(ref);
    if (lookup == null) {
      try {
        lookup = lookUp(ref);
      } catch (UnusableCode e) {
        lookup = e.reason;
      }
      known.put(ref, lookup);
    }
    return lookup;
  }

  @Override
  public boolean leavesOutChanges(MethodRef field) {
    return exported.find(field) == Absent.NO_CODE;
  }

  @Override
  public OptionalInt returnedOperand(MethodRef ref) {
    try {
      return members
          .implementation(ref)
          .map(BoundMethods::returnedOperand)
          .orElse(OptionalInt.empty());
    } catch (UnusableCode reportedByJavac) {
      return OptionalInt.empty();
    }
  }

  private Lookup lookUp(MethodRef ref) {
    Lookup stored = exported.find(ref);
    if (stored != Absent.NO_CODE) {
      return stored;
    }
    // Of Warpbean's own classes, only the records have Java that is meant for a device.
    ClassNode type =
        classes
            .find(ref.owner())
            .filter(found -> !Declarations.isOwn(ref.owner()) || ClassFiles.isRecord(found))
            .orElse(null);
    // An export has its own names for what a local class captures.
    if (type == null
        || (type.outerClass != null
            && !Descriptors.has(type.access, ACC_ENUM)
            && !ClassFiles.isRecord(type)
            && exported.find(MethodRef.description(ref.owner())) instanceof Found)) {
      return Absent.NO_CODE;
    }
    return switch (ref.descriptor()) {
      case MethodRef.DESCRIPTION -> found(types.description(type, ref));
      case MethodRef.FIELD ->
          Members.fieldsOf(type).stream()
              .filter(field -> field.ref().equals(ref))
              .findFirst()
              .map(
                  field ->
                      found(
                          field.is(ACC_STATIC)
                              ? constants.ofStatic(field)
                              : constants.ofEnum(field)))
              .orElse(Absent.NO_CODE);
      case MethodRef.INITIALISER -> Absent.NO_CODE;
      case MethodRef.STANDARD_TEXT ->
          hasStandardText(type)
              ? found(new Function(ref, List.of(), Type.Primitive.VOID, List.of(), new Pos("", 0)))
              : Absent.NO_CODE;
      default -> method(ref, type);
    };
  }

  private boolean hasStandardText(ClassNode type) {
    MethodRef toString = new MethodRef(Descriptors.className(type.name), "toString", "()");
    return members
        .implementation(toString)
        .filter(
            method ->
                RecordMembers.isImplicit(method)
                    || (ClassFiles.isEnum(type)
                        && !method.owner().equals(type)
                        && EnumMembers.overridden(toString, type, this).isEmpty()))
        .isPresent();
  }

  private Lookup method(MethodRef ref, ClassNode type) {
    if (ClassFiles.isEnum(type) && !ref.isSuperCall()) {
      Optional<Function> byConstant =
          ref.name().equals("values") && ref.descriptor().equals("()")
              ? Optional.of(EnumMembers.values(ref, type))
              : EnumMembers.overridden(ref, type, this);
      if (byConstant.isPresent()) {
        return found(byConstant.get());
      }
    }
    Members.Method method = members.implementation(ref.asOrdinaryCall()).orElse(null);
    if (method == null) {
      return Absent.NO_CODE;
    } else if (method.is(ACC_ABSTRACT)) {
      return Absent.ABSTRACT;
    } else if (method.owner().superName == null && !ref.name().equals(MethodRef.CONSTRUCTOR)) {
      return Absent.OF_OBJECT;
    }
    return method.owner().equals(type) ? found(function(method).named(ref)) : find(method.ref());
  }

  private Function function(Members.Method method) {
    MethodRef ref = method.ref();
    Optional<Members.Method> substitute = Substitutes.of(method, this);
    if (substitute.isPresent()) {
      return new MethodTranslation(this, substitute.get()).function();
    }
    refuseIfUnfit(method);
    if (RecordMembers.isImplicit(method)) {
      return ImplicitMembers.find(
              ref, types.record(method.owner()), MethodTranslation.pos(method.owner(), 0))
          .orElseThrow(() -> new UnusableCode(Problem.STRING, ref.label()));
    }
    MethodTranslation translation = new MethodTranslation(this, method);
    Function function = translation.function();
    if (ClassFiles.isRecord(method.owner()) && ref.name().equals(MethodRef.CONSTRUCTOR)) {
      return RecordMembers.constructor(function, translation.ids);
    }
    return mode(method).map(function::in).orElse(function);
  }

  private void refuseIfUnfit(Members.Method method) {
    MethodRef ref = method.ref();
    Optional<Problem> ofHost = HostWork.ownedByHost(ref.owner());
    if (ofHost.isPresent()) {
      throw new UnusableCode(ofHost.get(), ref.label());
    } else if (method.is(ACC_NATIVE)
        && ref.owner().equals(JdkMethods.STRICT_MATH)
        && Runtime.version().feature() < STRICT_MATH_IN_JAVA) {
      throw new UnusableCode(Problem.NATIVE_STRICT_MATH, ref.label(), Runtime.version().feature());
    } else if (ref.name().equals("random")
        && Set.of("java.lang.Math", JdkMethods.STRICT_MATH).contains(ref.owner())) {
      throw new UnusableCode(
          Problem.MUTABLE_STATIC,
          "The generator of " + ref.label(),
          "an object",
          "Give each thread a new SplittableRandom(seed)");
    } else if (method.is(ACC_NATIVE)) {
      throw ClassPath.isJdk(ref.owner())
          ? new UnusableCode(Problem.JDK_METHOD, ref.label())
          : new UnusableCode(Problem.NO_SOURCE, "The native method " + ref.label());
    } else if (members.isAmbiguous(method)) {
      throw new UnusableCode(
          Problem.UNSUPPORTED,
          ref.label() + ", which has the parameters of another method that it does not override,");
    } else if (ref.name().equals(MethodRef.CONSTRUCTOR) && method.is(ACC_STATIC)) {
      throw UnusableCode.damaged(ref.owner(), "a constructor is static");
    }
  }

  private Optional<Mode> mode(Members.Method method) {
    MethodRef ref = method.ref();
    if (ref.owner().equals(JdkMethods.STRICT_MATH) && ref.descriptor().matches("\\(D+\\)")) {
      // It is exact under any kernel's options, and it has an answer for every argument.
      return Optional.of(new Mode(false, Mode.Arithmetic.STRICT));
    }
    return Optional.of(ref.owner())
        .filter(unused -> method.has(Annotated.KERNEL) || method.has(Annotated.TILES))
        .flatMap(declarations::typeNamed)
        .flatMap(owner -> declarations.implementation(owner, ref))
        .flatMap(Annotated::kernel)
        .map(Annotated::mode);
  }

  private static Lookup found(Function function) {
    return new Found(function, List.of());
  }
}
