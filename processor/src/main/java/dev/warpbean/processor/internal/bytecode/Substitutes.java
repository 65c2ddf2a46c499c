package dev.warpbean.processor.internal.bytecode;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Op;
import dev.warpbean.processor.internal.library.ClassPath;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stands in for those methods of the JDK whose own code is native or needs a heap. Their
 * substitutes are Java, in the package {@code jdk}, and are read as any other bytecode is.
 */
public final class Substitutes {
  /** What their code has in place of a file's name. */
  public static final String FILE = "Warpbean's version";

  private static final String PACKAGE = Substitutes.class.getPackageName() + ".jdk.";

  private static final Map<String, String> CLASSES =
      Map.of(
          "java.lang.System",
          "SystemCode",
          "java.lang.reflect.Array",
          "ArraysCode",
          "java.util.Arrays",
          "ArraysCode",
          "java.util.Objects",
          "ObjectsCode",
          "java.util.concurrent.atomic.AtomicLong",
          "AtomicLongCode",
          "jdk.internal.util.ArraysSupport",
          "ArraysCode");

  private static final Map<String, Op> OPERATIONS =
      Map.of(
          "kindOf", Op.OnReferences.ARRAY_KIND,
          "arrayLike", Op.OnReferences.ARRAY_LIKE,
          "setValue", new Op.SetMember("java.util.concurrent.atomic.AtomicLong", "value$internal"));

  private Substitutes() {}

  public static boolean isOne(String className) {
    return className.startsWith(PACKAGE);
  }

  static byte[] classFile(String className) throws IOException {
    try (InputStream in =
        requireNonNull(
            Substitutes.class.getResourceAsStream(
                "/" + className.replace('.', '/') + ClassPath.CLASS))) {
      return in.readAllBytes();
    }
  }

  /** For the methods of {@code Primitives}. */
  static Optional<Op> operation(MethodRef ref) {
    return Optional.ofNullable(OPERATIONS.get(ref.name()))
        .filter(unused -> ref.owner().equals(PACKAGE + "Primitives"));
  }

  /**
   * One with an {@code Object[]} serves for any array, since the specialiser goes by the values.
   * Where arrays of objects need other code, its name ends in {@code ForObjects}.
   */
  static Optional<Members.Method> of(Members.Method method, BytecodeLibrary library) {
    MethodRef ref = method.ref();
    List<String> given = new ArrayList<>(ref.parameterDescriptors());
    if (!method.is(ACC_STATIC)) {
      given.add(0, Descriptors.of(ref.owner()));
    }
    Stream<String> names =
        given.contains("[" + Descriptors.OBJECT)
            ? Stream.of(ref.name() + "ForObjects", ref.name())
            : Stream.of(ref.name());
    return Optional.ofNullable(CLASSES.get(ref.owner()))
        .map(name -> library.classes.get(PACKAGE + name))
        .flatMap(
            code ->
                names
                    .flatMap(
                        name ->
                            library
                                .members
                                .select(
                                    code,
                                    name,
                                    each ->
                                        each.is(ACC_STATIC)
                                            && !each.is(ACC_PRIVATE)
                                            && takes(each.ref().parameterDescriptors(), given))
                                .stream())
                    .findFirst());
  }

  private static boolean takes(List<String> own, List<String> given) {
    return own.size() == given.size()
        && IntStream.range(0, own.size())
            .allMatch(
                i ->
                    own.get(i).equals(given.get(i))
                        || (own.get(i).equals("[" + Descriptors.OBJECT)
                            && (given.get(i).startsWith("[")
                                || given.get(i).equals(Descriptors.OBJECT))));
  }
}
