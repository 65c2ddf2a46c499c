package dev.warpbean.processor.internal.builtins;

import dev.warpbean.processor.internal.diagnostics.Problem;
import dev.warpbean.processor.internal.ir.MethodRef;
import dev.warpbean.processor.internal.ir.Type;
import dev.warpbean.processor.internal.model.TypeMapper;
import java.util.Optional;
import java.util.Set;

/** The JDK's methods that make text. A GPU cannot run them, so it leaves them to the host. */
public final class HostWork {
  private static final Set<String> BUILDERS =
      Set.of("java.lang.StringBuilder", "java.lang.StringBuffer");

  /** With the boxes, the classes whose methods give text from their operands alone. */
  private static final Set<String> FORMATTERS =
      Set.of(
          Type.Open.STRING_NAME,
          "java.lang.Class",
          "java.text.MessageFormat",
          "java.util.Arrays",
          "java.util.Objects");

  private HostWork() {}

  public static boolean isBuilder(String className) {
    return BUILDERS.contains(className);
  }

  /** Of a public method whose result is a {@code String}. */
  public static boolean formats(MethodRef method) {
    return (FORMATTERS.contains(method.owner()) || TypeMapper.isBox(method.owner()))
        && !(method.name() + method.descriptor()).equals("toString()");
  }

  /** Why a GPU has none of the class's code, if that is so. */
  public static Optional<Problem> ownedByHost(String className) {
    if (isBuilder(className) || className.equals(Type.Open.STRING_NAME)) {
      return Optional.of(Problem.STRING);
    }
    return Optional.of(Problem.JDK_METHOD)
        .filter(
            unused ->
                className.equals("java.lang.Class") || className.equals("java.lang.Throwable"));
  }
}
