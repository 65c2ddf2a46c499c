package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Function;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.library.FieldReads;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.tree.ClassNode;

/**
 * Makes the functions that give a class file's static fields, and the fields of its enums. As in
 * sources, the runtime copies the JVM's value. It stands in the code only if it is a mere number
 * that the initialiser proves, or if the runtime cannot get at it.
 */
final class ConstantFields {
  private final BytecodeLibrary library;
  private final Initialisers initialisers;
  private final ClassPath path;

  ConstantFields(BytecodeLibrary library) {
    this.library = library;
    this.initialisers = new Initialisers(library.classes, library.members);
    this.path = library.classes.path;
  }

  /** Empty unless it is surely this number, string, enum constant or null. */
  Optional<Expr> literal(Members.Field field) {
    int ordinal = field.is(ACC_ENUM) ? ClassTypes.constantsOf(field.owner()).indexOf(field) : -1;
    if (ordinal >= 0 && ClassFiles.isEnum(field.owner())) {
      return Optional.of(new Expr.Const(ClassTypes.enumeration(field.owner()), ordinal, null));
    }
    Initialisers.Outcome outcome = initialisers.of(field);
    return outcome.certain()
        ? new ConstantCode(library, field).literal(outcome.value(), field.node().desc)
        : Optional.empty();
  }

  Function ofStatic(Members.Field field) {
    Pos pos = MethodTranslation.pos(field.owner(), 0);
    Optional<Expr> literal = literal(field);
    if (literal.isPresent()) {
      return FieldReads.giving(field.ref(), List.of(), literal.get(), pos);
    }
    Initialisers.Outcome outcome = initialisers.of(field);
    Type stored = new ConstantTypes(library).of(outcome, field);
    boolean inCode =
        !canCopy(field, stored)
            || ClassPath.isJdk(field.ref().owner())
            || ConstantTypes.hasGaps(stored)
            || new TableReads(library).areAll(field, outcome);
    Optional<Expr> code =
        inCode && outcome.certain()
            ? new ConstantCode(library, field).of(outcome.value(), field.node().desc)
            : Optional.empty();
    Expr value =
        code.orElseGet(
            () -> {
              requireCopy(field, stored);
              return FieldReads.staticValue(
                  field.ref(),
                  stored,
                  outcome.certain() && stored instanceof Type.Array
                      ? ConstantCode.sizes(outcome.value())
                      : List.of(),
                  pos);
            });
    if (outcome.certain()
        && outcome.value() instanceof Value.Instance object
        && object.home != null) {
      value =
          Expr.apply(
              new Op.Identified(object.home.ref().owner() + "." + object.home.ref().name()),
              value.type(),
              pos,
              value);
    }
    return FieldReads.giving(field.ref(), List.of(), value, pos);
  }

  Function ofEnum(Members.Field field) {
    Pos pos = MethodTranslation.pos(field.owner(), 0);
    Type.Enumeration owner = ClassTypes.enumeration(field.owner());
    List<Initialisers.Outcome> outcomes =
        ClassTypes.constantsOf(field.owner()).stream()
            .map(initialisers::of)
            .map(
                constant ->
                    new Initialisers.Outcome(
                        constant.value() instanceof Value.Instance object
                            ? object.field(field)
                            : Value.unknown(field.node().desc),
                        constant.certain()))
            .toList();
    Type stored = new ConstantTypes(library).ofAll(outcomes, field);
    ConstantCode code = new ConstantCode(library, field);
    boolean copies = canCopy(field, stored) && !ConstantTypes.hasGaps(stored);
    List<Expr> values =
        outcomes.stream()
            .filter(Initialisers.Outcome::certain)
            .flatMap(
                each ->
                    (copies
                            ? code.literal(each.value(), field.node().desc)
                            : code.of(each.value(), field.node().desc))
                        .stream())
            .toList();
    if (values.size() < outcomes.size()) {
      requireCopy(field, stored);
      return FieldReads.ofEnum(field.ref(), owner, stored, pos);
    }
    return EnumMembers.giving(
        field.ref(), owner, values, ClassTypes.declared(field.node().desc), pos);
  }

  /** The class of the object, which may have a body of its own. */
  ClassNode classOf(Members.Field enumConstant) {
    if (initialisers.of(enumConstant).value() instanceof Value.Instance object) {
      return object.type;
    }
    throw new UnusableCode(Problem.UNKNOWN_CONSTANT, enumConstant.ref().label());
  }

  /** Empty unless it is an array that the compiler has added, with these ints in it. */
  Optional<List<Expr>> syntheticTable(MethodRef ref) {
    return Members.fieldsOf(library.classes.get(ref.owner())).stream()
        .filter(
            field ->
                field.ref().equals(ref)
                    && field.is(ACC_SYNTHETIC)
                    && field.node().desc.equals("[I"))
        .map(initialisers::of)
        .flatMap(
            outcome ->
                outcome.certain()
                        && outcome.value() instanceof Value.Elements table
                        && table.trusted
                    ? Evaluations.constants(table.values).stream()
                    : Stream.empty())
        .findFirst();
  }

  private boolean canCopy(Members.Field field, Type stored) {
    return !ConstantTypes.isGap(stored) && isInReach(field);
  }

  private boolean isInReach(Members.Field field) {
    return path.isOpen(field.ref().owner())
        || (Descriptors.has(field.node().access & field.owner().access, ACC_PUBLIC)
            && path.isExported(field.ref().owner()));
  }

  private void requireCopy(Members.Field field, Type stored) {
    MethodRef ref = field.ref();
    if (!isInReach(field) && !ClassPath.isJdk(ref.owner())) {
      throw new UnusableCode(Problem.CLOSED_FIELD, ref.label(), ClassPath.packageOf(ref.owner()));
    } else if (!canCopy(field, stored)) {
      throw new UnusableCode(Problem.UNKNOWN_CONSTANT, ref.label());
    }
  }
}
