package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.AASTORE;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.SASTORE;

import dev.warpbean.processor.internal.builtins.HostWork;
import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import dev.warpbean.processor.internal.model.Annotated;
import dev.warpbean.processor.internal.model.Declarations;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Knows what the host could do in place of an instruction, so that {@link ColdPaths} can leave it
 * the making of an exception. An instruction is known by its own instance of {@link Pos}.
 */
final class HostForms {
  /** The JDK's classes whose objects the host gets as they are, and so can call. */
  private static final Set<String> SENT_WHOLE =
      Set.of("java.lang.Class", "java.lang.Enum", "java.lang.Object", Type.Open.STRING_NAME);

  private final MethodTranslation in;
  private final IdentityHashMap<Pos, Form> forms = new IdentityHashMap<>();

  /**
   * @param preferred false if it is for the host only where that has made its receiver, since the
   *     host gets a mere copy of an object, and only the start of an array
   */
  record Form(Op.Deferred op, boolean preferred) {}

  HostForms(MethodTranslation in) {
    this.in = in;
  }

  Optional<Form> of(Expr.Apply apply) {
    return Optional.ofNullable(forms.get(apply.pos()))
        .filter(
            form ->
                switch (form.op.step()) {
                  case ARRAY ->
                      apply.op() instanceof Op.LocalArray array
                          && array.sizes().equals(List.of(apply.operands().size()));
                  // The conversions of its operands and of its result have the same place.
                  default ->
                      apply.op() instanceof Op.Call
                          || apply.op() instanceof Op.Dispatch
                          || apply.op() instanceof Op.New
                          || apply.op() instanceof Op.Refused;
                });
  }

  void noteArray(String descriptor, Pos pos) {
    forms.put(pos, new Form(new Op.Deferred(Op.Step.ARRAY, "", "", descriptor, 0), true));
  }

  void noteField(Members.Field field, Pos pos) {
    if (!Descriptors.isPrimitive(field.node().desc)
        && (field.is(ACC_FINAL) || in.isCold(pos))
        && canReach(field.owner(), field.node().access)) {
      forms.put(
          pos,
          new Form(
              new Op.Deferred(
                  Op.Step.FIELD, field.ref().owner(), field.node().name, field.node().desc, 0),
              true));
    }
  }

  /** Gives the call itself, if it is one that only the host can ever make. */
  Optional<Expr> noteCall(Invocations.Call call, Members.Method method) {
    MethodRef ref = method.ref();
    boolean onlyHost =
        call.opcode() == NEW
            ? in.classes.isThrowable(method.owner())
                || HostWork.ownedByHost(ref.owner()).isPresent()
            : HostWork.isBuilder(Descriptors.className(call.owner()))
                || (Descriptors.result(call.descriptor()).equals(Descriptors.STRING)
                    && HostWork.formats(ref));
    if (!onlyHost && !in.isCold(call.pos())) {
      return Optional.empty();
    } else if (ref.equals(
            new MethodRef(Type.Open.STRING_NAME, "valueOf", "(" + Descriptors.OBJECT + ")"))
        && !in.isCold(call.pos())) {
      // From Java 19 on, this is how + gets an object's text.
      return Optional.of(
          new Expr.Apply(Op.OnReferences.CONCAT, call.operands(), Type.Open.STRING, call.pos()));
    }
    Optional<Op.Deferred> op = deferred(call, method);
    if (!onlyHost) {
      op.filter(unused -> !needsDevice(method))
          .ifPresent(found -> forms.put(call.pos(), new Form(found, isPreferred(call, method))));
      return Optional.empty();
    }
    return Optional.of(
        new Expr.Apply(
            op.orElseThrow(() -> new UnusableCode(Problem.THROW)),
            withOwnText(call),
            call.result(),
            call.pos()));
  }

  /** Where the thread may go on, an object's {@code toString} runs when Java would run it. */
  private List<Expr> withOwnText(Invocations.Call call) {
    boolean appends =
        call.name().equals("append")
            && call.descriptor().startsWith("(" + Descriptors.OBJECT + ")")
            && !in.isCold(call.pos());
    return appends
        ? List.of(
            call.operands().get(0),
            Expr.apply(
                Op.OnReferences.CONCAT, Type.Open.STRING, call.pos(), call.operands().get(1)))
        : call.operands();
  }

  private Optional<Op.Deferred> deferred(Invocations.Call call, Members.Method method) {
    if (call.owner().startsWith("[")
        || (call.opcode() == INVOKESPECIAL
            && (!method.is(ACC_PRIVATE) || call.name().equals(MethodRef.CONSTRUCTOR)))) {
      return Optional.empty();
    } else if (call.name().equals("toString")
        && call.descriptor().equals("()" + Descriptors.STRING)
        && call.opcode() != INVOKESTATIC) {
      // The host may have the object's text in its place.
      return Optional.of(
          new Op.Deferred(Op.Step.VIRTUAL, "java.lang.Object", call.name(), call.descriptor(), 1));
    }
    Op.Step step =
        call.opcode() == NEW
            ? Op.Step.NEW
            : call.opcode() == INVOKESTATIC ? Op.Step.STATIC : Op.Step.VIRTUAL;
    return Stream.of(method.owner(), in.classes.get(call.owner()))
        .filter(owner -> canReach(owner, method.code().access))
        .findFirst()
        .map(
            owner ->
                new Op.Deferred(
                    step,
                    Descriptors.className(owner.name),
                    call.name(),
                    call.descriptor(),
                    call.operands().size()));
  }

  private boolean isPreferred(Invocations.Call call, Members.Method method) {
    String result = Descriptors.result(call.descriptor());
    List<String> parameters = Descriptors.parameters(call.descriptor());
    String owner = method.ref().owner();
    if (call.opcode() == NEW) {
      return true;
    } else if (!method.is(ACC_STATIC)
        && ClassPath.isJdk(owner)
        && !call.name().equals("toString")
        && !SENT_WHOLE.contains(owner)) {
      return false;
    } else if (mayChangeOperands(call, method)) {
      return false;
    } else if (Descriptors.isPrimitive(result)) {
      // As a logger's method is, and not a check, whose exception must come before any later one.
      return result.equals("V")
          && parameters.contains(Descriptors.STRING)
          && !has(method, opcode -> opcode == ATHROW);
    }
    return result.equals(Descriptors.STRING)
        || (method.is(ACC_STATIC)
            && (ClassPath.isJdk(owner)
                || parameters.stream()
                    .allMatch(
                        type -> Descriptors.isPrimitive(type) || type.equals(Descriptors.STRING))))
        || (result.startsWith("L") && in.classes.isThrowable(in.classes.get(result)));
  }

  private boolean canReach(ClassNode owner, int access) {
    String name = Descriptors.className(owner.name);
    return !Substitutes.isOne(name)
        && (in.classes.path.isOpen(name)
            || (Descriptors.has(access & owner.access, ACC_PUBLIC)
                && in.classes.path.isExported(name)));
  }

  /** The host would change only its copies. A {@code toString} may do that, to cache its text. */
  private boolean mayChangeOperands(Invocations.Call call, Members.Method method) {
    return !call.name().equals("toString")
        && call.operands().stream()
            .map(Expr::type)
            .anyMatch(
                type ->
                    !(type instanceof Type.Primitive
                        || type instanceof Type.Text
                        || type.equals(Type.Open.STRING)))
        && has(
            method,
            opcode ->
                opcode == PUTFIELD
                    || (opcode >= IASTORE && opcode <= SASTORE && opcode != AASTORE));
  }

  /** Whether it leads to such an instruction outside the JDK and constructors. */
  private boolean has(Members.Method method, IntPredicate opcode) {
    return leadsTo(
        method,
        each ->
            !ClassPath.isJdk(each.ref().owner())
                && !each.ref().name().equals(MethodRef.CONSTRUCTOR)
                && Arrays.stream(each.code().instructions.toArray())
                    .mapToInt(AbstractInsnNode::getOpcode)
                    .anyMatch(opcode),
        new HashSet<>());
  }

  /** Whether it leads to an intrinsic, which works only inside a kernel. */
  private boolean needsDevice(Members.Method method) {
    return leadsTo(
        method,
        each -> Declarations.isOwn(each.ref().owner()) || each.has(Annotated.CUDA_CODE),
        new HashSet<>());
  }

  private boolean leadsTo(
      Members.Method method, Predicate<Members.Method> goal, Set<Members.Method> seen) {
    if (goal.test(method)) {
      return true;
    }
    return !ClassPath.isJdk(method.ref().owner())
        && seen.add(method)
        && Arrays.stream(method.code().instructions.toArray())
            .flatMap(instruction -> calleeOutsideJdk(instruction).stream())
            .anyMatch(callee -> leadsTo(callee, goal, seen));
  }

  private Optional<Members.Method> calleeOutsideJdk(AbstractInsnNode instruction) {
    try {
      return instruction instanceof MethodInsnNode call
              && call.owner != null
              && !ClassPath.isJdk(Descriptors.className(call.owner))
          ? Optional.of(
              in.members.method(call.getOpcode(), call.owner, String.valueOf(call.name), call.desc))
          : Optional.empty();
    } catch (UnusableCode notNeededToBuild) {
      return Optional.empty();
    }
  }
}
