package dev.warpbean.processor.internal.diagnostics;

import dev.warpbean.processor.internal.ir.Pos;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The calls that lead from a kernel, or an exported method, to a function.
 *
 * @param owner the class of the method that is called, or empty
 * @param pos the call of {@code label} in the caller, or the root's own declaration
 */
public record Route(@Nullable Route caller, String label, String owner, Pos pos) {
  private static final int SHOWN_AT_EACH_END = 4;

  public static Route from(String root, Pos pos) {
    return new Route(null, root, "", pos);
  }

  public Route into(String callee, Pos call) {
    return into(callee, "", call);
  }

  public Route into(String callee, String calleesClass, Pos call) {
    return new Route(this, callee, calleesClass, call);
  }

  /** The outermost call of one of the JDK's collections or streams, from {@code first} to here. */
  Optional<Route> intoCollection(Route first) {
    Optional<Route> further =
        caller == null || equals(first) ? Optional.empty() : caller.intoCollection(first);
    return further.or(() -> Optional.of(this).filter(call -> isCollectionOrStream(owner)));
  }

  private static boolean isCollectionOrStream(String className) {
    try {
      Class<?> type = Class.forName(className, false, null);
      return Collection.class.isAssignableFrom(type)
          || Map.class.isAssignableFrom(type)
          || type.getPackageName().equals("java.util.stream");
    } catch (ClassNotFoundException notOfTheJdk) {
      return false;
    }
  }

  /** Each call once, as in a recursion; and of a long way only its two ends. */
  String describe() {
    List<String> calls = new ArrayList<>();
    Route root = this;
    for (; root.caller != null; root = root.caller) {
      calls.add(0, root.label + " (" + root.pos + ")");
    }
    calls = calls.stream().distinct().collect(Collectors.toCollection(ArrayList::new));
    int omitted = calls.size() - 2 * SHOWN_AT_EACH_END;
    if (omitted > 1) {
      calls.subList(SHOWN_AT_EACH_END, SHOWN_AT_EACH_END + omitted).clear();
      calls.add(SHOWN_AT_EACH_END, omitted + " more calls");
    }
    return "reached from "
        + root.label
        + (calls.isEmpty() ? "" : " through " + String.join(", ", calls));
  }
}
