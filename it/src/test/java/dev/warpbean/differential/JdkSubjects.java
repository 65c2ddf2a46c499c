package dev.warpbean.differential;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A kernel for every exact static method of {@code Math} and the boxes in the running JDK. */
final class JdkSubjects {
  private static final int RUNS = 300;

  /** Not numeric, or within a stated ulp and so tested elsewhere. */
  private static final Set<String> LEFT_OUT =
      Set.of(
          "random", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
          "exp", "expm1", "log", "log10", "log1p", "cbrt", "hypot", "pow");

  /** Given a NaN, these show its payload or its sign, which Java leaves open. */
  private static final Set<String> NOT_ON_NAN =
      Set.of("copySign", "floatToRawIntBits", "doubleToRawLongBits", "floatToFloat16");

  private JdkSubjects() {}

  static List<Subject> all() {
    List<Class<?>> owners =
        List.of(
            Math.class,
            Integer.class,
            Long.class,
            Short.class,
            Byte.class,
            Float.class,
            Double.class,
            Boolean.class);
    return owners.stream()
        .flatMap(owner -> Arrays.stream(owner.getMethods()))
        .filter(
            method ->
                Modifier.isStatic(method.getModifiers())
                    && method.getReturnType().isPrimitive()
                    && !LEFT_OUT.contains(method.getName())
                    && Arrays.stream(method.getParameterTypes()).allMatch(Class::isPrimitive))
        .sorted(Comparator.comparing(Method::toString))
        .map(JdkSubjects::calling)
        .toList();
  }

  private static Subject calling(Method method) {
    List<Primitive> types = Arrays.stream(method.getParameterTypes()).map(Primitive::of).toList();
    List<String> body = new ArrayList<>();
    StringJoiner call =
        new StringJoiner(
            ", ", method.getDeclaringClass().getSimpleName() + "." + method.getName() + "(", ")");
    for (int i = 0; i < types.size(); i++) {
      body.add(types.get(i) + " a" + i + " = " + types.get(i).decode("in[" + i + "]") + ";");
      body.add(
          NOT_ON_NAN.contains(method.getName()) ? "if (a" + i + " != a" + i + ") return;" : "");
      call.add("a" + i);
    }
    body.add("out[0] = " + Primitive.of(method.getReturnType()).encode(call.toString()) + ";");
    String name =
        method.getDeclaringClass().getSimpleName()
            + "_"
            + method.getName()
            + types.stream().map(type -> "_" + type).collect(Collectors.joining());
    Random random = new Random(name.hashCode());
    return new Subject(
        name,
        body,
        IntStream.range(0, RUNS)
            .mapToObj(
                run ->
                    IntStream.range(0, Input.VALUES)
                        .mapToLong(i -> i < types.size() ? types.get(i).randomBits(random) : 0)
                        .toArray())
            .toList());
  }
}
