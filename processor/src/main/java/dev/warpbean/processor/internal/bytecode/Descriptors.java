package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.T_BOOLEAN;

import dev.warpbean.processor.internal.ir.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** The JVM's spelling of names and types. */
final class Descriptors {
  static final String OBJECT = "Ljava/lang/Object;";
  static final String STRING = "Ljava/lang/String;";

  private static final String NAME = "[^;.\\[]+";
  private static final String TYPE = "\\[*(?:[ZBCSIJFD]|L" + NAME + ";)";
  static final Pattern CLASS = Pattern.compile(NAME + "|\\[" + TYPE);
  static final Pattern FIELD = Pattern.compile(TYPE);
  static final Pattern METHOD = Pattern.compile("\\((?:" + TYPE + ")*\\)(?:V|" + TYPE + ")");
  static final Pattern MEMBER_NAME = Pattern.compile(NAME);

  private static final Map<String, Type.Primitive> PRIMITIVES =
      Arrays.stream(Type.Primitive.values())
          .collect(Collectors.toMap(Type.Primitive::descriptor, type -> type));

  private Descriptors() {}

  static List<String> parameters(String method) {
    return Arrays.stream(org.objectweb.asm.Type.getArgumentTypes(method))
        .map(org.objectweb.asm.Type::getDescriptor)
        .toList();
  }

  static String result(String method) {
    return org.objectweb.asm.Type.getReturnType(method).getDescriptor();
  }

  static boolean isPrimitive(String type) {
    return type.length() == 1;
  }

  static Type.Primitive primitive(String type) {
    return requireNonNull(PRIMITIVES.get(type));
  }

  /** The binary name, from an internal name or from a class's descriptor. */
  static String className(String name) {
    return (name.startsWith("L") && name.endsWith(";")
            ? name.substring(1, name.length() - 1)
            : name)
        .replace('/', '.');
  }

  /** Of a class, or of an array, as an instruction names it. */
  static String of(String name) {
    return name.startsWith("[") ? name : "L" + name.replace('.', '/') + ";";
  }

  /** Of the array that a {@code newarray} or an {@code anewarray} makes. */
  static String arrayMadeBy(AbstractInsnNode creation) {
    return "["
        + (creation instanceof IntInsnNode primitive
            ? "ZCFDBSIJ".charAt(primitive.operand - T_BOOLEAN)
            : of(((TypeInsnNode) creation).desc));
  }

  static int words(String type) {
    return type.equals("J") || type.equals("D") ? 2 : 1;
  }

  static boolean has(int access, int flags) {
    return (access & flags) != 0;
  }
}
