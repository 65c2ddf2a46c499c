package dev.warpbean.processor.internal.bytecode;

import static org.objectweb.asm.Opcodes.ACC_ENUM;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.V27;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.library.ClassPath;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads classes, each once, and answers what they extend. It refuses those that are unsound. */
public final class ClassFiles {
  private static final int MAGIC = 0xCAFEBABE;
  private static final int VERSION_OFFSET = 6;
  private static final int VERSION_OF_JAVA_0 = 44;

  /** What ASM knows. It can also read what the running JDK does, since the format only grows. */
  private static final int NEWEST = V27;

  final ClassPath path;
  private final Map<String, Optional<ClassNode>> read = new HashMap<>();

  public ClassFiles(ClassPath path) {
    this.path = path;
  }

  /** By its binary or internal name. Empty if there is no such file. */
  Optional<ClassNode> find(String name) {
    String className = Descriptors.className(name);
    Optional<ClassNode> found = read.computeIfAbsent(className, this::load);
    if (found.isPresent() && !Substitutes.isOne(className)) {
      path.noteUse(className);
    }
    return found;
  }

  ClassNode get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new UnusableCode(
                    Problem.BAD_CLASS_FILE,
                    Descriptors.className(name),
                    "is not on javac's class path or module path",
                    "Add its library to the dependencies that this module compiles with: in Maven"
                        + " with the scope compile or provided, and in Gradle here, or with api in"
                        + " the module that uses it."));
  }

  /** The class itself, and then those that it extends. */
  List<ClassNode> superclasses(ClassNode type) {
    Set<ClassNode> all = new LinkedHashSet<>(List.of(type));
    for (ClassNode next = type; next.superName != null; ) {
      next = get(next.superName);
      if (!all.add(next)) {
        throw UnusableCode.damaged(type.name, "it extends itself");
      }
    }
    return List.copyOf(all);
  }

  /** The same, and then all their interfaces. */
  List<ClassNode> supertypes(ClassNode type) {
    List<ClassNode> all = new ArrayList<>(superclasses(type));
    for (int i = 0; i < all.size(); i++) {
      all.get(i).interfaces.stream()
          .map(this::get)
          .filter(each -> !all.contains(each))
          .forEach(all::add);
    }
    return all;
  }

  boolean isThrowable(ClassNode type) {
    return superclasses(type).stream().anyMatch(each -> each.name.equals("java/lang/Throwable"));
  }

  /** Whether it is a member class whose objects each belong to one of the class around it. */
  static boolean isInner(ClassNode type) {
    return type.innerClasses.stream()
        .anyMatch(
            entry ->
                type.name.equals(entry.name)
                    && entry.outerName != null
                    && !Descriptors.has(entry.access, ACC_STATIC));
  }

  /** A nested class's own flags do not say. */
  static boolean isPrivate(ClassNode type) {
    return type.innerClasses.stream()
        .anyMatch(
            entry -> type.name.equals(entry.name) && Descriptors.has(entry.access, ACC_PRIVATE));
  }

  /** The enum itself, and not the class of a constant's body. */
  static boolean isEnum(ClassNode type) {
    return Descriptors.has(type.access, ACC_ENUM) && "java/lang/Enum".equals(type.superName);
  }

  static boolean isRecord(ClassNode type) {
    return "java/lang/Record".equals(type.superName);
  }

  static <A extends AnnotationNode> List<A> annotations(@Nullable List<A> all, String name) {
    return all == null
        ? List.of()
        : all.stream().filter(each -> Descriptors.of(name).equals(each.desc)).toList();
  }

  /** Of an annotation whose one element is an int, and 0 by default. */
  static int valueOf(AnnotationNode annotation) {
    return annotation.values != null && annotation.values.get(1) instanceof Integer value
        ? Math.max(0, value)
        : 0;
  }

  private Optional<ClassNode> load(String className) {
    try {
      return Substitutes.isOne(className)
          ? Optional.of(parse(className, Substitutes.classFile(className)))
          : path.read(className, ClassPath.CLASS).map(bytes -> parse(className, bytes));
    } catch (IOException e) {
      throw UnusableCode.damaged(className, e);
    }
  }

  private static ClassNode parse(String className, byte[] bytes) {
    ByteBuffer header = ByteBuffer.wrap(bytes);
    if (bytes.length < VERSION_OFFSET + Short.BYTES || header.getInt(0) != MAGIC) {
      throw UnusableCode.damaged(className, "it does not start as a class file does");
    }
    int version = header.getChar(VERSION_OFFSET);
    if (version > Math.max(NEWEST, Runtime.version().feature() + VERSION_OF_JAVA_0)) {
      throw new UnusableCode(
          Problem.BAD_CLASS_FILE,
          className,
          "is for Java " + (version - VERSION_OF_JAVA_0) + ", which is too new for this build",
          "Build with that JDK, or use an older version of the library.");
    }
    header.putChar(VERSION_OFFSET, (char) Math.min(version, NEWEST));
    ClassNode type = new ClassNode();
    try {
      new ClassReader(bytes).accept(type, ClassReader.SKIP_FRAMES);
      checkDeclarations(type, className);
    } catch (RuntimeException | StackOverflowError e) {
      // ASM trusts its input, so it can fail in any way.
      throw UnusableCode.damaged(
          className,
          e instanceof IndexOutOfBoundsException ? "it is cut short, or points past its end" : e);
    }
    return type;
  }

  private static void checkDeclarations(ClassNode type, String className) {
    if (!Descriptors.className(type.name).equals(className)) {
      throw new IllegalArgumentException("it holds the class " + type.name);
    } else if (!className.equals("java.lang.Object")) {
      Verification.require(Descriptors.MEMBER_NAME, type.superName);
    }
    type.interfaces.forEach(name -> Verification.require(Descriptors.MEMBER_NAME, name));
    for (FieldNode field : type.fields) {
      Verification.require(Descriptors.MEMBER_NAME, field.name);
      Verification.require(Descriptors.FIELD, field.desc);
    }
    for (MethodNode method : type.methods) {
      Verification.require(Descriptors.MEMBER_NAME, method.name);
      Verification.require(Descriptors.METHOD, method.desc);
    }
  }
}
