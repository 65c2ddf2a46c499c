package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Pos;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.library.ClassPath;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.tree.FieldInsnNode;

/** Translates the reading or the assigning of a field. */
final class FieldAccess {
  private final MethodTranslation in;
  private final OperandStack stack;
  private final FieldInsnNode access;
  private final Type type;
  private final Pos pos;

  FieldAccess(MethodTranslation in, OperandStack stack, FieldInsnNode access, Pos pos) {
    this.in = in;
    this.stack = stack;
    this.access = access;
    this.type = ClassTypes.declared(access.desc);
    this.pos = pos;
  }

  void translate() {
    int opcode = access.getOpcode();
    boolean assigns = opcode == PUTFIELD || opcode == PUTSTATIC;
    List<Expr> operands = new ArrayList<>(assigns ? List.of(stack.pop(type)) : List.of());
    if (opcode == GETFIELD || opcode == PUTFIELD) {
      operands.add(0, stack.pop());
    }
    stack.push(
        in.orRefused(
            operands,
            assigns ? Type.Primitive.VOID : type,
            pos,
            () -> {
              Members.Field field = in.members.field(access);
              return switch (opcode) {
                case GETSTATIC -> constant(field);
                case PUTSTATIC -> throw changing(field);
                case GETFIELD -> read(field, operands.get(0));
                default -> assign(field, operands);
              };
            }));
  }

  private Expr constant(Members.Field field) {
    MethodRef ref = field.ref();
    if (ref.owner().equals("java.lang.System") && Set.of("out", "err").contains(ref.name())) {
      return OperandStack.stream(ref.name());
    } else if (ref.name().equals("$assertionsDisabled") && type == Type.Primitive.BOOLEAN) {
      // Even -ea leaves those of the JDK off.
      return ClassPath.isJdk(ref.owner())
          ? Expr.TRUE
          : Expr.not(Expr.apply(Op.Simple.ASSERTS_ENABLED, type, pos), pos);
    }
    in.hostForms.noteField(field, pos);
    if (!in.members.neverChanges(field)) {
      throw changing(field);
    }
    return in.constants
        .literal(field)
        .map(value -> Invocations.asDeclared(value, type, pos))
        .orElseGet(() -> Expr.apply(new Op.Call(ref, List.of()), type, pos));
  }

  private static UnusableCode changing(Members.Field field) {
    return new UnusableCode(
        Problem.MUTABLE_STATIC, field.ref().label(), "a static field", "Make it static final");
  }

  private Expr read(Members.Field field, Expr object) {
    MethodRef ref = field.ref();
    if (ref.owner().equals("java.lang.Enum")) {
      return Expr.apply(
          new Op.Dispatch(new MethodRef(ref.owner(), ref.name(), "()"), List.of()),
          type,
          pos,
          object);
    } else if (in.types.enumOf(field.owner()).isPresent()) {
      if (!ClassFiles.isEnum(field.owner()) || !in.members.neverChanges(field)) {
        throw ofEnum(field);
      }
      return Expr.apply(new Op.Call(ref, List.of()), type, pos, Expr.nonNull(object, pos));
    } else if (object.type() instanceof Type.Struct record && record.name().equals(ref.owner())) {
      return Expr.apply(new Op.Field(record.indexOf(ref.name())), type, pos, object);
    }
    return Expr.apply(new Op.Member(ref.owner(), in.types.fieldName(field)), type, pos, object);
  }

  private Expr assign(Members.Field field, List<Expr> operands) {
    if (in.types.enumOf(field.owner()).isPresent()) {
      throw ofEnum(field);
    } else if (ClassTypes.isOuter(field)) {
      // The constructor has begun with that.
      return Expr.zero(Type.Primitive.VOID);
    }
    in.hints.noteStore(field, pos);
    return new Expr.Apply(
        new Op.SetMember(field.ref().owner(), in.types.fieldName(field)),
        operands,
        Type.Primitive.VOID,
        pos);
  }

  private static UnusableCode ofEnum(Members.Field field) {
    return new UnusableCode(
        Problem.UNSUPPORTED,
        "The field "
            + field.ref().label()
            + (ClassFiles.isEnum(field.owner())
                ? ", which can change but is an enum's,"
                : " of one enum constant"));
  }
}
