package dev.warpbean.benchmarks;

import dev.warpbean.runtime.DeviceArray;
import dev.warpbean.runtime.Stream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds launch methods by name, so that a case lists its arguments once for all contenders. */
final class Reflection {
  private Reflection() {}

  /** The launch of {@code owner}'s kernel on the case's arguments, if there is such a kernel. */
  static Optional<Runnable> launch(String owner, String kernel, Stream stream, Case given) {
    Object[] arguments = given.launchAndArguments();
    try {
      Class<?> type = Class.forName(owner + "Kernels");
      Object launcher = call(type.getMethod("on", Stream.class), null, stream);
      return Arrays.stream(type.getMethods())
          .filter(method -> method.getName().equals(kernel))
          .filter(
              method ->
                  Arrays.stream(method.getParameterTypes())
                      .anyMatch(DeviceArray.class::isAssignableFrom))
          .findAny()
          .map(method -> () -> call(method, launcher, arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(owner + " has no launcher.", e);
    }
  }

  static Object call(Method method, @Nullable Object target, Object... arguments) {
    try {
      method.setAccessible(true);
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(method.getName() + " failed.", e);
    }
  }
}
