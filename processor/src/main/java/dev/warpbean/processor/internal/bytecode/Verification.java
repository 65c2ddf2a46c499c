package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.H_PUTSTATIC;

import dev.warpbean.processor.internal.diagnostics.Problem;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.BasicVerifier;
import org.objectweb.asm.tree.analysis.Frame;

/** Checks a method's code, and finds the type of each value that is on the stack. */
final class Verification extends BasicVerifier {
  /** The analysis keeps all variables for each instruction. */
  private static final long MOST_SLOTS = 20_000_000;

  private Verification() {
    super(ASM9);
  }

  /** For each instruction, what is there before it. Null for those that cannot be reached. */
  static Frame<BasicValue>[] of(Members.Method method) {
    MethodNode code = method.code();
    if ((long) code.instructions.size() * (code.maxLocals + code.maxStack) > MOST_SLOTS) {
      throw new UnusableCode(
          Problem.TOO_COMPLEX, method.ref().label(), MOST_SLOTS + " variables times instructions");
    }
    try {
      if (code.instructions.size() == 0) {
        throw new IllegalArgumentException("it has no code");
      }
      code.instructions.forEach(Verification::checkNames);
      return new Analyzer<>(new Verification()).analyze(method.owner().name, code);
    } catch (AnalyzerException | RuntimeException | AssertionError e) {
      throw UnusableCode.damaged(method.owner().name, "in " + code.name + ": " + e.getMessage());
    }
  }

  static void require(Pattern form, @Nullable String text) {
    if (text == null || !form.matcher(text).matches()) {
      throw new IllegalArgumentException("it has the name or type " + text);
    }
  }

  /** Null counts as an {@code Object}. */
  static String descriptor(BasicValue value) {
    return value.getType() == null || isNull(value)
        ? Descriptors.OBJECT
        : value.getType().getDescriptor();
  }

  private static void checkNames(AbstractInsnNode instruction) {
    if (instruction instanceof FieldInsnNode field) {
      checkMember(field.owner, field.name, Descriptors.FIELD, field.desc);
    } else if (instruction instanceof MethodInsnNode call) {
      checkMember(call.owner, call.name, Descriptors.METHOD, call.desc);
    } else if (instruction instanceof TypeInsnNode type) {
      require(Descriptors.CLASS, type.desc);
    } else if (instruction instanceof MultiANewArrayInsnNode array) {
      require(
          Pattern.compile("\\[{" + Math.max(1, array.dims) + "}.+"),
          array.dims == 0 ? null : array.desc);
      require(Descriptors.FIELD, array.desc);
    } else if (instruction instanceof LdcInsnNode constant) {
      checkConstant(constant.cst);
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      checkMember("dynamic", call.name, Descriptors.METHOD, call.desc);
      checkConstant(call.bsm);
      Arrays.stream(call.bsmArgs).forEach(Verification::checkConstant);
    }
  }

  private static void checkConstant(Object constant) {
    if (requireNonNull(constant) instanceof Handle handle) {
      checkMember(
          handle.getOwner(),
          handle.getName(),
          handle.getTag() <= H_PUTSTATIC ? Descriptors.FIELD : Descriptors.METHOD,
          handle.getDesc());
    } else if (constant instanceof Type type) {
      require(
          type.getSort() == Type.METHOD ? Descriptors.METHOD : Descriptors.FIELD,
          type.getDescriptor());
    }
  }

  private static void checkMember(String owner, String name, Pattern form, String descriptor) {
    require(Descriptors.CLASS, owner);
    require(Descriptors.MEMBER_NAME, name);
    require(form, descriptor);
  }

  private static boolean isNull(BasicValue value) {
    return NULL_TYPE.equals(value.getType());
  }

  @Override
  public @Nullable BasicValue newValue(@Nullable Type type) {
    return type != null && type.getSort() >= Type.ARRAY
        ? new BasicValue(type)
        : super.newValue(type);
  }

  @Override
  protected boolean isArrayValue(BasicValue value) {
    return value.isReference();
  }

  @Override
  protected BasicValue getElementValue(BasicValue array) {
    String type = descriptor(array);
    return type.matches("\\[[L\\[].*")
        ? new BasicValue(Type.getType(type.substring(1)))
        : isNull(array) ? array : BasicValue.REFERENCE_VALUE;
  }

  /** Classes are left to the specialiser, which follows the values themselves. */
  @Override
  protected boolean isSubTypeOf(BasicValue value, BasicValue expected) {
    return value.equals(expected)
        || (value.isReference()
            && expected.isReference()
            && (isNull(value) || descriptor(expected).length() > 2));
  }

  @Override
  public BasicValue merge(BasicValue known, BasicValue added) {
    if (known.equals(added) || !known.isReference() || !added.isReference()) {
      return super.merge(known, added);
    }
    return isNull(added) ? known : isNull(known) ? added : BasicValue.REFERENCE_VALUE;
  }
}
