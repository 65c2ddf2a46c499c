package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_FINAL;

import dev.warpbean.processor.internal.ir.Expr;
import dev.warpbean.processor.internal.ir.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** What {@link Evaluator} knows of a value in a static initialiser. */
sealed interface Value extends org.objectweb.asm.tree.analysis.Value {

  @Override
  default int getSize() {
    return 1;
  }

  /** Code that was not followed may have changed it, and all that it leads to. */
  default void distrust() {}

  static Value unknown(String type) {
    return new Unknown(Descriptors.words(type));
  }

  /** What a field or an element of that type starts as. */
  static Value blank(String type) {
    return new Plain(
        Descriptors.isPrimitive(type)
            ? Expr.zero(
                type.equals("Z") ? Type.Primitive.INT : Descriptors.primitive(type).promoted())
            : Expr.NULL);
  }

  record Unknown(int words) implements Value {
    static final Value WORD = new Unknown(1);

    @Override
    public int getSize() {
      return words;
    }
  }

  /** A number as the stack holds it, a string or null. */
  record Plain(Expr.Const constant) implements Value {
    @Override
    public int getSize() {
      return constant.type() instanceof Type.Primitive type && type.bytes() == Long.BYTES ? 2 : 1;
    }
  }

  record Boxed(Expr.Const constant) implements Value {}

  record Closure(Members.Method in, InvokeDynamicInsnNode site, List<Value> captured)
      implements Value {
    @Override
    public void distrust() {
      captured.forEach(Value::distrust);
    }
  }

  /** An array or an object. */
  abstract sealed class Made implements Value {
    /** The class whose initialiser made it. */
    final ClassNode maker;

    boolean trusted = true;

    Made(ClassNode maker) {
      this.maker = maker;
    }

    abstract Collection<Value> parts();

    @Override
    public void distrust() {
      if (trusted) {
        trusted = false;
        parts().forEach(Value::distrust);
      }
    }
  }

  final class Elements extends Made {
    final String descriptor;
    final List<Value> values;

    Elements(ClassNode maker, String descriptor, List<Value> values) {
      super(maker);
      this.descriptor = descriptor;
      this.values = new ArrayList<>(values);
    }

    @Override
    Collection<Value> parts() {
      return values;
    }
  }

  final class Instance extends Made {
    final ClassNode type;
    final Map<Members.Field, Value> fields = new HashMap<>();

    /** The first static field that was given it. */
    Members.@Nullable Field home;

    Instance(ClassNode maker, ClassNode type) {
      super(maker);
      this.type = type;
    }

    /** A final field keeps its value, whatever else has happened. */
    Value field(Members.Field field) {
      boolean known = trusted || (field.is(ACC_FINAL) && fields.containsKey(field));
      return known
          ? fields.getOrDefault(field, Value.blank(field.node().desc))
          : Value.unknown(field.node().desc);
    }

    @Override
    Collection<Value> parts() {
      return fields.values();
    }
  }
}
