package dev.warpbean.processor.internal.library;

import dev.warpbean.processor.internal.ir.Mode;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.ir.UnknownNodeException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The enum constants that exports may hold, by the names that they are stored under. */
final class StoredConstants {
  private static final Map<Name, Object> BY_NAME = new HashMap<>();
  private static final Map<Object, Name> NAMES = new HashMap<>();

  // Spelled out, so that renaming a constant fails here and not on a user's jar.
  static {
    add(
        "Type$Primitive",
        Type.Primitive.class,
        "VOID BOOLEAN BYTE CHAR SHORT INT LONG FLOAT DOUBLE");
    add("Mode$Arithmetic", Mode.Arithmetic.class, "STRICT FUSED FAST");
    add("Op$Unary", Op.Unary.class, "NEGATE NOT COMPLEMENT");
    add(
        "Op$Binary",
        Op.Binary.class,
        "ADD SUBTRACT MULTIPLY DIVIDE REMAINDER SHIFT_LEFT SHIFT_RIGHT SHIFT_RIGHT_UNSIGNED AND OR"
            + " XOR EQUAL NOT_EQUAL LESS LESS_OR_EQUAL GREATER GREATER_OR_EQUAL");
    add(
        "Op$Simple",
        Op.Simple.class,
        "CAST LENGTH LOAD STORE NEW_STRUCT DYNAMIC_SHARED ASSERTS_ENABLED");
    add("Type$Null", Type.Null.class, "NULL");
    add(
        "Op$OnReferences",
        Op.OnReferences.class,
        "NON_NULL SAME EQUALS HASH CLASS_OF CONCAT ERASED_CAST");
    add("Op$Step", Op.Step.class, "NEW STATIC VIRTUAL");
    add("Op$Effect", Op.Effect.class, "NONE READ WRITE COLLECTIVE GRID");
    add("Op$Action", Op.Action.class, "PRINT PRINTLN PRINTF THROW");
  }

  record Name(String group, String member) {}

  private StoredConstants() {}

  static Name nameOf(Enum<?> constant) {
    return Optional.ofNullable(NAMES.get(constant))
        .orElseThrow(() -> new UnknownNodeException(constant));
  }

  static Object named(Name name) {
    return Optional.ofNullable(BY_NAME.get(name))
        .orElseThrow(
            () -> new IllegalArgumentException("there is no " + name.group + "." + name.member));
  }

  private static <E extends Enum<E>> void add(String group, Class<E> type, String members) {
    for (String member : members.split(" ", -1)) {
      BY_NAME.put(new Name(group, member), Enum.valueOf(type, member));
      NAMES.put(Enum.valueOf(type, member), new Name(group, member));
    }
  }
}
