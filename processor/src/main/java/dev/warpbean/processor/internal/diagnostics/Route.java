package dev.warpbean.processor.internal.diagnostics;

import dev.warpbean.processor.internal.ir.Pos;
import org.jspecify.annotations.Nullable;

/**
 * The calls that lead from a kernel, or an exported method, to a function.
 *
 * @param pos the call of {@code label} in the caller, or the root's own declaration
 */
public record Route(@Nullable Route caller, String label, Pos pos) {
  public static Route from(String root, Pos pos) {
    return new Route(null, root, pos);
  }

  public Route into(String callee, Pos call) {
    return new Route(this, callee, call);
  }

  String describe() {
    if (caller == null) {
      return "reached from " + label;
    }
    return caller.describe()
        + (caller.caller == null ? " through " : ", ")
        + label
        + " ("
        + pos
        + ")";
  }
}
